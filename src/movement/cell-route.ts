import type { Hop } from './hops.js';

/** A route between cells, as every search and index returns it. */
export interface CellRoute {
  /** In cell units. */
  readonly cost: number;
  /**
   * The ends, each change of direction, and both ends of each hop. Neighbours in the list are joined by a hop or by a
   * straight run of moves. A route from a cell to itself has one.
   */
  readonly waypoints: readonly number[];
  /** In order; `at` is the index of the hop's entry in `waypoints`. */
  readonly hops: readonly { readonly at: number; readonly hop: Hop }[];
}

/** Costs that differ by no more than this share of their size are the same cost. */
export const COST_TOLERANCE = 1e-9;
