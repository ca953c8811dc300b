import { ensureWithin } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import type { RouteAnswer, RouteOptions } from '../contract/questions/routes.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { LabelPlanner } from '../planners/label-planners.js';
import { Tally } from '../search/tally.js';
import { planJourney } from './journey.js';
import { LineRouter } from './line-router.js';
import { ensureWhole, isWhole, positionOf } from './position.js';
import { blankAnswer, presentRoute } from './present-route.js';
import { type RouteRules, routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

const UNITS_A_TRAVELLER = 20;

type Request = QuestionRequests['routes'];
type Pair = Request['pairs'][number];

export function route(map: LiveMap, request: QuestionRequests['route'], context: AskContext): RouteAnswer {
  return new Asker(new Traveller(map, request, context), request).answer(request);
}

export function routes(map: LiveMap, { pairs, ...batch }: Request, context: AskContext): QuestionAnswers['routes'] {
  ensureWithin(context.limits, 'pairs', pairs.length, 'pairs');
  const traveller = new Traveller(map, batch, context);
  const usual = new Asker(traveller, batch);
  context.meter.spend(pairs.length * (1 + (batch.via?.length ?? 0)));
  const askerFor = (pair: Pair, at: number): Asker => {
    if (!hasOptions(pair)) return usual;
    const request = { ...batch, ...pair };
    context.meter.spend(UNITS_A_TRAVELLER);
    try {
      return new Asker(new Traveller(map, request, context, traveller.listed), request);
    } catch (error) {
      throw error instanceof Refusal ? error.about(`pairs[${at}]`) : error;
    }
  };
  const answer = (pair: Pair, at: number): RouteAnswer => {
    const asker = askerFor(pair, at);
    if (!isWhole(asker.traveller, pair.from) || !isWhole(asker.traveller, pair.to))
      for (const end of ['from', 'to'] as const) ensureWhole(asker.traveller, pair[end], `pairs[${at}].${end}`);
    return asker.answer(pair);
  };
  return {
    routes: pairs.map(answer),
    units: traveller.units,
    revision: map.revision,
  };
}

function hasOptions(pair: Pair): boolean {
  for (const field in pair) if (field !== 'from' && field !== 'to') return true;
  return false;
}

/** A traveller with the rules of its routes. */
class Asker {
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
    const asksCost = rules.pathStyle === 'none' && rules.via === undefined && rules.within === undefined;
    const isEven = units === 'cells' && surface.leastCost === surface.greatestCost && surface.hops.all.length === 0;
    const planner =
      asksCost && isEven && !traveller.isAnyAngle ? traveller.planner(new Tally(), rules.mayUseIndex) : undefined;
    this.rules = rules;
    this.labels = planner instanceof LabelPlanner ? planner : undefined;
  }

  answer(pair: Pair): RouteAnswer {
    const { traveller, rules, labels } = this;
    const from = positionOf(traveller, pair.from, 'from');
    const to = positionOf(traveller, pair.to, 'to');
    const areAsGiven = !(from.fault || to.fault || from.snapped || to.snapped);
    const cost = labels !== undefined && areAsGiven ? labels.cost(from.cell, to.cell) : Infinity;
    if (cost < rules.maxCost) {
      const answer = blankAnswer(traveller, 'found', 'index');
      answer.cost = cost;
      answer.length = cost / traveller.surface.leastCost;
      return answer;
    }
    if (traveller.isAnyAngle) {
      const router = new LineRouter(traveller, rules);
      return router.present(router.plan(from, to), from, to);
    }
    const router = new Router(traveller, rules);
    const answer = presentRoute(router, planJourney(router, from, to), from, to);
    const { explored } = router.tally;
    if (explored !== undefined) {
      traveller.list(explored.length);
      answer.explored = explored.map((cell) => traveller.ruler.pointOf(cell));
    }
    return answer;
  }
}
