import { ensureWithin } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { Where } from '../contract/geometry.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { rangesOfGroup } from '../grid/features.js';
import { NO_CELL } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { Ground } from '../movement/ground.js';
import { Visibility } from '../search/visibility.js';
import { messageFor } from './outcome.js';
import { bounded, lookUp, pointOfPlace } from './position.js';
import { type AskContext, Traveller } from './traveller.js';
import { groupsOf, unknownName } from './traveller-fields.js';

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
  const seen = visibility.from(cell, range / ruler.scale);
  traveller.list(seen.length);
  return {
    status: 'found',
    count: seen.length,
    cells: seen.map((one) => ruler.pointOf(one)),
    units,
    revision: map.revision,
  };
}

/** Sight depends on a traveller's `terrain` and `zones` alone. */
export function visibilityFor(
  { map, ground, context, meter }: Traveller,
  seeThrough: readonly string[] = [],
): Visibility {
  let { terrain, zones } = ground.traits;
  for (const name of new Set(seeThrough)) {
    meter.spend(10);
    const isTerrain = map.terrains.some((one) => one.name === name);
    const isZone = rangesOfGroup(map.zones, name).some(([first, end]) => first < end);
    if (!isTerrain && !isZone) {
      const known = [...map.terrains.map((one) => one.name), ...map.zones.flatMap((one) => groupsOf(one.name))];
      throw unknownName('seeThrough', name, [...new Set(known)]);
    }
    if (isTerrain) terrain = { ...terrain, [name]: { blocked: false } };
    if (!isZone) continue;
    const others = Object.entries(zones ?? {}).filter(([other]) => !groupsOf(other).includes(name));
    meter.spend(others.length);
    zones = Object.fromEntries([...others, [name, false]]);
  }
  return new Visibility(Ground.of(map, { terrain, zones }, context.cache, meter).surface, meter);
}
