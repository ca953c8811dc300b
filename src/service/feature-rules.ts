import type { Limits } from '../base/limits.js';
import { invalid, Refusal } from '../base/refusal.js';
import type { FeatureKind, LinkRequest, ZoneRequest } from '../contract/features.js';
import type { Link, Zone } from '../grid/features.js';
import { Ruler } from '../grid/frame.js';
import { Lattice, NO_CELL } from '../grid/lattice.js';
import { ensureShapesWithin } from '../grid/shape.js';
import type { Outline, Summary } from './outline.js';

export type Feature = Zone | Link;

/** Which zone or link of which map. */
export interface FeatureAddress {
  readonly id: string;
  readonly kind: FeatureKind;
  readonly name: string;
}

export function featuresOf(outline: Outline, kind: FeatureKind): readonly Feature[] {
  return outline[`${kind}s`];
}

export function findFeature(outline: Outline, { kind, name }: FeatureAddress): Feature | undefined {
  return featuresOf(outline, kind).find((feature) => feature.name === name);
}

export function requireFeature(outline: Outline, address: FeatureAddress): Feature {
  const feature = findFeature(outline, address);
  if (feature) return feature;
  const { id, kind, name } = address;
  throw new Refusal('NOT_FOUND', `Map "${id}" has no ${kind} "${name}". See GET /v1/maps/${id}/${kind}s.`);
}

/** The zone or link that a request describes, with its defaults filled in. */
export function featureFrom(
  name: string,
  request: ZoneRequest | LinkRequest,
  grid: Summary['grid'],
  limits: Limits,
): Feature {
  const common = { active: request.active ?? true, units: request.units ?? grid.units };
  if ('shape' in request) return checkedZone({ name, ...request, ...common }, limits);
  return checkedLink({ name, ...request, oneWay: request.oneWay ?? false, ...common }, grid);
}

function checkedZone(zone: Zone, limits: Limits): Zone {
  const { shape, blocked, cost, direction } = zone;
  ensureShapesWithin(limits, [shape]);
  if (blocked === undefined && cost === undefined && direction === undefined) {
    throw invalid('A zone needs at least one of "blocked", "cost" and "direction", such as "blocked":true for a door.');
  }
  if (direction?.x === 0 && direction.y === 0) {
    throw invalid('"direction" is (0,0), which points nowhere. Give the way that traffic may go, such as (1,0).');
  }
  return zone;
}

function checkedLink(link: Link, grid: Summary['grid']): Link {
  const ruler = new Ruler(new Lattice(grid), grid.frame, link.units);
  for (const end of ['from', 'to'] as const) {
    const { x, y } = link[end];
    if (link.units === 'cells' && !(Number.isInteger(x) && Number.isInteger(y))) {
      throw invalid(`"${end}" is (${x},${y}), but a cell has whole coordinates. Round it, or send "units":"world".`);
    }
    if (ruler.cellOf(link[end]) === NO_CELL) {
      throw invalid(`"${end}" is (${x},${y}) in ${link.units} units, which is off the map. Check it, and "units".`);
    }
  }
  return link;
}
