import { join } from 'node:path';
import type { RouteAnswer } from '#src/contract/questions/routes.js';
import { squareMap } from '../maps/generated.js';
import type { Section } from '../section.js';
import { type Server, withPathbake } from './server.js';
import { elapsedMs, median } from './timing.js';

const SIDES = [256, 4096];
const TOGGLES = 200;

/** A wall with two gaps stands between the ends, and the door is in the nearer gap. */
const WALL = 20;
const [NEAR_GAP, FAR_GAP] = [10, 30];
const THROUGH_DOOR = { from: { x: WALL - 5, y: NEAR_GAP }, to: { x: WALL + 5, y: NEAR_GAP } };
const DOOR = { shape: { type: 'cells', points: [{ x: WALL, y: NEAR_GAP }] }, blocked: true };

export const toggle: Section = {
  name: 'toggle',
  title: 'Toggling a door, and the next route through it',
  run: ({ scratch, progress }) =>
    withPathbake(join(scratch, 'toggle'), {}, async (server) => {
      progress('toggling a door');
      for (const side of SIDES) {
        await server.put(
          `${side}`,
          squareMap(side, (x, y) => x === WALL && y !== NEAR_GAP && y !== FAR_GAP),
        );
      }
      const times = SIDES.map((): number[] => []);
      for (let turn = 0; turn < TOGGLES; turn++) {
        for (const [place, side] of SIDES.entries()) {
          times[place].push(await elapsedMs(() => toggleAndAsk(server, `${side}`, turn % 2 === 0)));
        }
      }
      const [small, large] = times.map(median);
      return {
        rows: [{ '256×256, ms': small, '4096×4096, ms': large }],
        targets: [{ what: 'Times as long on the larger map', measured: large / small, atMost: 2 }],
      };
    }),
};

async function toggleAndAsk(server: Server, id: string, active: boolean): Promise<void> {
  await server.call('PUT', `${id}/zones/door`, { ...DOOR, active });
  const { cost } = await server.call<RouteAnswer>('POST', `${id}/route`, THROUGH_DOOR);
  if (cost === null || (cost === 10) === active)
    throw new Error(`A route cost ${cost} with the door's active=${active}.`);
}
