import type { Hierarchy } from '../indexes/query/hierarchy.js';
import type { CellRoute } from '../movement/cell-route.js';

/** The hub labels behind a planner, for a caller that keeps the searches from some ends to use them again. */
export interface Labels<End> {
  readonly hierarchy: Hierarchy<End>;
  /**
   * Only for labels from before some doors closed or walls rose, whose costs are lower bounds: whether they still give
   * the cost between two ends.
   */
  readonly holdBetween?: (from: End, to: End) => boolean;
}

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
  labels?(): Labels<number>;
}

/** The indexes of some ends by their cost, less those that cannot be reached. A lone one is not worth the asking. */
export function cheapestFirst<End>(
  planner: { costs(sources: readonly End[], targets: readonly End[]): Float64Array },
  from: End,
  ends: readonly End[],
): number[] {
  if (ends.length <= 1) return [...ends.keys()];
  const costs = planner.costs([from], ends);
  return [...ends.keys()].filter((at) => costs[at] < Infinity).sort((one, other) => costs[one] - costs[other]);
}

/** `nearest`, for a planner to which costs come cheaply. */
export function* nearestByCosts(planner: Planner, from: number, cells: readonly number[]): Generator<CellRoute> {
  for (const at of cheapestFirst(planner, from, cells)) {
    const route = planner.route(from, cells[at]);
    if (typeof route !== 'string') yield route;
  }
}

export function endOf({ waypoints }: CellRoute): number {
  return waypoints[waypoints.length - 1];
}
