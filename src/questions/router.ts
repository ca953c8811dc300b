import type { RouteAnswer } from '../contract/questions/routes.js';
import { NO_CELL } from '../grid/lattice.js';
import type { CellRoute } from '../movement/cell-route.js';
import { advance, type LegResult, type Progress, searchLeg } from '../search/astar.js';
import { exceeds } from '../search/budget.js';
import { Disc } from '../search/disc.js';
import { type Goal, satisfies } from '../search/goal.js';
import { isLegalRoute } from '../search/runs.js';
import { Tally } from '../search/tally.js';
import { searchCosts } from './cost-table.js';
import { onPlane, type Place } from './place.js';
import type { RouteRules } from './route-rules.js';
import type { Traveller } from './traveller.js';

/** The index compares up to this many cells that a leg may end at; more are left to A*. */
const MOST_CANDIDATES = 256;

/** Finds the legs of one route by the fastest means that is exact: an index, else the regions, else A*. */
export class Router {
  algorithm: RouteAnswer['algorithm'];
  readonly tally: Tally;

  constructor(
    readonly traveller: Traveller,
    readonly rules: RouteRules,
  ) {
    const { mayUseIndex, maxExpanded, trace } = rules;
    this.algorithm = mayUseIndex && traveller.indexedGround.index !== undefined ? 'index' : 'astar';
    // A trace is stopped as soon as it is too long to list.
    this.tally = new Tally(trace ? Math.min(maxExpanded, traveller.room + 1) : maxExpanded, trace);
  }

  /** A leg to a usable cell. */
  toCell(starts: readonly Progress[], cell: number, maxCost: number, goesOn: boolean): LegResult {
    const indexed = this.byIndex(starts[0], cell, maxCost);
    if (indexed !== undefined) return indexed;
    this.algorithm = 'astar';
    if (!this.traveller.inRegionOf(starts[0].cell)(cell)) return 'unreachable';
    return this.search(starts, { cell }, maxCost, goesOn);
  }

  /** The last leg, to where `within` and `partial` let it end. */
  toGoal(starts: readonly Progress[], to: Place, maxCost: number): LegResult {
    const { within, partial } = this.rules;
    if (within === undefined && !partial) return this.toCell(starts, to.cell, maxCost, false);

    const { meter, ruler } = this.traveller;
    const { lattice } = ruler;
    const inRegion = this.traveller.inRegionOf(starts[0].cell);
    const everywhere = new Disc(lattice, onPlane(ruler, to.point), Infinity);
    let goal = this.goalAt(to);
    let candidates = goal.disc?.select(inRegion, MOST_CANDIDATES + 1, meter) ?? [];
    if (to.cell !== NO_CELL && inRegion(to.cell) && !candidates.includes(to.cell)) candidates.push(to.cell);
    if (candidates.length === 0) {
      if (!partial) return 'unreachable';
      const disc = new Disc(lattice, everywhere.center, everywhere.distanceTo(everywhere.nearest(inRegion, meter)));
      goal = { cell: NO_CELL, disc };
      candidates = disc.select(inRegion, MOST_CANDIDATES + 1, meter);
    }
    const indexed = this.byIndexToAny(starts[0], candidates, maxCost);
    if (indexed !== undefined && !(partial && indexed === 'unreachable')) return indexed;
    const aim = candidates.length === 1 ? { cell: candidates[0] } : goal;
    return this.search(starts, partial ? { ...aim, orNearest: everywhere } : aim, maxCost, false);
  }

  /** Whether a route that ends at this cell has got to the goal. */
  hasArrived(cell: number, to: Place): boolean {
    return cell === to.cell || satisfies(cell, this.goalAt(to));
  }

  /** The cost from each source to each target, a row for each source, with turns free. */
  costs(sources: readonly number[], targets: readonly number[]): Float64Array {
    const { traveller } = this;
    if (this.rules.mayUseIndex) {
      if (traveller.exactIndex !== undefined) return traveller.exactIndex.costs(sources, targets, traveller.meter);
      traveller.wantExactIndex();
    }
    this.algorithm = 'astar';
    return searchCosts(traveller, sources, targets, this.tally);
  }

  private goalAt({ cell, point }: Place): Goal {
    const { surface, ruler } = this.traveller;
    const { within } = this.rules;
    if (within === undefined || cell === NO_CELL) return { cell };
    return { cell, disc: new Disc(surface.lattice, onPlane(ruler, point), within) };
  }

  private search(starts: readonly Progress[], goal: Goal, maxCost: number, goesOn: boolean): LegResult {
    const { surface, meter } = this.traveller;
    this.algorithm = 'astar';
    return searchLeg(
      surface,
      starts,
      goal,
      { turnCost: this.rules.turnCost, maxCost, tally: this.tally, goesOn },
      meter,
    );
  }

  /** `undefined` when no index can tell. */
  private byIndexToAny(start: Progress, cells: readonly number[], maxCost: number): LegResult | undefined {
    if (cells.length === 1) return this.byIndex(start, cells[0], maxCost);
    if (cells.length > MOST_CANDIDATES || !this.rules.mayUseIndex) return undefined;
    const { exactIndex, meter } = this.traveller;
    if (exactIndex === undefined) {
      this.traveller.wantExactIndex();
      return undefined;
    }
    const costs = exactIndex.costs([start.cell], cells, meter);
    return this.byIndex(start, cells[costs.indexOf(Math.min(...costs))], maxCost);
  }

  private byIndex(start: Progress, to: number, maxCost: number): LegResult | undefined {
    const route = this.rules.mayUseIndex ? this.indexedRoute(start.cell, to) : 'unaided';
    if (route === 'unaided') return undefined;
    if (route === undefined) return 'unreachable';
    return exceeds(start.cost + route.cost, maxCost) ? 'over_budget' : [advance(start, route)];
  }

  /** Doors and obstacles only take moves away, so a cheapest route without them that is still legal is cheapest. */
  private indexedRoute(from: number, to: number): CellRoute | undefined | 'unaided' {
    const { surface, meter, indexedGround } = this.traveller;
    const { index } = indexedGround;
    if (index === undefined) {
      indexedGround.wantIndex();
      return 'unaided';
    }
    const route = index.route(from, to, meter);
    if (route === undefined || surface === indexedGround.surface || isLegalRoute(surface, route, meter)) return route;
    this.traveller.wantExactIndex();
    return index.detour(surface, from, to, meter);
  }
}
