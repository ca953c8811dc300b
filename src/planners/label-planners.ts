import type { Meter } from '../base/meter.js';
import type { CellHierarchy } from '../indexes/query/cell-hierarchy.js';
import { costMatrix } from '../indexes/query/many-to-many.js';
import { meet } from '../indexes/query/meeting.js';
import { Trail } from '../indexes/query/trail.js';
import { walkCheapest } from '../indexes/query/walk-cheapest.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { isUnchanged } from '../search/waypoints.js';
import { endOf, type Labels, nearestByCosts, type Planner } from './planner.js';

/** Reads the answers off the labels of the very surface. */
export class LabelPlanner implements Planner {
  readonly algorithm = 'index';

  /** `surface` has the hierarchy's hops, under their names. */
  constructor(
    readonly hierarchy: CellHierarchy,
    private readonly surface: Surface,
    private readonly meter: Meter,
  ) {}

  /** Without the work of the path. */
  cost(from: number, to: number): number {
    return meet(this.hierarchy, from, to, this.meter).cost;
  }

  route(from: number, to: number): CellRoute | 'unreachable' {
    const { hierarchy, meter } = this;
    const trail = new Trail(hierarchy.axes, this.surface, from, meter);
    const cost = walkCheapest(hierarchy, trail, from, to, meter);
    return cost === Infinity ? 'unreachable' : trail.asRoute(cost);
  }

  nearest(from: number, cells: readonly number[]): Iterable<CellRoute> {
    return nearestByCosts(this, from, cells);
  }

  costs(sources: readonly number[], targets: readonly number[]): Float64Array {
    return costMatrix(this.hierarchy, sources, targets, this.meter);
  }

  labels(): Labels<number> {
    return { hierarchy: this.hierarchy };
  }
}

/**
 * Uses the labels of a surface that had more or cheaper moves. A route of theirs that no change touches is still
 * cheapest, and what they cannot reach is still unreachable. All else goes to another planner.
 */
export class CheckedPlanner implements Planner {
  private used: Planner | undefined;

  constructor(
    private readonly earlier: LabelPlanner,
    private readonly surface: Surface,
    private readonly makeFallback: () => Planner,
    private readonly meter: Meter,
  ) {}

  get algorithm(): Planner['algorithm'] {
    return this.used?.algorithm ?? 'index';
  }

  route(from: number, to: number, maxCost?: number): ReturnType<Planner['route']> {
    const route = this.earlier.route(from, to);
    return route === 'unreachable' || this.stands(route) ? route : this.fallback.route(from, to, maxCost);
  }

  *nearest(from: number, cells: readonly number[]): Generator<CellRoute> {
    const left = new Set(cells);
    for (const route of this.earlier.nearest(from, cells)) {
      if (!this.stands(route)) return yield* this.fallback.nearest(from, [...left]);
      left.delete(endOf(route));
      yield route;
    }
  }

  costs(sources: readonly number[], targets: readonly number[]): Float64Array {
    return this.fallback.costs(sources, targets);
  }

  labels(): Labels<number> {
    const holdBetween = (from: number, to: number): boolean => {
      const route = this.earlier.route(from, to);
      return route === 'unreachable' || this.stands(route);
    };
    return { hierarchy: this.earlier.hierarchy, holdBetween };
  }

  private get fallback(): Planner {
    this.used ??= this.makeFallback();
    return this.used;
  }

  private stands(route: CellRoute): boolean {
    return isUnchanged(route, this.earlier.hierarchy.surface, this.surface, this.meter);
  }
}
