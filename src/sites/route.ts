import { ensureWithin } from '../base/limits.js';
import type { SiteAnswers, SiteRequests } from '../contract/site-questions.js';
import type { Failure } from '../questions/outcome.js';
import { snappedEnds } from '../questions/point-reports.js';
import { firstFailure, goalFault, orderFor } from '../questions/routes/journey.js';
import type { RouteRules } from '../questions/routes/route-rules.js';
import { exceeds } from '../search/budget.js';
import type { End } from './floor.js';
import { seeThroughOn } from './floor-fields.js';
import { findLeg } from './legs.js';
import { endOf, endsOf } from './points.js';
import { noRoute, presentLegs } from './present.js';
import type { Leg } from './stop-search.js';
import { bestOrderOf, type Tour, withBestHeadings } from './tour.js';
import type { Visitor } from './visitor.js';

type Request = SiteRequests['route'];
type Answer = SiteAnswers['route'];

export function route(visitor: Visitor, request: Request): Answer {
  const { via: points, viaOrder, maxCost = Infinity } = request;
  ensureWithin(visitor.context.limits, 'via', points?.length ?? 0, 'via points');
  const [from, to] = [endOf(visitor, request.from, 'from'), endOf(visitor, request.to, 'to')];
  const via = points === undefined ? [] : endsOf(visitor, points, 'via');
  const rules = rulesOfLastWalk(visitor, to, request);
  const bestOrder = () => bestOrderOf(visitor, { from, via, to, rules });
  const order = viaOrder === 'best' && points ? orderFor({ ...rules, via }, from, to, bestOrder) : undefined;
  const tour = { from, via: order?.map((at) => via[at]) ?? via, to, rules };

  const legs = legsOf(visitor, tour, maxCost);
  const answer = Array.isArray(legs)
    ? presentLegs(visitor, tour, legs, maxCost)
    : noRoute(visitor, tour, legs.status, legs.leg);
  if (points === undefined) answer.leg = answer.legs = undefined;
  if (order !== undefined) answer.order = order;
  return from.snapped || to.snapped || via.length > 0 ? Object.assign(answer, snappedEnds(from, to, via)) : answer;
}

function rulesOfLastWalk(
  { building }: Visitor,
  { floor }: End,
  { within, inSight, seeThrough, partial }: Request,
): RouteRules {
  if ((within ?? inSight ?? seeThrough ?? partial) === undefined) return floor.rules;
  return floor.rulesWith({
    within,
    inSight,
    partial,
    seeThrough: seeThrough && seeThroughOn(floor.map, seeThrough, building),
  });
}

function legsOf(visitor: Visitor, tour: Tour, maxCost: number): Leg[] | { status: Failure; leg: number } {
  const { from, via, to, rules } = tour;
  const faults = [...via.map(({ fault }) => fault), goalFault(to, rules)];
  const hasTurns = rules.turnCost > 0 && via.length > 0 && !from.fault && !faults.some(Boolean);
  const ends = [from, ...(hasTurns ? withBestHeadings(visitor, tour) : via), to];
  const legs: Leg[] = [];
  for (let leg = 0, spent = 0; leg <= via.length; leg++) {
    const failure = firstFailure(from, faults[leg]);
    if (failure !== undefined) return { status: failure, leg };
    const [start, end, isLast] = [ends[leg], ends[leg + 1], leg === via.length];
    const found = findLeg(visitor, start, end, isLast ? rules : end.floor.rules);
    if (found === undefined) return { status: 'unreachable', leg };
    spent += found.cost;
    if (exceeds(spent, maxCost) && !(isLast && rules.partial)) return { status: 'over_budget', leg };
    legs.push(found);
  }
  return legs;
}
