import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { openIndex } from '#src/indexes/open-index.js';
import type { RouteIndex } from '#src/indexes/route-index.js';
import type { Surface } from '#src/movement/surface.js';
import { astar } from '#src/search/astar.js';
import type { Pair } from '../maps/bench-map.js';
import { mean, microsecondsEach, spread, timed } from '../measure.js';
import type { Row } from '../section.js';
import { checkRoute } from './check.js';

/** How many of a scenario's rows A* is timed on. */
export const TIMED_PAIRS = 200;

/** What is fast is timed on this many times the rows, so that it cannot live in the processor's nearest caches. */
const MORE_FOR_THE_FAST = 5;

const WARM_UP_PAIRS = 3;

export interface Built {
  readonly buffer: SharedArrayBuffer;
  readonly index: RouteIndex;
  readonly seconds: number;
}

/** A pair as cells, with its cost. */
export interface Priced {
  readonly pair: Pair;
  readonly from: number;
  readonly to: number;
  readonly cost: number;
}

/** One that A* has priced, with the microseconds that took. */
export interface Solved extends Priced {
  readonly astar: number;
}

/** The index and A*, side by side. Times are in microseconds a route. */
export interface Trial {
  readonly built: Built;
  readonly solved: readonly Solved[];
  /** The pairs that the index was timed on, with its costs. The solved ones are evenly spread among them. */
  readonly raced: readonly Priced[];
  readonly index: number;
  readonly astar: number;
}

/** Builds an index at the default settings. */
export function build(surface: Surface): Built {
  const { ms, result: buffer } = timed(() => buildIndex(surface, STANDARD_LIMITS.indexBytes, UNMETERED));
  if (buffer === undefined) throw new Error('No index fits this map, so there is nothing to measure.');
  return { buffer, index: openIndex(buffer, surface), seconds: ms / 1000 };
}

export function cellsOf({ lattice }: Surface, { from, to }: Pair): [number, number] {
  return [lattice.cellAt(from.x, from.y), lattice.cellAt(to.x, to.y)];
}

export function solve(surface: Surface, pair: Pair): Solved {
  const [from, to] = cellsOf(surface, pair);
  const { ms, result: route } = timed(() => astar(surface, from, to, UNMETERED));
  const cost = route?.cost ?? Infinity;
  checkRoute('A*', surface, { from, to, cost }, route);
  return { pair, from, to, cost, astar: 1000 * ms };
}

export function runTrial(surface: Surface, pairs: readonly Pair[], count: number): Trial {
  const built = build(surface);
  for (const pair of spread(pairs, WARM_UP_PAIRS)) solve(surface, pair);
  const solved = spread(pairs, count).map((pair) => solve(surface, pair));
  for (const each of solved) checkRoute('The index', surface, each, built.index.route(each.from, each.to, UNMETERED));
  const raced = spread(pairs, MORE_FOR_THE_FAST * count).map((pair) => {
    const [from, to] = cellsOf(surface, pair);
    return { pair, from, to, cost: built.index.cost(from, to, UNMETERED) };
  });
  return { built, solved, raced, index: timeIndex(built, raced), astar: mean(solved.map((each) => each.astar)) };
}

export function timeIndex({ index }: Built, pairs: readonly Priced[]): number {
  return microsecondsEach(pairs, ({ from, to }) => index.route(from, to, UNMETERED));
}

export function columnsOf({ built, index, astar }: Trial): Row {
  return {
    'Index, µs': index,
    'A*, µs': astar,
    '× A*': astar / index,
    'Build, s': built.seconds,
    MB: built.buffer.byteLength / 1e6,
  };
}
