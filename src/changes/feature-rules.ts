import { ensureWithin, type Limits } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import { type FeatureKind, type FeatureRequests, IGNORED_FIELDS, THIRTY_DAYS_MS } from '../contract/features.js';
import { quote } from '../contract/quote.js';
import {
  type Feature,
  type Features,
  type Link,
  MOST_DATA_BYTES,
  type Place,
  type Profile,
  writtenByCallers,
  type Zone,
} from '../grid/features.js';
import { ensureAdmitted, type Ruler, rulerOf, type Units } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';
import type { MapOutline } from '../grid/live-map.js';
import { ensureShapeAdmitted, ensureShapesWithin, type Shape } from '../grid/shape.js';
import { ensureSuits } from '../questions/traveller-fields.js';

/** A request with its name and its units, and without the fields that a write ignores. */
type Fields<Kind extends FeatureKind> = Omit<FeatureRequests[Kind], 'imported'> & { name: string; units: Units };

interface Setting {
  readonly map: MapOutline;
  /** Of the feature's units. */
  readonly ruler: Ruler;
  readonly limits: Limits;
}

const MAKERS: { [Kind in FeatureKind]: (fields: Fields<Kind>, setting: Setting) => Feature } = {
  zone: zoneFrom,
  link: linkFrom,
  place: placeFrom,
  profile: profileFrom,
};

/** The feature that a request describes, with its defaults filled in. */
export function featureFrom<Kind extends FeatureKind>(
  kind: Kind,
  name: string,
  request: FeatureRequests[Kind],
  map: MapOutline,
  limits: Limits,
): Feature {
  const { units = map.units } = request;
  const given = Object.entries(request).filter(([field]) => !IGNORED_FIELDS.includes(field));
  const fields = { name, ...Object.fromEntries(given), units } as Fields<Kind>;
  return MAKERS[kind](fields, { map, ruler: rulerOf(map, units), limits });
}

/** A limit that was lowered under a map stops it from growing, and no more. */
export function ensureRoomFor(before: Features, after: Features, limits: Limits): void {
  if (after.zones.length + after.links.length + after.places.length > limits.features) {
    const [had, has] = [before, after].map(
      (map) => map.zones.length + map.links.length + writtenByCallers(map.places).length,
    );
    if (has > had) ensureWithin(limits, 'features', has, 'zones, links and places');
  }
  if (after.profiles.length > before.profiles.length)
    ensureWithin(limits, 'profiles', after.profiles.length, 'profiles');
}

function zoneFrom({ expiresInMs, expiresAt, ...zone }: Fields<'zone'>, setting: Setting): Zone {
  const { shape, blocked, cost, direction, active = true } = zone;
  ensureShape(shape, setting);
  if (blocked === undefined && cost === undefined && direction === undefined) {
    throw invalid('A zone needs at least one of "blocked", "cost" and "direction", such as "blocked":true for a door.');
  }
  if (direction?.x === 0 && direction.y === 0) {
    throw invalid('"direction" is (0,0), which points nowhere. Give the way that traffic may go, such as (1,0).');
  }
  const expiry = expiresInMs === undefined ? expiresAt && timeOf(expiresAt) : Date.now() + expiresInMs;
  return { ...zone, active, ...(expiry && { expiresAt: new Date(expiry).toISOString() }) };
}

/** A time that has passed is now. */
function timeOf(expiresAt: string): number {
  const time = Math.max(Date.parse(expiresAt), Date.now());
  if (time <= Date.now() + THIRTY_DAYS_MS) return time;
  throw invalid(`"expiresAt" must be a time within the next 30 days, not ${quote(expiresAt)}.`);
}

function linkFrom(link: Fields<'link'>, { ruler }: Setting): Link {
  const { oneWay = false, active = true, units } = link;
  for (const end of ['from', 'to'] as const) {
    const { x, y } = link[end];
    ensureAdmitted(ruler, link[end], end);
    if (units === 'cells' && !(Number.isInteger(x) && Number.isInteger(y))) {
      throw invalid(`"${end}" is (${x},${y}), but a cell has whole coordinates. Round it, or send "units":"world".`);
    }
    if (ruler.cellOf(link[end]) === NO_CELL) {
      throw invalid(`"${end}" is (${x},${y}) in ${units} units, which is off the map. Check it, and "units".`);
    }
  }
  return { ...link, oneWay, active };
}

function placeFrom(place: Fields<'place'>, setting: Setting): Place {
  const { at, shape, data } = place;
  if (at === undefined && shape === undefined) {
    throw invalid('A place needs "at" or "shape", such as "at":{"x":3,"y":4}.');
  }
  if (at) ensureAdmitted(setting.ruler, at, 'at');
  if (shape) ensureShape(shape, setting);
  return data === undefined ? place : { ...place, data: asStored(data) };
}

/** JSON can spell numbers that it cannot write again, such as 1e999. */
function asStored(data: unknown): unknown {
  const json = jsonOf(data);
  if (json !== undefined && Buffer.byteLength(json) <= MOST_DATA_BYTES) return JSON.parse(json);
  throw invalid(`"data" takes more than ${MOST_DATA_BYTES} bytes as JSON. Keep the rest elsewhere, under a key.`);
}

/** `undefined` for what is nested too deeply to be written. */
function jsonOf(data: unknown): string | undefined {
  try {
    return JSON.stringify(data);
  } catch {
    return undefined;
  }
}

function profileFrom(profile: Fields<'profile'>, { map }: Setting): Profile {
  ensureSuits(map, profile);
  return profile;
}

function ensureShape(shape: Shape, { ruler, limits }: Setting): void {
  ensureShapesWithin(limits, [shape]);
  ensureShapeAdmitted(ruler, shape, 'shape');
}
