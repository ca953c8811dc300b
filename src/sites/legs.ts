// A leg is a cheapest way from one end to another, told by its rides: the walks between them are the maps' to find.

import type { RouteRules } from '../questions/routes/route-rules.js';
import { exceeds } from '../search/budget.js';
import type { End } from './floor.js';
import { Guide } from './guide.js';
import { NO_STOP, type Start, type StopRide, StopSearch } from './stop-search.js';
import type { Visitor } from './visitor.js';

export interface Leg {
  readonly cost: number;
  readonly rides: readonly StopRide[];
}

/** `rules` are those of the goal's floor, and say where near the goal the leg may end. */
export function findLeg(visitor: Visitor, from: End, to: End, rules: RouteRules): Leg | undefined {
  if (!rules.partial) return cheapestLeg(visitor, from, to, rules);
  const mayArrive = to.fault === undefined || (to.fault === 'blocked' && rules.within !== undefined);
  const arriving = mayArrive ? cheapestLeg(visitor, from, to, { ...rules, partial: false }) : undefined;
  return arriving ?? closestLeg(visitor, from, to, rules);
}

function cheapestLeg(visitor: Visitor, from: End, to: End, rules: RouteRules): Leg | undefined {
  const { network, meter } = visitor;
  const [start, goal] = [visitor.landing(from.floor.index), visitor.landing(to.floor.index)];
  const { floor } = to;
  const isVague = rules.within !== undefined;
  let onFoot = Infinity;
  if (start === goal) {
    onFoot = to.heading === undefined ? floor.approach(from, to, rules).cost : floor.costs([from], [to])[0];
    // Most walks are over before a lift could be reached and left.
    const leastByRide = start.leastWalk(from.cell) + (isVague ? 0 : goal.leastWalk(to.cell));
    if (onFoot < Infinity && onFoot <= leastByRide) return { cost: onFoot, rides: [] };
  }

  const exits = isVague ? goal.ends.map((end) => floor.approach(end, to, rules).cost) : goal.costsTo([to]);
  const guide = new Guide(network, floor.index, exits, meter);
  const search = new StopSearch(visitor, startAt(visitor, from), onFoot, guide);
  let last = NO_STOP;
  for (let stop = search.next(); stop !== NO_STOP; stop = search.next()) {
    if (network.site.floorOfStop[stop] !== floor.index) continue;
    const cost = search.costAt(stop) + exits[network.slotOf[stop]];
    if (cost < search.limit) [search.limit, last] = [cost, stop];
  }
  return search.limit < Infinity ? { cost: search.limit, rides: search.ridesTo(last) } : undefined;
}

/** To the cell of the goal's map that is nearest to the goal, of all that can be reached, and then the cheapest. */
function closestLeg(visitor: Visitor, from: End, to: End, rules: RouteRules): Leg | undefined {
  const { floor } = to;
  const search = new StopSearch(visitor, startAt(visitor, from), Infinity);
  let best = { last: NO_STOP, cost: Infinity, distance: Infinity };
  const consider = (last: number, start: End, soFar: number): void => {
    const { cost, distance } = floor.approach(start, to, rules);
    const isAsNear = !exceeds(distance, best.distance);
    if (exceeds(best.distance, distance) || (isAsNear && soFar + cost < best.cost))
      best = { last, cost: soFar + cost, distance };
  };
  if (from.floor === floor) consider(NO_STOP, from, 0);
  for (let stop = search.next(); stop !== NO_STOP; stop = search.next()) {
    if (visitor.network.site.floorOfStop[stop] === floor.index)
      consider(stop, visitor.endAt(stop), search.costAt(stop));
  }
  return best.cost < Infinity ? { cost: best.cost, rides: search.ridesTo(best.last) } : undefined;
}

function startAt(visitor: Visitor, from: End): Start {
  const floor = from.floor.index;
  return { floor, entries: visitor.landing(floor).costsFrom([from]), first: 0 };
}
