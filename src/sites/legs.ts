import type { RouteRules } from '../questions/routes/route-rules.js';
import { exceeds } from '../search/budget.js';
import type { End } from './floor.js';
import { Heuristic } from './heuristic.js';
import { type Leg, NO_STOP, type Start, StopSearch } from './stop-search.js';
import type { Visitor } from './visitor.js';

/** `exits` has the cost to the goal from each slot of its floor. */
interface Goal {
  readonly floor: number;
  readonly exits: ArrayLike<number>;
}

/** `rules` are those of the goal's floor, and say where near the goal the leg may end. */
export function findLeg(visitor: Visitor, from: End, to: End, rules: RouteRules): Leg | undefined {
  if (!rules.partial) return cheapestLeg(visitor, from, to, rules);
  const mayArrive = to.fault === undefined || (to.fault === 'blocked' && rules.within !== undefined);
  const arriving = mayArrive ? cheapestLeg(visitor, from, to, { ...rules, partial: false }) : undefined;
  return arriving ?? closestLeg(visitor, from, to, rules);
}

function cheapestLeg(visitor: Visitor, from: End, to: End, rules: RouteRules): Leg | undefined {
  const [start, goal] = [visitor.landing(from.floor.index), visitor.landing(to.floor.index)];
  const { floor } = to;
  const mayEndNear = rules.within !== undefined;
  let onFoot = Infinity;
  if (start === goal) {
    onFoot = to.heading === undefined ? floor.approach(from, to, rules).cost : floor.costs([from], [to])[0];
    // Most walks are over before a lift could be reached and left.
    const leastByRide = start.leastWalk(from.cell) + (mayEndNear ? 0 : goal.leastWalk(to.cell));
    if (onFoot < Infinity && onFoot <= leastByRide) return { cost: onFoot, rides: [] };
  }

  const legBy = (entries: ArrayLike<number>, exits: ArrayLike<number>) =>
    searchLeg(visitor, { floor: from.floor.index, entries, first: 0 }, { floor: floor.index, exits }, onFoot);
  if (mayEndNear) {
    const exits = goal.ends.map((end) => floor.approach(end, to, rules).cost);
    return legBy(start.costsFrom([from]), exits);
  }
  // Closed doors make no walk cheaper, so a leg that was cheapest before them still is if they do not touch it.
  const hoped = legBy(start.costsFrom([from], 'least'), goal.costsTo([to], 'least'));
  if (hoped === undefined || isAsBefore(visitor, from, hoped, to)) return hoped;
  return legBy(start.costsFrom([from]), goal.costsTo([to]));
}

/** `onFoot` is what the leg costs without a ride. */
function searchLeg(visitor: Visitor, start: Start, { floor, exits }: Goal, onFoot: number): Leg | undefined {
  const { network, meter } = visitor;
  const heuristic = new Heuristic(network, floor, exits, meter);
  const direct = heuristic.directLeg(start);
  const known = direct && direct.cost < onFoot ? direct : { cost: onFoot, rides: [] };
  const search = new StopSearch(visitor, start, known.cost, heuristic);
  let last = NO_STOP;
  for (let stop = search.next(); stop !== NO_STOP; stop = search.next()) {
    if (network.site.floorOfStop[stop] !== floor) continue;
    const cost = search.costAt(stop) + exits[network.slotOf[stop]];
    if (cost < search.limit) [search.limit, last] = [cost, stop];
  }
  if (last !== NO_STOP) return { cost: search.limit, rides: search.ridesTo(last) };
  return known.cost < Infinity ? known : undefined;
}

/** Only a leg's first and last walks may have been priced by earlier labels. */
function isAsBefore(visitor: Visitor, from: End, { rides }: Leg, to: End): boolean {
  if (rides.length === 0 || !(from.floor.hasEarlierLabels || to.floor.hasEarlierLabels)) return true;
  const [firstStop, lastStop] = [visitor.endAt(rides[0].from), visitor.endAt(rides[rides.length - 1].to)];
  return from.floor.isAsBefore(from, firstStop) && to.floor.isAsBefore(lastStop, to);
}

/** To the cell of the goal's map that is nearest to the goal, of all that can be reached, and then the cheapest. */
function closestLeg(visitor: Visitor, from: End, to: End, rules: RouteRules): Leg | undefined {
  const { floor } = to;
  const entries = visitor.landing(from.floor.index).costsFrom([from]);
  const search = new StopSearch(visitor, { floor: from.floor.index, entries, first: 0 }, Infinity);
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
