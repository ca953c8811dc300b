import { randomInt } from 'node:crypto';
import { invalid } from '../base/refusal.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { diceOf } from '../plans/dice.js';
import { exceeds } from '../search/budget.js';
import { outcomeFrom } from './outcome.js';
import { positionOf } from './position.js';
import { spread } from './reach.js';
import { type AskContext, Traveller } from './traveller.js';

export function sample(
  map: LiveMap,
  request: QuestionRequests['sample'],
  context: AskContext,
): QuestionAnswers['sample'] {
  const { count = 1, minCost = 0, maxCost = Infinity, seed = randomInt(2 ** 32) } = request;
  if (minCost > maxCost)
    throw invalid(`\`minCost\` is ${minCost}, which is more than \`maxCost\`, so no cell could be drawn.`);
  const traveller = new Traveller(map, request, context);
  traveller.ensureMovesByCells('`sample`');
  const { ruler } = traveller;
  const from = positionOf(traveller, request.from, 'from');
  const below = diceOf(seed);

  // A reservoir that is shuffled as it fills, so that memory goes by `count` and any part of the list is a fair sample.
  const drawn: { cell: number; cost: number }[] = [];
  let candidates = 0;
  spread(traveller, from, maxCost / ruler.scale, (cell, cost) => {
    if (exceeds(minCost / ruler.scale, cost)) return;
    const slot = below(++candidates);
    if (candidates <= count) {
      traveller.list(1);
      drawn.push(drawn[slot]);
    }
    if (slot < count) drawn[slot] = { cell, cost };
  });
  return {
    ...outcomeFrom(traveller, from),
    points: drawn.map(({ cell, cost }) => ({ ...ruler.pointOf(cell), cost: cost * ruler.scale })),
    units: traveller.units,
    revision: map.revision,
  };
}
