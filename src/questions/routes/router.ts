import type { Planner } from '../../planners/planner.js';
import type { Tally } from '../../search/tally.js';
import type { Position } from '../position.js';
import type { Traveller } from '../traveller.js';
import type { Arrival, LegFinder } from './journey.js';
import type { Line } from './line.js';
import { LineRouter } from './line-router.js';
import { MoveRouter } from './move-router.js';
import type { RouteRules } from './route-rules.js';

/** All that others know of a router's legs. */
export interface Priced {
  /** In cell units. */
  readonly cost: number;
}

/** Finds the routes of one traveller by one set of rules, be they of moves or at any angle. */
export interface Router<Leg extends Priced = Priced, Progress = unknown>
  extends LegFinder<Position, Progress, Arrival<Leg>> {
  readonly traveller: Traveller;
  readonly tally: Tally;
  readonly algorithm: Planner['algorithm'];
  /** The indexes of `stops` in the best order, or `undefined` when no order passes them all. */
  bestOrder(from: Position, stops: readonly Position[], to: Position): number[] | undefined;
  /** From a usable start to those targets that can be reached, cheapest first, each with its index among them all. */
  nearest(from: Position, targets: readonly Position[]): Iterable<[Leg, number]>;
  /** `to` is left out where the legs stop short of it. */
  lineOf(legs: readonly Leg[], from: Position, to: Position | undefined): Line;
  /** Whether a leg ends at the very goal, and not only near it. */
  endsAt(leg: Leg, to: Position): boolean;
}

export function routerFor(traveller: Traveller, rules: RouteRules): Router {
  return traveller.isAnyAngle ? new LineRouter(traveller, rules) : new MoveRouter(traveller, rules);
}
