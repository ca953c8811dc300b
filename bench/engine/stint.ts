import { UNMETERED } from '#src/base/meter.js';
import type { PatchRequest } from '#src/contract/changes.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import { astar } from '#src/search/astar.js';
import type { Pair } from '../maps/bench-map.js';
import { mean, timed } from '../measure.js';
import type { Row } from '../section.js';
import type { ChangingMap } from './changing-map.js';
import { checkRoute } from './check.js';
import { cellsOf } from './trial.js';

export interface Schedule {
  readonly changes: number;
  readonly routesAfterEach: number;
  /** About so many of the pairs are also given to A*, which checks the answer and is timed on the map as it then is. */
  readonly searches: number;
  readonly pairs: Iterator<Pair, never>;
  /** `last` is the latest route that was found. */
  changeAt(turn: number, last: CellRoute | undefined): PatchRequest;
}

export interface Stint {
  /** For each route that was found. All the time of the changes, and of the first question after each, is in it. */
  readonly microseconds: number;
  readonly astar: number;
  readonly foundShare: number;
  readonly folds: number;
  /** Those that A* found a route for. */
  readonly searched: readonly Pair[];
}

/** Changes a map with no pause, and asks for each pair once. */
export function runStint(map: ChangingMap, { changes, routesAfterEach, searches, pairs, changeAt }: Schedule): Stint {
  // An odd stride falls on every place after a change.
  const stride = Math.floor((changes * routesAfterEach) / searches) | 1;
  const searched: { pair: Pair; ms: number }[] = [];
  let [ms, asked, found] = [0, 0, 0];
  let last: CellRoute | undefined;
  for (let turn = 0; turn < changes; turn++) {
    const change = changeAt(turn, last);
    const changed = timed(() => {
      map.change(change);
      return map.surface;
    });
    const surface = changed.result;
    ms += changed.ms;
    let isRepaired = false;
    for (let left = routesAfterEach; left > 0; left--) {
      const pair = pairs.next().value;
      const [from, to] = cellsOf(surface, pair);
      const isSampled = asked++ % stride === 0;
      if (!surface.isUsable(from) || !surface.isUsable(to)) continue;
      const answer = timed(() => map.route(from, to));
      if (answer.result || !isRepaired) ms += answer.ms;
      isRepaired = true;
      found += Number(answer.result !== undefined);
      last = answer.result ?? last;
      if (!isSampled) continue;
      const search = timed(() => astar(surface, from, to, UNMETERED));
      checkRoute('The index', surface, { from, to, cost: search.result?.cost ?? Infinity }, answer.result);
      if (search.result) searched.push({ pair, ms: search.ms });
    }
  }
  return {
    microseconds: (1000 * ms) / found,
    astar: 1000 * mean(searched.map((search) => search.ms)),
    foundShare: found / asked,
    folds: map.folds,
    searched: searched.map(({ pair }) => pair),
  };
}

export function columnsOf({ microseconds, astar, foundShare }: Stint): Row {
  return { 'Found, %': 100 * foundShare, 'Index, µs': microseconds, 'A*, µs': astar, '× A*': astar / microseconds };
}
