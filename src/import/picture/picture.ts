import { ensureWithin } from '../../base/limits.js';
import { invalid } from '../../base/refusal.js';
import type { Warning } from '../../grid/grid-map.js';
import { OPEN, VOID, WALL } from '../../grid/terrain.js';
import { formatOf, type PictureFormat } from '../formats.js';
import type { UploadOptions } from '../options.js';
import type { Reader } from '../reader.js';
import { TerrainTable } from '../terrain-table.js';
import { type Colour, coloursIn, distance, toHex } from './colour.js';
import { type FloorRule, floorRule, guessRule, NEAR } from './floor-rule.js';
import { classify, commonestColours, decodePixels, type Pixels } from './pixels.js';

/** Marks a wall whose colour is almost a wanted one, until it has been reported. */
const NEAR_MISS = VOID;

export const reader: Reader = {
  subject: 'a picture',
  options: ['walkable', 'threshold', 'tolerance', 'terrain', 'pixelsPerCell'],
  async read({ file, options, limits }) {
    const table = new TerrainTable(limits);
    const declared = table.declare(options, coloursIn);
    const asked = options.walkable ?? (options.preset === 'unity' ? 'blue' : 'auto');
    const isAuto = asked.toLowerCase() === 'auto';
    // Every colour of a photograph is compared with each of these.
    ensureWithin(limits, 'terrains', declared.size + asked.split(',').length - 1, 'colours in the options');
    if (!isAuto) ensureHeeded(options, floorRule(asked, { threshold: 0, tolerance: 0 }));

    const format = formatOf(file.bytes) as PictureFormat;
    const pixels = await decodePixels(file.bytes, format, limits, options.pixelsPerCell);
    const { width, height, colours } = pixels;
    const sensitivity = {
      threshold: options.threshold ?? 128,
      tolerance: options.tolerance ?? (pixels.lossy ? NEAR : 0),
    };
    const terrainOf = nearestTerrain(declared, sensitivity.tolerance);
    const rows = new Uint8Array(colours.length);
    const { walkable, warnings } = isAuto
      ? guessRule(colours, sensitivity, (colour) => terrainOf(colour) !== undefined, rows)
      : { walkable: asked, warnings: [] };

    const rule = floorRule(walkable, sensitivity);
    const wanted = [...rule.wanted, ...declared.keys()];
    const wallOf = (colour: Colour): number => (wanted.some((one) => distance(colour, one) <= NEAR) ? NEAR_MISS : WALL);
    const counts = classify(
      colours,
      (colour) => terrainOf(colour) ?? (rule.accepts(colour) ? OPEN : wallOf(colour)),
      rows,
    );
    if (counts[NEAR_MISS] > 0) warnings.push(settleNearMisses(rows, counts[NEAR_MISS], pixels, wanted));
    if (pixels.frames > 1) {
      warnings.push({
        code: 'FIRST_FRAME_ONLY',
        message: `Only the first of ${pixels.frames} frames or pages was read.`,
      });
    }
    return {
      width,
      height,
      rows,
      terrains: table.terrains,
      source: { format, rule: rule.name },
      warnings,
      describeContent: () =>
        `The rule was ${rule.name}. ${commonestColours(pixels)} Name the floor with walkable=RRGGBB, light or dark, ` +
        `or ${options.pixelsPerCell === undefined ? 'raise tolerance' : 'lower pixelsPerCell'}.`,
    };
  },
};

function ensureHeeded({ threshold, tolerance, terrain }: UploadOptions, { name, wanted }: FloorRule): void {
  if (threshold !== undefined && name !== 'light' && name !== 'dark') {
    throw invalid(`Option threshold applies to walkable=light and dark, and the rule here is ${name}. Leave it out.`);
  }
  if (tolerance !== undefined && wanted.length === 0 && terrain === undefined) {
    throw invalid(`Option tolerance applies to colours, and the rule here is ${name}. Leave it out.`);
  }
}

function nearestTerrain(
  declared: ReadonlyMap<Colour, number>,
  tolerance: number,
): (colour: Colour) => number | undefined {
  const entries = [...declared];
  return (colour) => {
    let nearest: number | undefined;
    let least = tolerance + 1;
    for (const [wanted, code] of entries) {
      const apart = distance(colour, wanted);
      if (apart >= least) continue;
      least = apart;
      nearest = code;
    }
    return nearest;
  };
}

/** Makes walls of the near misses, and says where the first is. */
function settleNearMisses(
  rows: Uint8Array,
  count: number,
  { width, colours }: Pixels,
  wanted: readonly Colour[],
): Warning {
  const first = rows.indexOf(NEAR_MISS);
  for (let pixel = first; pixel < rows.length; pixel++) if (rows[pixel] === NEAR_MISS) rows[pixel] = WALL;
  const apart = Math.min(...wanted.map((one) => distance(colours[first], one)));
  return {
    code: 'NEAR_MISS_COLORS',
    message:
      `Pixels that are almost a wanted colour became walls: ${count} in all. The first is ${toHex(colours[first])}, at ` +
      `${first % width},${Math.floor(first / width)} from the top left. tolerance=${apart} takes it in, and tolerance=${NEAR} all of them.`,
  };
}
