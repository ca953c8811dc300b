import type { Meter } from '../base/meter.js';
import { exceeds } from './budget.js';

/** Up to this many stops, the order is the cheapest of all. */
export const MOST_EXACT_STOPS = 12;

/** The longest stretch of stops that is tried in other places. */
const MOST_MOVED = 3;

/**
 * The costs of the legs of a tour, which need not be the same both ways. A stop has a state for each heading in which
 * it can be left: state `s` belongs to stop `floor(s / headings)`. Past `MOST_EXACT_STOPS` there is one heading.
 */
export interface TourCosts {
  readonly headings: number;
  readonly fromStart: ArrayLike<number>;
  readonly between: readonly ArrayLike<number>[];
  readonly toGoal: ArrayLike<number>;
}

/** The stops in a cheap order, or `undefined` when no order passes them all. */
export function orderStops(costs: TourCosts, meter: Meter): number[] | undefined {
  const count = costs.between.length / costs.headings;
  return count <= MOST_EXACT_STOPS ? cheapestOrder(costs, count, meter) : goodOrder(costs, count, meter);
}

/** Held and Karp's algorithm: the least cost to finish, for each set of stops that are passed and each last state. */
function cheapestOrder(costs: TourCosts, count: number, meter: Meter): number[] | undefined {
  const { headings, fromStart, between, toGoal } = costs;
  const states = between.length;
  const all = 2 ** count - 1;
  meter.spend(((all + 1) * states ** 2) / 64);
  const bits = Int32Array.from(between, (_, state) => 1 << (state / headings));
  const rest = new Float64Array((all + 1) * states);
  const onward = (legs: ArrayLike<number>, passed: number): { state: number; cost: number } => {
    const best = { state: 0, cost: Infinity };
    for (let state = 0; state < states; state++) {
      const cost = passed & bits[state] ? Infinity : legs[state] + rest[(passed | bits[state]) * states + state];
      if (cost >= best.cost) continue;
      best.state = state;
      best.cost = cost;
    }
    return best;
  };
  rest.set(toGoal, all * states);
  for (let passed = all - 1; passed > 0; passed--) {
    for (let state = 0; state < states; state++) {
      if (passed & bits[state]) rest[passed * states + state] = onward(between[state], passed).cost;
    }
  }

  const order: number[] = [];
  for (let passed = 0, legs = fromStart; passed !== all; ) {
    const { state, cost } = onward(legs, passed);
    if (cost === Infinity) return undefined;
    order.push(Math.floor(state / headings));
    passed |= bits[state];
    legs = between[state];
  }
  return order;
}

/** Stands for the start before a tour's stops and for the goal after them. */
const END = -1;

type LegCost = (from: number, to: number) => number;

/** Cheapest insertion, then reversals (2-opt) and moves of short stretches (Or-opt) until none gains. */
function goodOrder({ fromStart, between, toGoal }: TourCosts, count: number, meter: Meter): number[] | undefined {
  const leg: LegCost = (from, to) => (from === END ? fromStart[to] : to === END ? toGoal[from] : between[from][to]);
  meter.spend(count ** 2 / 4);
  // A stop that fits nowhere now never will: what can reach a stop can reach all that it reaches.
  const tour = [END, 0, END];
  if (leg(END, 0) + leg(0, END) === Infinity) return undefined;
  for (let stop = 1; stop < count; stop++) {
    const { place, added } = cheapestPlace(tour, stop, stop, leg);
    if (added === Infinity) return undefined;
    tour.splice(place, 0, stop);
  }
  for (let gained = true; gained; ) {
    meter.spend(count ** 2);
    gained = reverseStretches(tour, leg);
    for (let size = 1; size <= MOST_MOVED; size++) gained = moveStretches(tour, size, leg) || gained;
  }
  return tour.slice(1, -1);
}

/** Where a stretch from `first` to `last` adds the least to a tour. */
function cheapestPlace(tour: number[], first: number, last: number, leg: LegCost): { place: number; added: number } {
  const best = { place: 1, added: Infinity };
  for (let place = 1; place < tour.length; place++) {
    const added = leg(tour[place - 1], first) + leg(last, tour[place]) - leg(tour[place - 1], tour[place]);
    if (added >= best.added) continue;
    best.place = place;
    best.added = added;
  }
  return best;
}

function moveStretches(tour: number[], size: number, leg: LegCost): boolean {
  let gained = false;
  for (let at = 1; at + size < tour.length; at++) {
    const stretch = tour.splice(at, size);
    const [first, last] = [stretch[0], stretch[size - 1]];
    const { place, added } = cheapestPlace(tour, first, last, leg);
    const inPlace = leg(tour[at - 1], first) + leg(last, tour[at]);
    const gains = exceeds(inPlace, leg(tour[at - 1], tour[at]) + Math.max(added, 0));
    tour.splice(gains ? place : at, 0, ...stretch);
    gained ||= gains;
  }
  return gained;
}

function reverseStretches(tour: number[], leg: LegCost): boolean {
  let gained = false;
  for (let first = 1; first + 2 < tour.length; first++) {
    for (let last = first + 1, forward = 0, backward = 0; last + 1 < tour.length; last++) {
      forward += leg(tour[last - 1], tour[last]);
      backward += leg(tour[last], tour[last - 1]);
      const now = leg(tour[first - 1], tour[first]) + forward + leg(tour[last], tour[last + 1]);
      if (!exceeds(now, leg(tour[first - 1], tour[last]) + backward + leg(tour[first], tour[last + 1]))) continue;
      tour.splice(first, last - first + 1, ...tour.slice(first, last + 1).reverse());
      gained = true;
      break;
    }
  }
  return gained;
}
