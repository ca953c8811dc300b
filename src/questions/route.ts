import { ensureWithin } from '../base/limits.js';
import type { RouteAnswer } from '../contract/questions/routes.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { RouteIndex } from '../indexes/route-index.js';
import type { Atlas } from './atlas.js';
import { planJourney } from './journey.js';
import { ensureWhole, isWhole, type Place, place } from './place.js';
import { blankAnswer, presentRoute } from './present-route.js';
import { type RouteRules, routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

export function route(atlas: Atlas, request: QuestionRequests['route'], context: AskContext): RouteAnswer {
  ensureWithin(context.limits, 'via', request.via?.length ?? 0, 'via points');
  const traveller = new Traveller(atlas, request, context);
  const rules = routeRules(traveller, request);
  return answerPair(traveller, rules, place(traveller, request.from, 'from'), place(traveller, request.to, 'to'));
}

export function routes(
  atlas: Atlas,
  request: QuestionRequests['routes'],
  context: AskContext,
): QuestionAnswers['routes'] {
  const { pairs } = request;
  ensureWithin(context.limits, 'pairs', pairs.length, 'pairs');
  ensureWithin(context.limits, 'via', request.via?.length ?? 0, 'via points');
  const traveller = new Traveller(atlas, request, context);
  const rules = routeRules(traveller, request);
  context.meter.spend(pairs.length * (1 + (rules.via?.length ?? 0)));
  const wrong = pairs.findIndex(({ from, to }) => !isWhole(traveller, from) || !isWhole(traveller, to));
  if (wrong >= 0) {
    ensureWhole(traveller, pairs[wrong].from, `pairs[${wrong}].from`);
    ensureWhole(traveller, pairs[wrong].to, `pairs[${wrong}].to`);
  }
  const answers = pairs.map(({ from, to }) =>
    answerPair(traveller, rules, place(traveller, from, 'from'), place(traveller, to, 'to')),
  );
  return { routes: answers, units: traveller.units, revision: atlas.revision };
}

function answerPair(traveller: Traveller, rules: RouteRules, from: Place, to: Place): RouteAnswer {
  const index = from.fault || to.fault || from.snapped || to.snapped ? undefined : indexForCostAlone(traveller, rules);
  const cost = index?.cost(from.cell, to.cell, traveller.meter) ?? Infinity;
  if (cost < rules.maxCost) {
    const answer = blankAnswer(traveller, 'found', 'index');
    answer.cost = cost;
    answer.length = cost / traveller.surface.leastCost;
    return answer;
  }
  const router = new Router(traveller, rules);
  return presentRoute(router, planJourney(router, from, to), from, to);
}

/** The index, when no path is asked for and the length follows from the cost. */
function indexForCostAlone({ units, surface, exactIndex }: Traveller, rules: RouteRules): RouteIndex | undefined {
  const asksCost = rules.pathStyle === 'none' && rules.via === undefined && rules.within === undefined;
  const isEven = units === 'cells' && surface.leastCost === surface.greatestCost && surface.hops.length === 0;
  return asksCost && isEven && rules.mayUseIndex ? exactIndex : undefined;
}
