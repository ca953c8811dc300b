import type { CellRoute } from '../movement/cell-route.js';
import type { Planner } from '../planners/planner.js';
import { advance, type LegResult, type Progress, searchLeg } from '../search/astar.js';
import { exceeds } from '../search/budget.js';
import type { Goal } from '../search/goal.js';
import { Tally } from '../search/tally.js';
import { destinationOf, fewCellsOf, goalAt } from './destination.js';
import type { Position } from './position.js';
import type { RouteRules } from './route-rules.js';
import type { Traveller } from './traveller.js';

/** Finds the legs of one route with a planner, and with A* where its rules ask for more than a planner knows of. */
export class Router {
  readonly tally: Tally;
  readonly planner: Planner;
  private hasSearched = false;

  constructor(
    readonly traveller: Traveller,
    readonly rules: RouteRules,
  ) {
    const { mayUseIndex, maxExpanded, trace } = rules;
    // A trace is stopped as soon as it is too long to list.
    this.tally = new Tally(trace ? Math.min(maxExpanded, traveller.room + 1) : maxExpanded, trace);
    this.planner = traveller.planner(this.tally, mayUseIndex);
  }

  get algorithm(): Planner['algorithm'] {
    return this.hasSearched ? 'astar' : this.planner.algorithm;
  }

  /** A leg to a usable cell. */
  toCell(starts: readonly Progress[], cell: number, maxCost: number, goesOn: boolean): LegResult {
    const [start] = starts;
    if (this.rules.turnCost === 0) {
      const route = this.planner.route(start.cell, cell, maxCost);
      return typeof route === 'string' ? route : legOver(start, route, maxCost);
    }
    return this.traveller.inRegionOf(start.cell)(cell) ? this.search(starts, { cell }, maxCost, goesOn) : 'unreachable';
  }

  /** The last leg, to where `within` and `partial` let it end. */
  toGoal(starts: readonly Progress[], to: Position, maxCost: number): LegResult {
    const { traveller, rules } = this;
    if (rules.within === undefined && !rules.partial) return this.toCell(starts, to.cell, maxCost, false);
    const [start] = starts;
    const isUsable = (cell: number): boolean => traveller.surface.isUsable(cell);
    const asked = this.indexed(start, () => fewCellsOf(goalAt(traveller, to, rules), isUsable, traveller.meter));
    if (typeof asked === 'object') return legOver(start, asked, maxCost);
    if (asked === 'unreachable' && !rules.partial) return asked;

    const { goal, candidates } = destinationOf(traveller, start.cell, to, rules);
    if (candidates?.length === 0) return 'unreachable';
    // Doors and one-way zones can keep a traveller from the nearest cells of a region. Only a search finds the next.
    const route = this.indexed(start, () => candidates);
    return typeof route === 'object' ? legOver(start, route, maxCost) : this.search(starts, goal, maxCost, false);
  }

  /** The route to the cheapest of some cells. Without an index, or with too many, A* toward their disc is quicker. */
  private indexed(
    start: Progress,
    listCells: () => readonly number[] | undefined,
  ): CellRoute | 'unreachable' | undefined {
    const cells = this.planner.algorithm === 'index' ? listCells() : undefined;
    if (cells === undefined) return undefined;
    const [route] = this.planner.nearest(start.cell, cells);
    return route ?? 'unreachable';
  }

  private search(starts: readonly Progress[], goal: Goal, maxCost: number, goesOn: boolean): LegResult {
    const { surface, meter } = this.traveller;
    const rules = { turnCost: this.rules.turnCost, maxCost, tally: this.tally, goesOn };
    this.hasSearched = true;
    return searchLeg(surface, starts, goal, rules, meter);
  }
}

function legOver(start: Progress, route: CellRoute, maxCost: number): LegResult {
  return exceeds(start.cost + route.cost, maxCost) ? 'over_budget' : [advance(start, route)];
}
