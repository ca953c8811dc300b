import { ensureWithin } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import type { RouteAnswer, RouteOptions } from '../contract/questions/routes.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { Place } from '../grid/features.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Point } from '../grid/point.js';
import { LabelPlanner } from '../planners/label-planners.js';
import { Tally } from '../search/tally.js';
import { lookUp, type Position, positionFor } from './position.js';
import { planJourney } from './routes/journey.js';
import { blankAnswer, presentRoute } from './routes/present-route.js';
import { type RouteRules, routeRules } from './routes/route-rules.js';
import { routerFor } from './routes/router.js';
import { type AskContext, Traveller } from './traveller.js';
import { withProfile } from './traveller-fields.js';

const UNITS_A_TRAVELLER = 20;

type Request = QuestionRequests['routes'];
type Pair = Request['pairs'][number];
type Ends = Record<'from' | 'to', Point | Place>;

export function route(map: LiveMap, request: QuestionRequests['route'], context: AskContext): RouteAnswer {
  const traveller = new Traveller(map, request, context);
  const from = lookUp(traveller, request.from, () => 'from');
  const to = lookUp(traveller, request.to, () => 'to');
  return new RouteAnswerer(traveller, request).answer({ from, to });
}

export function routes(map: LiveMap, { pairs, ...batch }: Request, context: AskContext): QuestionAnswers['routes'] {
  ensureWithin(context.limits, 'pairs', pairs.length, 'pairs');
  const traveller = new Traveller(map, batch, context);
  const usual = new RouteAnswerer(traveller, batch);
  context.meter.spend(pairs.length * (1 + (batch.via?.length ?? 0)));
  const answererFor = (pair: Pair, at: number): RouteAnswerer => {
    if (!hasOptions(pair)) return usual;
    const request = { ...batch, ...pair };
    context.meter.spend(UNITS_A_TRAVELLER);
    return inPair(at, () => new RouteAnswerer(new Traveller(map, request, context, traveller.listed), request));
  };
  const ends = pairs.map((pair, at) => endsOf(traveller, batch, pair, at));
  return {
    routes: pairs.map((pair, at) => answererFor(pair, at).answer(ends[at])),
    units: traveller.units,
    revision: map.revision,
  };
}

/** Checks a pair's points and looks up its names, so that a fault in the last pair costs no routes. */
function endsOf(traveller: Traveller, batch: Omit<Request, 'pairs'>, pair: Pair, at: number): Ends {
  const { map, ruler, units, meter } = traveller;
  const isAnyAngle = hasOptions(pair)
    ? inPair(at, () => withProfile(map, { ...batch, ...pair }, units)).moves === 'any'
    : traveller.isAnyAngle;
  const reader = { map, meter, ruler, isAnyAngle };
  pair.via?.forEach((where, stop) => void lookUp(reader, where, () => `pairs[${at}].via[${stop}]`));
  return {
    from: lookUp(reader, pair.from, () => `pairs[${at}].from`),
    to: lookUp(reader, pair.to, () => `pairs[${at}].to`),
  };
}

function inPair<Result>(at: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? error.about(`pairs[${at}]`) : error;
  }
}

function hasOptions(pair: Pair): boolean {
  for (const field in pair) if (field !== 'from' && field !== 'to') return true;
  return false;
}

/** A traveller with the rules of its routes. */
class RouteAnswerer {
  private readonly rules: RouteRules;
  /** When no path is asked for and the length follows from the cost, they are all that it takes. */
  private readonly labels: LabelPlanner | undefined;

  constructor(
    readonly traveller: Traveller,
    options: RouteOptions,
  ) {
    ensureWithin(traveller.limits, 'via', options.via?.length ?? 0, 'via points');
    const { units, surface } = traveller;
    const rules = routeRules(traveller, options);
    const asksLine = rules.pathStyle !== 'none' || rules.directions || rules.geojson;
    const asksCost = !asksLine && rules.via === undefined && rules.within === undefined;
    const isEven = units === 'cells' && surface.leastCost === surface.greatestCost && surface.hops.all.length === 0;
    const planner =
      asksCost && isEven && !traveller.isAnyAngle ? traveller.planner(new Tally(), rules.mayUseIndex) : undefined;
    this.rules = rules;
    this.labels = planner instanceof LabelPlanner ? planner : undefined;
  }

  answer(ends: Ends): RouteAnswer {
    const { traveller, rules, labels } = this;
    const from = positionFor(traveller, ends.from);
    const to = positionFor(traveller, ends.to);
    const areAsGiven = !(from.fault || to.fault || from.snapped || to.snapped);
    const cost = labels !== undefined && areAsGiven ? labels.cost(from.cell, to.cell) : Infinity;
    if (cost < rules.maxCost) {
      const answer = blankAnswer(traveller, 'found', 'index');
      answer.cost = cost;
      answer.length = cost / traveller.surface.leastCost;
      return answer;
    }
    return routeBetween(traveller, rules, from, to);
  }
}

export function routeBetween(traveller: Traveller, rules: RouteRules, from: Position, to: Position): RouteAnswer {
  const router = routerFor(traveller, rules);
  const answer = presentRoute(router, planJourney(router, from, to), from, to);
  const { explored } = router.tally;
  if (explored !== undefined) {
    traveller.list(explored.length);
    answer.explored = explored.map((cell) => traveller.ruler.pointOf(cell));
  }
  return answer;
}
