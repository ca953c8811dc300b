import type { Moves } from '../../grid/grid-map.js';
import type { Surface } from '../../movement/surface.js';
import { BEARINGS } from './axes.js';

/** A node's shape is a bit for each neighbour by which a way may go round it, or this, where a route may turn any way. */
export const ANY_TURN = 0;

/** A set of bearings has a bit for each. */
export const ALL_BEARINGS = 2 ** BEARINGS - 1;

/** Each node's shape, and the table of taut turns for each shape. */
export interface Turns {
  readonly shapes: Uint8Array;
  readonly taut: Uint16Array;
}

/** The bearings along which a route may go on from a node, when it came from this one. */
export function onwardBearings({ shapes, taut }: Turns, node: number, bearing: number): number {
  return taut[shapes[node] * BEARINGS + bearing];
}

/** Beyond this ratio of costs, rounding in a long route could hide the difference between a slack turn and a taut one. */
const WIDEST_COST_RATIO = 1e5;

export function trustsTurns({ leastCost, greatestCost }: Surface, dearestHop: number): boolean {
  return Math.max(greatestCost, dearestHop) <= WIDEST_COST_RATIO * leastCost;
}

const tables = new Map<Moves, Uint16Array>();

/**
 * Which turns are taut. A route that meets a node along one bearing and leaves along another (both taken as pointing
 * away from the node) is slack when the cells round the node alone offer a shorter way, and no cheapest route is
 * slack. Most turns are, so the build and every query leave them out.
 *
 * Element `shape * BEARINGS + bearing` is the set of bearings that make a taut turn with that one.
 */
export function tautTurns(directions: Moves): Uint16Array {
  let table = tables.get(directions);
  if (table === undefined) {
    table = new Uint16Array(2 ** directions * BEARINGS).fill(ALL_BEARINGS);
    for (let shape = ANY_TURN + 1; shape < 2 ** directions; shape++) removeSlackTurns(table, shape, directions);
    tables.set(directions, table);
  }
  return table;
}

function removeSlackTurns(table: Uint16Array, shape: number, directions: Moves): void {
  const bearings = 2 * directions;
  const bearingsUsing = (direction: number): number[] => [
    (2 * direction || bearings) - 1,
    2 * direction,
    2 * direction + 1,
  ];
  for (let one = 0; one < directions; one++) {
    for (let apart = 0; isSlack(shape, directions, one, apart); apart++) {
      for (const first of bearingsUsing(one)) {
        for (const second of bearingsUsing((one + apart) % directions)) {
          table[shape * BEARINGS + first] &= ~(1 << second);
          table[shape * BEARINGS + second] &= ~(1 << first);
        }
      }
    }
  }
}

/** Whether there is a shorter way between the neighbours along `direction` and along the one `apart` further round. */
function isSlack(shape: number, directions: Moves, direction: number, apart: number): boolean {
  if (directions === 8 && apart === 2) return ((shape >> ((direction + 1) % directions)) & 1) === 1;
  return apart < directions / 2 - 1;
}
