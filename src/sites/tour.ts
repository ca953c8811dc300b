// How the `via` points of a route are passed: in which order and, where turns cost, in which headings.

import type { RouteRules } from '../questions/routes/route-rules.js';
import { MOST_EXACT_STOPS, orderStops } from '../search/stop-order.js';
import type { End } from './floor.js';
import { findLeg } from './legs.js';
import { Targets } from './targets.js';
import type { Visitor } from './visitor.js';

/** All but `to` are usable. `rules` are those of the last leg. */
export interface Tour {
  readonly from: End;
  readonly via: readonly End[];
  readonly to: End;
  readonly rules: RouteRules;
}

/** The indexes of `via` in the best order, or `undefined` when no order passes them all. */
export function bestOrderOf(visitor: Visitor, tour: Tour): number[] | undefined {
  const { from, via, rules } = tour;
  const headings = rules.turnCost > 0 && via.length <= MOST_EXACT_STOPS ? Math.max(...via.map(movesAt)) : 1;
  const states = headings === 1 ? via : via.flatMap((end) => facing(end, headings));
  const [fromStart, ...between] = new Targets(visitor, states).costsFrom([from, ...states]);
  return orderStops({ headings, fromStart, between, toGoal: costsToGoal(visitor, states, tour) }, visitor.meter);
}

/** `via`, each in the heading that makes the whole route cheapest. With those fixed, each leg can be found alone. */
export function withBestHeadings(visitor: Visitor, tour: Tour): End[] {
  let ways = [{ cost: 0, ends: [tour.from] }];
  const lastEnds = (): End[] => ways.map(({ ends }) => ends[ends.length - 1]);
  const cheapestWith = (more: (way: number) => number) =>
    ways
      .map(({ cost, ends }, at) => ({ cost: cost + more(at), ends }))
      .reduce((one, other) => (other.cost < one.cost ? other : one));
  for (const point of tour.via) {
    const states = facing(point, movesAt(point));
    const rows = new Targets(visitor, states).costsFrom(lastEnds());
    ways = states.map((state, column) => {
      const { cost, ends } = cheapestWith((way) => rows[way][column]);
      return { cost, ends: [...ends, state] };
    });
  }
  const toGoal = costsToGoal(visitor, lastEnds(), tour);
  return cheapestWith((way) => toGoal[way]).ends.slice(1);
}

function costsToGoal(visitor: Visitor, starts: readonly End[], { to, rules }: Tour): number[] {
  return starts.map((start) => findLeg(visitor, start, to, rules)?.cost ?? Infinity);
}

function movesAt({ floor }: End): number {
  return floor.traveller.surface.moves;
}

/** On a map with fewer moves than `count`, headings repeat. */
function facing(end: End, count: number): End[] {
  return Array.from({ length: count }, (_, heading) => end.floor.at(end, heading % movesAt(end)));
}
