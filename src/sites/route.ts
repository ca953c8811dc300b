import { ensureWithin } from '../base/limits.js';
import type { SiteAnswers, SiteRequests } from '../contract/site-questions.js';
import type { Failure } from '../questions/outcome.js';
import { snappedEnds } from '../questions/point-reports.js';
import { areEndsSound, findLegs, type LegFinder, orderFor } from '../questions/routes/journey.js';
import type { RouteRules } from '../questions/routes/route-rules.js';
import { exceeds } from '../search/budget.js';
import type { End } from './floor.js';
import { seeThroughOn } from './floor-fields.js';
import { findLeg } from './legs.js';
import { endOf, endsOf } from './points.js';
import { noRoute, presentLegs } from './present.js';
import type { Leg } from './stop-search.js';
import { bestOrderOf, withBestHeadings } from './tour.js';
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

  const paysForTurns = rules.turnCost > 0 && via.length > 0 && areEndsSound(rules, from, via, to);
  const stops = paysForTurns ? withBestHeadings(visitor, tour) : tour.via;
  const legs = findLegs(new SiteLegFinder(visitor, rules, maxCost), from, stops, to);
  const answer = Array.isArray(legs)
    ? presentLegs(visitor, tour, legs, maxCost)
    : noRoute(visitor, tour, legs.status, legs.leg);
  if (points === undefined) answer.leg = answer.legs = undefined;
  if (order !== undefined) answer.order = order;
  return from.snapped || to.snapped || via.length > 0 ? Object.assign(answer, snappedEnds(from, to, via)) : answer;
}

function rulesOfLastWalk(
  { building, meter }: Visitor,
  { floor }: End,
  { within, inSight, seeThrough, partial }: Request,
): RouteRules {
  if ((within ?? inSight ?? seeThrough ?? partial) === undefined) return floor.rules;
  return floor.rulesWith({
    within,
    inSight,
    partial,
    seeThrough: seeThrough && seeThroughOn(floor.map, seeThrough, building, meter),
  });
}

/** How far a journey has got. */
interface Progress {
  readonly end: End;
  readonly cost: number;
  readonly legs: Leg[];
}

class SiteLegFinder implements LegFinder<End, Progress, Leg[]> {
  /** `rules` are those of the last leg. `maxCost` is in the request's units, since each map has a scale of its own. */
  constructor(
    private readonly visitor: Visitor,
    readonly rules: RouteRules,
    private readonly maxCost: number,
  ) {}

  setOff(from: End): Progress {
    return { end: from, cost: 0, legs: [] };
  }

  pass(progress: Progress, stop: End): Progress | Failure {
    return this.advance(progress, stop, stop.floor.rules);
  }

  finish(progress: Progress, to: End): Leg[] | Failure {
    const next = this.advance(progress, to, this.rules);
    return typeof next === 'string' ? next : next.legs;
  }

  /** With `partial`, a leg may cost too much: `presentLegs` cuts it short. */
  private advance({ end, cost, legs }: Progress, to: End, rules: RouteRules): Progress | Failure {
    const leg = findLeg(this.visitor, end, to, rules);
    if (leg === undefined) return 'unreachable';
    if (exceeds(cost + leg.cost, this.maxCost) && !rules.partial) return 'over_budget';
    return { end: to, cost: cost + leg.cost, legs: [...legs, leg] };
  }
}
