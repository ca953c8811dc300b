import type { Meter } from '../base/meter.js';
import { type CellRoute, COST_TOLERANCE } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { exceeds } from './budget.js';
import { type Goal, heuristicFor, satisfies } from './goal.js';
import { NO_NODE } from './open-list.js';
import { ANY_HEADING, Search } from './search.js';
import type { Tally } from './tally.js';

/** How far a journey has got. */
export interface Progress {
  readonly cell: number;
  readonly heading: number;
  /** From the journey's start. */
  readonly cost: number;
  /** The leg that led here, and where it set off. */
  readonly last?: { readonly route: CellRoute; readonly from: Progress };
}

/** The ways to a leg's end, cheapest first, or why there is none. */
export type LegResult = readonly Progress[] | 'unreachable' | 'over_budget';

export interface LegRules {
  readonly turnCost?: number;
  /** For the whole journey. */
  readonly maxCost?: number;
  readonly tally?: Tally;
  /** Another leg follows, so a dearer arrival that saves it a turn is worth having too. */
  readonly goesOn?: boolean;
}

export function setOff(cell: number, heading = ANY_HEADING): Progress {
  return { cell, heading, cost: 0 };
}

export function advance(from: Progress, route: CellRoute, heading = ANY_HEADING): Progress {
  const cell = route.waypoints[route.waypoints.length - 1];
  return { cell, heading, cost: from.cost + route.cost, last: { route, from } };
}

/** Plain A* between two usable cells. */
export function astar(surface: Surface, from: number, to: number, meter: Meter): CellRoute | undefined {
  const result = searchLeg(surface, [setOff(from)], { cell: to }, {}, meter);
  return typeof result === 'string' ? undefined : result[0].last?.route;
}

/** A* for one leg. The `starts` share a cell, differ in heading, and come cheapest first. */
export function searchLeg(
  surface: Surface,
  starts: readonly Progress[],
  goal: Goal,
  { turnCost = 0, maxCost = Infinity, tally, goesOn = false }: LegRules,
  meter: Meter,
): LegResult {
  const heuristic = heuristicFor(goal, surface, meter);
  const search = new Search(surface, meter, { heuristic, turnCost, tally });
  const spent = starts[0].cost;
  for (const { cell, heading, cost } of starts) search.start(cell, heading, cost - spent);

  const arriveAt = (node: number): Progress => {
    const departure = search.headingOf(search.startOf(node));
    const from = starts.find(({ heading }) => heading === departure) ?? starts[0];
    return advance(from, search.routeTo(node), search.headingOf(node));
  };
  const arrivals: Progress[] = [];
  let budget = maxCost;
  let nearest = NO_NODE;
  let leastDistance = Infinity;
  for (let node = search.next(); node !== NO_NODE; node = search.next()) {
    const cell = search.cellOf(node);
    if (budget < Infinity && exceeds(spent + search.costOf(node) + heuristic.at(cell), budget)) {
      return arrivals.length > 0 ? arrivals : 'over_budget';
    }
    if (satisfies(cell, goal)) {
      arrivals.push(arriveAt(node));
      if (!goesOn || turnCost === 0 || arrivals.length === surface.moves) return arrivals;
      budget = Math.min(budget, arrivals[0].cost + turnCost);
    } else if (goal.orNearest !== undefined) {
      const distance = goal.orNearest.distanceTo(cell);
      const isNearer = distance < leastDistance * (1 - COST_TOLERANCE);
      if (isNearer || (!exceeds(distance, leastDistance) && search.costOf(node) < search.costOf(nearest))) {
        nearest = node;
        leastDistance = distance;
      }
    }
  }
  if (arrivals.length > 0) return arrivals;
  return nearest === NO_NODE ? 'unreachable' : [arriveAt(nearest)];
}
