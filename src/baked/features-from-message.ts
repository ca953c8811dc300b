import { ensureWithin, type Limits } from '../base/limits.js';
import { Strict } from '../contract/building-blocks.js';
import { PROFILE_FIELDS } from '../contract/questions/traveller.js';
import { readBody } from '../contract/validate.js';
import {
  byName,
  type Features,
  type Link,
  LONGEST_LABEL,
  MOST_DATA_BYTES,
  type Place,
  type Profile,
  type Zone,
} from '../grid/features.js';
import type { Units } from '../grid/frame.js';
import { isLonLat } from '../grid/globe.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE, type Shape } from '../grid/shape.js';
import { between, costOf, ensure, member, pointOf, wellNamed } from './checked.js';
import {
  damaged,
  type LinkMessage,
  type MapMessage,
  type PlaceMessage,
  type ShapeMessage,
  type ZoneMessage,
} from './message.js';

const LAST_INSTANT = Date.UTC(9999, 0);

/** Past the far corner of the largest map with the largest cells. */
const FARTHEST_ON_A_MAP = 2 ** 16 * FARTHEST_COORDINATE;

const ProfileFieldsSchema = Strict(PROFILE_FIELDS);

/** Imported places that pass a limit are left out, so that they are never the cause of a refusal. */
export function featuresOf(message: MapMessage, limits: Limits): Features {
  const imported = message.importedPlaces
    .filter(({ shape }) => (shape?.coordinates.length ?? 0) <= 2 * limits.shapePoints)
    .slice(0, limits.features);
  const places = [
    ...message.places.map((place) => placeOf(place, limits)),
    ...imported.map((place): Place => ({ ...placeOf(place, limits), imported: true })),
  ];
  return {
    zones: wellNamed(message.zones, 'zone')
      .map((zone) => zoneOf(zone, limits))
      .sort(byName),
    links: wellNamed(message.links, 'link').map(linkOf).sort(byName),
    places: wellNamed(places, 'place').toSorted(byName),
    profiles: wellNamed(message.profiles, 'profile').map(profileOf).sort(byName),
  };
}

function zoneOf(zone: ZoneMessage, limits: Limits): Zone {
  const { name, shape, blocked, cost, direction, active, expiresAt } = zone;
  const what = `zone ${name}`;
  const units = member('units', zone.units);
  ensure(shape != null && (blocked ?? cost ?? direction) != null, what);
  ensure(direction?.x !== 0 || direction.y !== 0, `the direction of ${what}`);
  return {
    name,
    shape: shapeOf(shape, units, `the shape of ${what}`, limits),
    ...(blocked != null && { blocked }),
    ...(cost != null && { cost: costOf(cost, what) }),
    ...(direction && { direction: pointOf(direction, `the direction of ${what}`) }),
    active,
    units,
    ...(expiresAt != null && {
      expiresAt: new Date(between(expiresAt, 1, LAST_INSTANT, `the expiry of ${what}`)).toISOString(),
    }),
  };
}

function placeOf({ name, at, shape, yaw, label, data, units: number }: PlaceMessage, limits: Limits): Place {
  const what = `place ${name}`;
  const units = member('units', number);
  ensure((at ?? shape) != null && Number.isFinite(yaw ?? 0), what);
  ensure(
    label == null || (label.length <= 2 * LONGEST_LABEL && [...label].length <= LONGEST_LABEL),
    `the label of ${what}`,
  );
  return {
    name,
    ...(at && { at: pointIn(units, at, what) }),
    ...(shape && { shape: shapeOf(shape, units, `the shape of ${what}`, limits) }),
    ...(yaw != null && { yaw }),
    ...(label != null && { label }),
    ...(data != null && { data: dataOf(data, `the data of ${what}`) }),
    units,
  };
}

function dataOf(json: string, what: string): unknown {
  ensure(Buffer.byteLength(json) <= MOST_DATA_BYTES, what);
  try {
    return JSON.parse(json);
  } catch {
    throw damaged(`${what} is not JSON`);
  }
}

function shapeOf(
  { type: number, coordinates, radius }: ShapeMessage,
  units: Units,
  what: string,
  limits: Limits,
): Shape {
  const type = member('shape', number);
  const length = coordinates.length / 2;
  ensureWithin(limits, 'shapePoints', length, `points in ${what}`);
  const enough = { rect: length === 2, circle: length === 1, polygon: length >= 3, cells: true };
  ensure(Number.isInteger(length) && enough[type], what);
  const points = Array.from({ length }, (_, at) =>
    pointIn(units, { x: coordinates[2 * at], y: coordinates[2 * at + 1] }, what),
  );
  if (type === 'rect') return { type, from: points[0], to: points[1] };
  if (type !== 'circle') return { type, points };
  return { type, center: points[0], radius: between(radius, Number.MIN_VALUE, FARTHEST_COORDINATE, what) };
}

function linkOf({ name, from, to, cost, oneWay, active, units: number }: LinkMessage): Link {
  const what = `link ${name}`;
  const units = member('units', number);
  const ends = [from, to].map((end) => pointIn(units, end, `an end of ${what}`, FARTHEST_ON_A_MAP));
  ensure(
    units !== 'cells' || ends.every(({ x, y }) => Number.isInteger(x) && Number.isInteger(y)),
    `a cell of ${what}`,
  );
  const price = between(cost, 0, FARTHEST_COORDINATE, `the cost of ${what}`);
  return { name, from: ends[0], to: ends[1], cost: price, oneWay, active, units };
}

function profileOf({ name, json }: MapMessage['profiles'][number]): Profile {
  try {
    const { units = 'cells', ...fields } = readBody(ProfileFieldsSchema, Buffer.from(json));
    return { name, ...fields, units };
  } catch {
    throw damaged(`profile "${name}" is not valid`);
  }
}

function pointIn(units: Units, given: Point | null | undefined, what: string, reach?: number): Point {
  const point = pointOf(given, what, reach);
  ensure(units !== 'geo' || isLonLat(point), what);
  return point;
}
