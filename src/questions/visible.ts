import { ensureWithin } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { Where } from '../contract/geometry.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { NO_CELL } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { messageFor } from './outcome.js';
import { bounded, lookUp, pointOfPlace } from './position.js';
import { visibilityFor } from './sight.js';
import { type AskContext, Traveller } from './traveller.js';

export function visible(
  map: LiveMap,
  request: QuestionRequests['visible'],
  context: AskContext,
): QuestionAnswers['visible'] {
  const { pairs, from, range } = request;
  const traveller = new Traveller(map, request, context);
  const { ruler, units, limits } = traveller;
  const visibility = visibilityFor(traveller, request.seeThrough);
  const cellOf = (where: Where, field: string): number => {
    const found = lookUp(traveller, where, () => field);
    const point = 'name' in found ? pointOfPlace(traveller, found) : found;
    traveller.meter.spend(ruler.effort);
    return point === undefined ? NO_CELL : ruler.cellOf(bounded(point));
  };
  if (pairs !== undefined && from === undefined && range === undefined) {
    ensureWithin(limits, 'matrixEntries', pairs.length, 'pairs');
    const inSight = pairs.map((pair, at) =>
      visibility.between(cellOf(pair.from, `pairs[${at}].from`), cellOf(pair.to, `pairs[${at}].to`)),
    );
    return { visible: inSight, units, revision: map.revision };
  }
  if (pairs !== undefined || from === undefined || range === undefined)
    throw invalid('Give either `pairs`, or `from` and `range`.');
  const cell = cellOf(from, 'from');
  if (cell === NO_CELL) {
    const message = messageFor('start_outside', traveller, { cell });
    return { status: 'start_outside', message, count: 0, cells: [], units, revision: map.revision };
  }
  const seen = visibility.from(cell, range / ruler.scale, traveller.room);
  traveller.list(seen.length);
  return {
    status: 'found',
    count: seen.length,
    cells: seen.map((one) => ruler.pointOf(one)),
    units,
    revision: map.revision,
  };
}
