import type { CellRoute } from '../movement/cell-route.js';

/** A way of finding cheapest routes on one surface, with turns free. All cells that it is given are usable. */
export interface Planner {
  /** `astar` once any of its answers has come from a search of the cells. */
  readonly algorithm: 'index' | 'astar';
  /** It may give up on a route that costs more than `maxCost`. */
  route(from: number, to: number, maxCost?: number): CellRoute | 'unreachable' | 'over_budget';
  /** The routes to those of some different cells that can be reached, cheapest first. */
  nearest(from: number, cells: readonly number[]): Iterable<CellRoute>;
  /** The cost from each source to each target, a row for each source; `Infinity` where there is no route. */
  costs(sources: readonly number[], targets: readonly number[]): Float64Array;
}

/** `nearest`, for a planner to which costs come cheaply. */
export function* nearestByCosts(planner: Planner, from: number, cells: readonly number[]): Generator<CellRoute> {
  const costs = cells.length === 1 ? [0] : planner.costs([from], cells);
  const ranked = [...cells.keys()].filter((at) => costs[at] < Infinity).sort((one, other) => costs[one] - costs[other]);
  for (const at of ranked) {
    const route = planner.route(from, cells[at]);
    if (typeof route !== 'string') yield route;
  }
}

export function endOf({ waypoints }: CellRoute): number {
  return waypoints[waypoints.length - 1];
}
