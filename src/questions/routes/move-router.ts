import type { CellRoute } from '../../movement/cell-route.js';
import { endOf, type Planner } from '../../planners/planner.js';
import { advance, type LegResult, type Progress, searchLeg, setOff } from '../../search/astar.js';
import { exceeds } from '../../search/budget.js';
import { type Goal, satisfies } from '../../search/goal.js';
import { Tally } from '../../search/tally.js';
import { affordablePart } from '../../search/waypoints.js';
import type { Failure } from '../outcome.js';
import { type Position, usableCells } from '../position.js';
import type { Traveller } from '../traveller.js';
import { bestOrder } from './best-order.js';
import { destinationOf, fewCellsOf, goalAt } from './destination.js';
import type { Arrival } from './journey.js';
import { drawLine, type Line } from './line.js';
import type { RouteRules } from './route-rules.js';
import type { Router } from './router.js';

/** Finds routes of moves with a planner, and with A* where the rules ask for more than a planner knows of. */
export class MoveRouter implements Router<CellRoute, readonly Progress[]> {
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

  bestOrder(from: Position, stops: readonly Position[], to: Position): number[] | undefined {
    return bestOrder(this, from.cell, usableCells(stops), to);
  }

  setOff({ cell }: Position): readonly Progress[] {
    return [setOff(cell)];
  }

  pass(starts: readonly Progress[], stop: Position): readonly Progress[] | Failure {
    const result = this.toCell(starts, stop.cell, this.rules.maxCost, true);
    return this.tally.ranOut ? 'limit_reached' : result;
  }

  finish(starts: readonly Progress[], to: Position): Arrival<CellRoute> | Failure {
    const { traveller, rules } = this;
    const result = this.toGoal(starts, to, rules.partial ? Infinity : rules.maxCost);
    if (this.tally.ranOut) return 'limit_reached';
    if (typeof result === 'string') return result;
    const [end] = result;
    if (exceeds(end.cost, rules.maxCost)) return { status: 'partial', legs: legsTo(this.cutShort(end)) };
    const hasArrived = !rules.partial || satisfies(end.cell, goalAt(traveller, to, rules));
    return { status: hasArrived ? 'found' : 'partial', legs: legsTo(end) };
  }

  *nearest(from: Position, targets: readonly Position[]): Generator<[CellRoute, number]> {
    const byCell = new Map<number, number[]>();
    for (const [at, { cell, fault }] of targets.entries()) {
      if (fault !== undefined) continue;
      if (!byCell.has(cell)) byCell.set(cell, []);
      byCell.get(cell)?.push(at);
    }
    for (const route of this.planner.nearest(from.cell, [...byCell.keys()]))
      for (const at of byCell.get(endOf(route)) ?? []) yield [route, at];
  }

  lineOf(legs: readonly CellRoute[], from: Position, to: Position | undefined): Line {
    const ends = { from: from.snapped ? undefined : from.point, to: to?.snapped ? undefined : to?.point };
    return drawLine(this.traveller, legs, this.rules.pathStyle, ends);
  }

  endsAt(leg: CellRoute, to: Position): boolean {
    return endOf(leg) === to.cell;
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

  /** A leg to a usable cell. */
  private toCell(starts: readonly Progress[], cell: number, maxCost: number, goesOn: boolean): LegResult {
    const [start] = starts;
    if (this.rules.turnCost === 0) {
      const route = this.planner.route(start.cell, cell, maxCost);
      return typeof route === 'string' ? route : legOver(start, route, maxCost);
    }
    return this.traveller.inRegionOf(start.cell)(cell) ? this.search(starts, { cell }, maxCost, goesOn) : 'unreachable';
  }

  /** The journey with as much of its last leg as `maxCost` pays for. */
  private cutShort(end: Progress): Progress {
    if (end.last === undefined) return end;
    const { traveller, rules } = this;
    const { route, from } = end.last;
    const purse = { spent: from.cost, heading: from.heading, maxCost: rules.maxCost, turnCost: rules.turnCost };
    return advance(from, affordablePart(traveller.surface, route, purse, traveller.meter));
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

function legsTo(end: Progress): CellRoute[] {
  const legs: CellRoute[] = [];
  for (let { last } = end; last !== undefined; last = last.from.last) legs.push(last.route);
  return legs.reverse();
}
