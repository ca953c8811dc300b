import type { RouteAnswer } from '../contract/questions/routes.js';
import { advance, type LegResult, type Progress, searchLeg } from '../search/astar.js';
import { exceeds } from '../search/budget.js';
import type { Goal } from '../search/goal.js';
import { Tally } from '../search/tally.js';
import { searchCosts } from './cost-table.js';
import { destinationOf } from './destination.js';
import { type IndexedRoute, indexedRoute, indexedRouteToAny } from './indexed-route.js';
import type { Place } from './place.js';
import type { RouteRules } from './route-rules.js';
import type { Traveller } from './traveller.js';

/** Finds the legs of one route by the fastest means that is exact: an index, else the regions, else A*. */
export class Router {
  algorithm: RouteAnswer['algorithm'];
  readonly tally: Tally;

  constructor(
    readonly traveller: Traveller,
    readonly rules: RouteRules,
  ) {
    const { mayUseIndex, maxExpanded, trace } = rules;
    this.algorithm = mayUseIndex && traveller.hasIndex ? 'index' : 'astar';
    // A trace is stopped as soon as it is too long to list.
    this.tally = new Tally(trace ? Math.min(maxExpanded, traveller.room + 1) : maxExpanded, trace);
  }

  /** A leg to a usable cell. */
  toCell(starts: readonly Progress[], cell: number, maxCost: number, goesOn: boolean): LegResult {
    const { traveller, rules } = this;
    const start = starts[0];
    const indexed = rules.mayUseIndex && legOver(start, indexedRoute(traveller, start.cell, cell), maxCost);
    if (indexed) return indexed;
    return traveller.inRegionOf(start.cell)(cell) ? this.search(starts, { cell }, maxCost, goesOn) : 'unreachable';
  }

  /** The last leg, to where `within` and `partial` let it end. */
  toGoal(starts: readonly Progress[], to: Place, maxCost: number): LegResult {
    const { traveller, rules } = this;
    if (rules.within === undefined && !rules.partial) return this.toCell(starts, to.cell, maxCost, false);
    const start = starts[0];
    const { goal, candidates } = destinationOf(traveller, start.cell, to, rules);
    if (candidates?.length === 0) return 'unreachable';
    const route = rules.mayUseIndex && candidates ? indexedRouteToAny(traveller, start.cell, candidates) : 'unaided';
    // Doors and one-way zones can keep a traveller from the nearest cells of a region. Only a search finds the next.
    const indexed = route === undefined && rules.partial ? undefined : legOver(start, route, maxCost);
    return indexed ?? this.search(starts, goal, maxCost, false);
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

  private search(starts: readonly Progress[], goal: Goal, maxCost: number, goesOn: boolean): LegResult {
    const { surface, meter } = this.traveller;
    const rules = { turnCost: this.rules.turnCost, maxCost, tally: this.tally, goesOn };
    this.algorithm = 'astar';
    return searchLeg(surface, starts, goal, rules, meter);
  }
}

/** `undefined` when no index could tell. */
function legOver(start: Progress, route: IndexedRoute, maxCost: number): LegResult | undefined {
  if (route === 'unaided') return undefined;
  if (route === undefined) return 'unreachable';
  return exceeds(start.cost + route.cost, maxCost) ? 'over_budget' : [advance(start, route)];
}
