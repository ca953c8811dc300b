import { type Failure, startFailure } from '../outcome.js';
import type { Position } from '../position.js';
import type { RouteRules } from './route-rules.js';
import type { Priced, Router } from './router.js';

/** The legs of a route that got to its goal, or as near as it could. */
export interface Arrival<Leg> {
  readonly status: 'found' | 'partial';
  readonly legs: readonly Leg[];
}

/** Why there is no route, and on which leg. */
export interface Setback {
  readonly status: Failure;
  readonly leg: number;
  readonly legs?: undefined;
}

/** A route from start to goal, or why there is none. `order` is that of the `via` points, if it was to be chosen. */
export type Journey<Leg> = (Arrival<Leg> | Setback) & { readonly order?: number[] };

/** Takes a journey on leg by leg. `Progress` is how far it has got. Stops are usable, as the start is. */
export interface LegFinder<Stop extends Position, Progress, Outcome> {
  readonly rules: RouteRules;
  setOff(from: Stop): Progress;
  pass(progress: Progress, stop: Stop): Progress | Failure;
  /** The last leg, to where `within`, `partial` and `maxCost` let it end. */
  finish(progress: Progress, to: Stop): Outcome | Failure;
}

const NO_STOPS: readonly Position[] = [];

export function planJourney<Leg extends Priced>(router: Router<Leg>, from: Position, to: Position): Journey<Leg> {
  const { rules } = router;
  const order = rules.bestOrder ? orderFor(rules, from, to, (stops) => router.bestOrder(from, stops, to)) : undefined;
  const journey = findLegs(router, from, stopsInOrder(rules, order), to);
  return order === undefined ? journey : { ...journey, order };
}

/** Passes some stops in the given order, on a map or across a site. */
export function findLegs<Stop extends Position, Progress, Outcome>(
  finder: LegFinder<Stop, Progress, Outcome>,
  from: Stop,
  stops: readonly Stop[],
  to: Stop,
): Outcome | Setback {
  let progress = finder.setOff(from);
  for (let leg = 0; leg < stops.length; leg++) {
    const next = firstFailure(from, stops[leg].fault) ?? finder.pass(progress, stops[leg]);
    if (isFailure(next)) return { status: next, leg };
    progress = next;
  }
  const end = firstFailure(from, goalFault(to, finder.rules)) ?? finder.finish(progress, to);
  return isFailure(end) ? { status: end, leg: stops.length } : end;
}

/** The `via` points as a journey passes them. */
export function stopsInOrder({ via = NO_STOPS }: RouteRules, order?: readonly number[]): readonly Position[] {
  return order?.map((index) => via[index]) ?? via;
}

function isFailure(result: unknown): result is Failure {
  return typeof result === 'string';
}

/** What is wrong with the goal, unless the rules allow for it. */
function goalFault({ fault }: Position, { partial, within }: RouteRules): Position['fault'] {
  return partial || (within !== undefined && fault === 'blocked') ? undefined : fault;
}

function firstFailure(from: Position, endFault: Position['fault']): Failure | undefined {
  if (endFault === 'outside' && from.fault !== 'outside') return 'goal_outside';
  return startFailure(from) ?? (endFault && 'goal_blocked');
}

/** Whether nothing is wrong with the start, the stops or the goal that the rules do not allow for. */
export function areEndsSound(rules: RouteRules, from: Position, stops: readonly Position[], to: Position): boolean {
  return !(from.fault || goalFault(to, rules) || stops.some(({ fault }) => fault));
}

/** Where there is no order, the given one is tried, and shows which leg fails. */
export function orderFor(
  rules: RouteRules,
  from: Position,
  to: Position,
  best: (stops: readonly Position[]) => number[] | undefined,
): number[] | undefined {
  const { via } = rules;
  if (via === undefined || !areEndsSound(rules, from, via, to)) return undefined;
  return via.length < 2 ? via.map((_, index) => index) : best(via);
}
