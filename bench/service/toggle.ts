import { join } from 'node:path';
import type { PatchRequest } from '#src/contract/changes.js';
import type { RouteAnswer } from '#src/contract/questions/routes.js';
import type { Shape } from '#src/grid/shape.js';
import { squareMap } from '#src/grid/square-map.js';
import { editAt } from '../maps/changes.js';
import type { Row, Section, Target } from '../section.js';
import { type Server, withPathbake } from './server.js';
import { elapsedMs, median } from './timing.js';

const SIDES = [256, 4096];
const TOGGLES = 400;

/** A wall with two gaps stands between the ends, and the nearer gap is shut and opened. */
const WALL = 20;
const [NEAR_GAP, FAR_GAP] = [10, 30];
const THROUGH_GAP = { from: { x: WALL - 5, y: NEAR_GAP }, to: { x: WALL + 5, y: NEAR_GAP } };
const GAP: Shape = { type: 'cells', points: [{ x: WALL, y: NEAR_GAP }] };

const CHANGES: Readonly<Record<string, (turn: number, isShut: boolean) => PatchRequest>> = {
  'A door': (_, active) => ({ zones: { door: { shape: GAP, blocked: true, active } } }),
  // The pillars keep the map from ever being as it was.
  'An edit': (turn, isShut) => ({
    edits: [
      { shape: GAP, terrain: isShut ? 'wall' : 'open' },
      ...(editAt({ x: 50 + 10 * (turn % 20), y: 10 + 10 * Math.floor(turn / 20) }, 'wall').edits ?? []),
    ],
  }),
};

export const toggle: Section = {
  name: 'toggle',
  title: 'A small change, and the next route through it',
  method:
    'The median of 400 changes over HTTP counts, each with a short route through it, on maps that are otherwise ' +
    'open.',
  run: ({ scratch, progress }) =>
    withPathbake(join(scratch, 'toggle'), {}, async (server) => {
      progress('small changes to a small map and a large one');
      for (const side of SIDES) {
        await server.put(
          `${side}`,
          squareMap(side, (x, y) => x === WALL && y !== NEAR_GAP && y !== FAR_GAP),
        );
      }
      const rows: Row[] = [];
      const targets: Target[] = [];
      for (const [what, changeAt] of Object.entries(CHANGES)) {
        const [small, large] = await takeTurns(server, changeAt);
        rows.push({
          Change: what,
          '256×256, ms': small.ms,
          '4096×4096, ms': large.ms,
          '256×256, bytes written': small.bytes,
          '4096×4096, bytes written': large.bytes,
        });
        targets.push({ what: `${what}: times as long on the larger map`, measured: large.ms / small.ms, atMost: 2 });
      }
      return { rows, targets };
    }),
};

/** For each size: the median time, and the mean of the bytes, so that checkpoints count. */
async function takeTurns(server: Server, changeAt: (typeof CHANGES)[string]): Promise<{ ms: number; bytes: number }[]> {
  const tallies = SIDES.map(() => ({ times: [] as number[], bytes: 0 }));
  for (let turn = 0; turn < TOGGLES; turn++) {
    const isShut = turn % 2 === 0;
    for (const [place, side] of SIDES.entries()) {
      const before = await server.writtenBytes();
      tallies[place].times.push(await elapsedMs(() => changeAndAsk(server, `${side}`, changeAt(turn, isShut), isShut)));
      tallies[place].bytes += (await server.writtenBytes()) - before;
    }
  }
  return tallies.map(({ times, bytes }) => ({ ms: median(times), bytes: bytes / TOGGLES }));
}

async function changeAndAsk(server: Server, id: string, change: PatchRequest, isShut: boolean): Promise<void> {
  await server.call('PATCH', id, change);
  const { cost } = await server.call<RouteAnswer>('POST', `${id}/route`, THROUGH_GAP);
  if (cost === null || (cost === 10) === isShut)
    throw new Error(`A route cost ${cost} with the gap ${isShut ? 'shut' : 'open'}.`);
}
