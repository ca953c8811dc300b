import type { Warning } from '../grid/grid-map.js';
import { isCost } from '../grid/terrain.js';

/** The cost of `open`, which every map has already. */
const FREE_LEVEL = 1;

/** The share by which the least error may grow so that costs, which name their terrains, are short decimals. */
const SLACK = 1e-3;

export interface Rounding {
  /** The cost that stands for one of those given. A number that no terrain can cost comes back as it is. */
  round(cost: number): number;
  readonly warnings: readonly Warning[];
}

/**
 * Fits costs, in any order and with repeats, to `room` terrains with the least worst relative error. If they fit as they
 * are, none changes. Use it as `table.codeOfCost(round(cost))`, with `table.room` taken after all other terrains are in.
 */
export function roundCosts(costs: ArrayLike<number>, room: number): Rounding {
  const sorted = distinctCosts(costs);
  if (sorted.length <= room || room < 1) return { round: (cost) => cost, warnings: [] };
  const allowed = leastError(sorted, room) * (1 + SLACK);
  const chosen = runsWithin(sorted, allowed, room).map(([low, high]) => levelOf(low, high, allowed));
  const levels = Float64Array.of(FREE_LEVEL, ...chosen).sort();
  const round = (cost: number): number => (isCost(cost) ? nearest(levels, cost) : cost);
  const worst = sorted.reduce((most, cost) => Math.max(most, Math.abs(round(cost) - cost) / cost), 0);
  const message =
    `The file has ${sorted.length} different costs besides 1, and the map has room for ${room}. They were rounded: ` +
    `the largest relative error is ${Number((100 * worst).toPrecision(3))}%.`;
  return { round, warnings: [{ code: 'COSTS_ROUNDED', message }] };
}

function distinctCosts(costs: ArrayLike<number>): Float64Array {
  const sorted = Float64Array.from(costs).sort();
  let count = 0;
  for (const cost of sorted) {
    if (isCost(cost) && cost !== FREE_LEVEL && cost !== sorted[count - 1]) sorted[count++] = cost;
  }
  return sorted.subarray(0, count);
}

/** By bisection, as a larger error never needs more levels. */
function leastError(sorted: Float64Array, room: number): number {
  let tooSmall = 0;
  let enough = 1;
  for (let step = 0; step < 52; step++) {
    const error = (tooSmall + enough) / 2;
    if (runsWithin(sorted, error, room).length <= room) enough = error;
    else tooSmall = error;
  }
  return enough;
}

/** The fewest runs of costs that can each share a level, by their ends. It stops once they are more than `room`. */
function runsWithin(sorted: Float64Array, error: number, room: number): [low: number, high: number][] {
  const runs: [number, number][] = [];
  for (let at = 0; at < sorted.length && runs.length <= room; ) {
    const low = sorted[at];
    const isFree = Math.abs(FREE_LEVEL - low) <= error * low;
    const level = isFree ? FREE_LEVEL : low * (1 + error);
    at = Math.max(at + 1, countUpTo(sorted, error < 1 ? level / (1 - error) : Infinity));
    if (!isFree) runs.push([low, sorted[at - 1]]);
  }
  return runs;
}

/** The shortest decimal that serves. The harmonic mean of a run's ends is off from both by the same share. */
function levelOf(low: number, high: number, error: number): number {
  const best = (2 * low * high) / (low + high);
  for (let digits = 1; digits < 16; digits++) {
    const level = Number(best.toPrecision(digits));
    if (level <= low * (1 + error) && level >= high * (1 - error)) return level;
  }
  return best;
}

function nearest(levels: Float64Array, cost: number): number {
  const at = countUpTo(levels, cost);
  const below = levels[Math.max(at - 1, 0)];
  const above = levels[Math.min(at, levels.length - 1)];
  return cost - below <= above - cost ? below : above;
}

function countUpTo(sorted: Float64Array, most: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= most) low = middle + 1;
    else high = middle;
  }
  return low;
}
