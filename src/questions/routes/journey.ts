import { type Failure, startFailure } from '../outcome.js';
import type { Position } from '../position.js';
import type { RouteRules } from './route-rules.js';

/** The legs of a route that got to its goal, or as near as it could. */
export interface Arrival<Leg> {
  readonly status: 'found' | 'partial';
  readonly legs: readonly Leg[];
}

/** A route from start to goal, or why there is none. `order` is that of the `via` points, if it was to be chosen. */
export type Journey<Leg> = (
  | Arrival<Leg>
  | { readonly status: Failure; readonly leg: number; readonly legs?: undefined }
) & { readonly order?: number[] };

/** Takes a journey on leg by leg. `Progress` is how far it has got. Stops are usable, as the start is. */
export interface LegFinder<Leg, Progress> {
  readonly rules: RouteRules;
  /** The indexes of `stops` in the best order, or `undefined` when no order passes them all. */
  bestOrder(from: Position, stops: readonly Position[], to: Position): number[] | undefined;
  setOff(from: Position): Progress;
  pass(progress: Progress, stop: Position): Progress | Failure;
  /** The last leg, to where `within`, `partial` and `maxCost` let it end. */
  finish(progress: Progress, to: Position): Arrival<Leg> | Failure;
}

const NO_STOPS: readonly Position[] = [];

export function planJourney<Leg, Progress>(
  finder: LegFinder<Leg, Progress>,
  from: Position,
  to: Position,
): Journey<Leg> {
  const { rules } = finder;
  const order = rules.bestOrder ? orderFor(rules, from, to, (stops) => finder.bestOrder(from, stops, to)) : undefined;
  const stops = stopsInOrder(rules, order);
  let progress = finder.setOff(from);
  for (let leg = 0; leg < stops.length; leg++) {
    const next = firstFailure(from, stops[leg].fault) ?? finder.pass(progress, stops[leg]);
    if (isFailure(next)) return { status: next, leg, order };
    progress = next;
  }
  const end = firstFailure(from, goalFault(to, rules)) ?? finder.finish(progress, to);
  return isFailure(end) ? { status: end, leg: stops.length, order } : { status: end.status, legs: end.legs, order };
}

/** The `via` points as a journey passes them. */
export function stopsInOrder({ via = NO_STOPS }: RouteRules, order?: readonly number[]): readonly Position[] {
  return order?.map((index) => via[index]) ?? via;
}

function isFailure(result: unknown): result is Failure {
  return typeof result === 'string';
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
