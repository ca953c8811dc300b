import type { CellRoute } from '../movement/cell-route.js';
import { advance, type LegResult, type Progress, setOff } from '../search/astar.js';
import { exceeds } from '../search/budget.js';
import { satisfies } from '../search/goal.js';
import { affordablePart } from '../search/waypoints.js';
import { bestOrder } from './best-order.js';
import { goalAt } from './destination.js';
import { type Failure, startFailure } from './outcome.js';
import { type Position, usableCells } from './position.js';
import type { RouteRules } from './route-rules.js';
import type { Router } from './router.js';

/** A route from start to goal, or why there is none. */
export type Journey<Leg = CellRoute> =
  | { readonly status: 'found' | 'partial'; readonly legs: readonly Leg[]; readonly order?: number[] }
  | { readonly status: Failure; readonly leg: number; readonly legs?: undefined; readonly order?: number[] };

const NO_STOPS: readonly Position[] = [];

export function planJourney(router: Router, from: Position, to: Position): Journey {
  const { rules, tally } = router;
  const order = rules.bestOrder
    ? orderFor(rules, from, to, (stops) => bestOrder(router, from.cell, usableCells(stops), to))
    : undefined;
  const via = rules.via ?? NO_STOPS;
  let progress: readonly Progress[] = [setOff(from.cell)];
  for (let leg = 0; leg <= via.length; leg++) {
    const isLast = leg === via.length;
    const end = isLast ? to : via[order?.[leg] ?? leg];
    const fault = isLast ? goalFault(to, rules) : end.fault;
    const failure = firstFailure(from, fault);
    if (failure !== undefined) return { status: failure, leg, order };
    const result: LegResult = isLast
      ? router.toGoal(progress, to, rules.partial ? Infinity : rules.maxCost)
      : router.toCell(progress, end.cell, rules.maxCost, true);
    if (tally.ranOut) return { status: 'limit_reached', leg, order };
    if (typeof result === 'string') return { status: result, leg, order };
    progress = result;
  }
  const [end] = progress;
  if (exceeds(end.cost, rules.maxCost)) return { status: 'partial', legs: legsTo(cutShort(router, end)), order };
  const hasArrived = !rules.partial || satisfies(end.cell, goalAt(router.traveller, to, rules));
  return { status: hasArrived ? 'found' : 'partial', legs: legsTo(end), order };
}

/** What is wrong with the goal, unless the rules allow for it. */
export function goalFault({ fault }: Position, { partial, within }: RouteRules): Position['fault'] {
  return partial || (within !== undefined && fault === 'blocked') ? undefined : fault;
}

export function firstFailure(from: Position, endFault: Position['fault']): Failure | undefined {
  if (endFault === 'outside' && from.fault !== 'outside') return 'goal_outside';
  return startFailure(from) ?? (endFault && 'goal_blocked');
}

/** Where there is no order, the given one is tried, and shows which leg fails. */
export function orderFor(
  rules: RouteRules,
  from: Position,
  to: Position,
  best: (stops: readonly Position[]) => number[] | undefined,
): number[] | undefined {
  const { via } = rules;
  if (via === undefined || from.fault || goalFault(to, rules) || via.some(({ fault }) => fault)) return undefined;
  return via.length < 2 ? via.map((_, index) => index) : best(via);
}

/** The journey with as much of its last leg as `maxCost` pays for. */
function cutShort({ traveller, rules: { maxCost, turnCost } }: Router, end: Progress): Progress {
  if (end.last === undefined) return end;
  const { route, from } = end.last;
  const purse = { spent: from.cost, heading: from.heading, maxCost, turnCost };
  return advance(from, affordablePart(traveller.surface, route, purse, traveller.meter));
}

function legsTo(end: Progress): CellRoute[] {
  const legs: CellRoute[] = [];
  for (let { last } = end; last !== undefined; last = last.from.last) legs.push(last.route);
  return legs.reverse();
}
