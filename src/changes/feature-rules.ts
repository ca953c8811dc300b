import { ensureWithin, type Limits } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { FeatureKind, FeatureRequests } from '../contract/features.js';
import type { Feature, Features, Link, Profile, Zone } from '../grid/features.js';
import { rulersOf } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';
import type { MapOutline } from '../grid/live-map.js';
import { ensureShapesWithin } from '../grid/shape.js';
import { ensureSuits } from '../questions/traveller-fields.js';

type Maker<Kind extends FeatureKind> = (
  name: string,
  request: FeatureRequests[Kind],
  map: MapOutline,
  limits: Limits,
) => Feature;

const MAKERS: { [Kind in FeatureKind]: Maker<Kind> } = { zone: zoneFrom, link: linkFrom, profile: profileFrom };

/** The feature that a request describes, with its defaults filled in. */
export function featureFrom<Kind extends FeatureKind>(kind: Kind, ...given: Parameters<Maker<Kind>>): Feature {
  return MAKERS[kind](...given);
}

/** A limit that was lowered under a map stops it from growing, and no more. */
export function ensureRoomFor(before: Features, after: Features, limits: Limits): void {
  const [had, has] = [before, after].map(({ zones, links }) => zones.length + links.length);
  if (has > had) ensureWithin(limits, 'features', has, 'zones and links');
  if (after.profiles.length > before.profiles.length)
    ensureWithin(limits, 'profiles', after.profiles.length, 'profiles');
}

function zoneFrom(
  name: string,
  { expiresInMs, ...request }: FeatureRequests['zone'],
  map: MapOutline,
  limits: Limits,
): Zone {
  const { shape, blocked, cost, direction, active = true, units = map.units } = request;
  ensureShapesWithin(limits, [shape]);
  if (blocked === undefined && cost === undefined && direction === undefined) {
    throw invalid('A zone needs at least one of "blocked", "cost" and "direction", such as "blocked":true for a door.');
  }
  if (direction?.x === 0 && direction.y === 0) {
    throw invalid('"direction" is (0,0), which points nowhere. Give the way that traffic may go, such as (1,0).');
  }
  const expiry = expiresInMs !== undefined && { expiresAt: new Date(Date.now() + expiresInMs).toISOString() };
  return { name, ...request, active, units, ...expiry };
}

function linkFrom(name: string, request: FeatureRequests['link'], map: MapOutline): Link {
  const { oneWay = false, active = true, units = map.units } = request;
  for (const end of ['from', 'to'] as const) {
    const { x, y } = request[end];
    if (units === 'cells' && !(Number.isInteger(x) && Number.isInteger(y))) {
      throw invalid(`"${end}" is (${x},${y}), but a cell has whole coordinates. Round it, or send "units":"world".`);
    }
    if (rulersOf(map)[units].cellOf(request[end]) === NO_CELL) {
      throw invalid(`"${end}" is (${x},${y}) in ${units} units, which is off the map. Check it, and "units".`);
    }
  }
  return { name, ...request, oneWay, active, units };
}

function profileFrom(name: string, request: FeatureRequests['profile'], map: MapOutline): Profile {
  ensureSuits(map, request);
  return { name, ...request, units: request.units ?? map.units };
}
