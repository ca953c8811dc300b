import type { Meter } from '../base/meter.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';

/** Exact answers, without a search of the grid, on the one surface that it was built from. All cells are usable. */
export interface RouteIndex {
  /** `Infinity` when there is no route. */
  cost(from: number, to: number, meter: Meter): number;

  route(from: number, to: number, meter: Meter): CellRoute | undefined;

  /** The cost from each source to each target, a row for each source. */
  costs(sources: readonly number[], targets: readonly number[], meter: Meter): Float64Array;

  /**
   * The cheapest route on a surface that is the index's own but for an overlay that closes more cells or bans more
   * directions. `'unaided'` means that the index is of no help there, and the caller should search the grid.
   */
  detour(narrowed: Surface, from: number, to: number, meter: Meter): CellRoute | undefined | 'unaided';
}
