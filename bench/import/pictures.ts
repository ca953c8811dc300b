import { join } from 'node:path';
import sharp from 'sharp';
import { MIB } from '#src/base/limits.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { OPEN, VOID } from '#src/grid/terrain.js';
import { noise, rooms } from '../maps/generated.js';
import type { Row, Section, Target } from '../section.js';
import type { Baking } from './bake-picture.js';
import { inFreshProcess } from './fresh-process.js';

const BAKER = new URL('./bake-picture.js', import.meta.url);

/** The second has ten times the pixels of the first. */
const SIDES = [1295, 4096];
const WARM_UP_SIDE = 128;

/** Long runs of one colour are the best case, and noise is the worst. */
const KINDS: Record<string, (side: number) => GridMap> = { rooms: (side) => rooms(side, 32), noise };

export const pictures: Section = {
  name: 'pictures',
  title: 'Baking a PNG, and opening the baked file',
  method:
    'Each PNG is baked in a fresh process, and the best of five counts. Memory is the growth of peak resident ' +
    'size.',
  async run({ scratch, progress }) {
    const rows: Row[] = [];
    const targets: Target[] = [];
    for (const [kind, generate] of Object.entries(KINDS)) {
      const bakings: Baking[] = [];
      for (const side of SIDES) {
        progress(`Baking ${kind}, ${side}×${side}`);
        const baking = await bakeInProcess(generate, side, scratch);
        bakings.push(baking);
        rows.push(rowOf(`${kind} ${side}×${side}`, baking));
      }
      const [small, large] = bakings;
      targets.push(
        { what: `${kind}: time for ten times the pixels`, measured: large.bakeMs / small.bakeMs, atMost: 12 },
        { what: `${kind}: memory for ten times the pixels`, measured: large.peakBytes / small.peakBytes, atMost: 12 },
      );
    }
    return { rows, targets };
  },
};

async function bakeInProcess(generate: (side: number) => GridMap, side: number, scratch: string): Promise<Baking> {
  const paths = ['warm-up.png', 'picture.png'].map((name) => join(scratch, name));
  await savePng(generate(WARM_UP_SIDE), paths[0]);
  const floor = await savePng(generate(side), paths[1]);
  const baking = await inFreshProcess<Baking>(BAKER, paths);
  if (baking.walkableCells !== floor)
    throw new Error(`${floor} pixels are floor, but ${baking.walkableCells} cells are.`);
  return baking;
}

/** Blue floor and red walls. Gives the number of blue pixels. */
async function savePng({ width, height, codes }: GridMap, path: string): Promise<number> {
  const rgb = Buffer.alloc(3 * width * height);
  let pixels = 0;
  let floor = 0;
  for (const code of codes) {
    if (code !== VOID) rgb[3 * pixels++ + (code === OPEN ? 2 : 0)] = 255;
    if (code === OPEN) floor++;
  }
  await sharp(rgb, { raw: { width, height, channels: 3 } })
    .png()
    .toFile(path);
  return floor;
}

function rowOf(picture: string, { bakeMs, sharpMs, peakBytes, openMs, copyMs }: Baking): Row {
  return {
    Picture: picture,
    'Bake, ms': bakeMs,
    "× sharp's decode": bakeMs / sharpMs,
    'Peak, MB': peakBytes / MIB,
    'Open, ms': openMs,
    '× a copy of its cells': openMs / copyMs,
  };
}
