// A request's names and shapes are about the whole site. Each map is given those that are about it.

import { hash } from 'node:crypto';
import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import type { TravellerRequest } from '../contract/questions/traveller.js';
import type { SiteTravellerRequest } from '../contract/site-questions.js';
import { groupsOf, hasGroup, namesOf } from '../grid/features.js';
import type { MapOutline } from '../grid/live-map.js';
import { unknownName } from '../questions/unknown-names.js';
import type { Building } from './site.js';

/** All of a request that the costs between stops depend on. */
export type WalkerFields = SiteTravellerRequest & { readonly turnCost?: number };

const UNITS_A_NAME = 3;
/** Of the names that may have been meant, so many are enough for a refusal. */
const MOST_NAMES_GATHERED = 10_000;
/** The cache does not count its keys, so a longer part of one is hashed. */
const LONGEST_KEY = 256;

/** The fields of a request that hold names of a map's terrains and features. */
const NAMING_FIELDS = ['terrain', 'zones', 'links'] as const;
type NamingField = (typeof NAMING_FIELDS)[number];

function isOn(map: MapOutline, field: NamingField, name: string): boolean {
  return field === 'terrain' ? map.terrains.some((terrain) => terrain.name === name) : hasGroup(map[field], name);
}

/** The request as one map takes it. */
export function fieldsOn(map: MapOutline, request: SiteTravellerRequest, meter: Meter): TravellerRequest {
  const { profile, units, moves, corners, radius, size, keepAway, snap } = request;
  const own = <Value>(field: NamingField, byName: Record<string, Value> | undefined) => {
    if (byName === undefined) return undefined;
    const all = Object.entries(byName);
    meter.spend(UNITS_A_NAME * all.length);
    const entries = all.filter(([name]) => isOn(map, field, name));
    // Even with no names, it takes the place of a profile's.
    return entries.length > 0 || profile !== undefined ? Object.fromEntries(entries) : undefined;
  };
  const [terrain, zones, links] = [
    own('terrain', request.terrain),
    own('zones', request.zones),
    own('links', request.links),
  ];
  if (request.avoid) meter.spend(request.avoid.length / CELLS_PER_UNIT);
  const avoid = request.avoid?.filter((shape) => shape.map === map.id);
  return { profile, units, moves, corners, radius, size, keepAway, snap, terrain, zones, links, avoid };
}

export function seeThroughOn(map: MapOutline, names: readonly string[], { maps }: Building, meter: Meter): string[] {
  const isKnownTo = (floor: MapOutline, name: string): boolean => {
    meter.spend(UNITS_A_NAME);
    return isOn(floor, 'terrain', name) || isOn(floor, 'zones', name);
  };
  // One that no map has is left for this map to refuse.
  return names.filter((name) => isKnownTo(map, name) || !maps.some((floor) => isKnownTo(floor, name)));
}

export function ensureNamesMatch({ site, maps }: Building, request: SiteTravellerRequest, meter: Meter): void {
  for (const field of NAMING_FIELDS) {
    for (const name of Object.keys(request[field] ?? {})) {
      const owner = maps.findIndex((map) => isOn(map, field, name));
      meter.spend(UNITS_A_NAME * (owner < 0 ? maps.length : owner + 1));
      if (owner < 0) throw unknownName(field, name, namesOn(maps, field, meter), 'site');
    }
  }
  for (const name of Object.keys(request.connectors ?? {})) {
    meter.spend(UNITS_A_NAME);
    if (hasGroup(site.connectors, name)) continue;
    meter.spend(UNITS_A_NAME * site.connectors.length);
    throw unknownName('connectors', name, [...new Set(namesOf(site.connectors).flatMap(groupsOf))], 'site');
  }
}

/** What a field could name on the maps. */
function namesOn(maps: readonly MapOutline[], field: NamingField, meter: Meter): string[] {
  const known = new Set<string>();
  for (const map of maps) {
    if (known.size >= MOST_NAMES_GATHERED) break;
    const names = namesOf(field === 'terrain' ? map.terrains : map[field]);
    meter.spend(UNITS_A_NAME * names.length);
    for (const name of field === 'terrain' ? names : names.flatMap(groupsOf)) known.add(name);
  }
  return [...known];
}

/** Equal for travellers whose walks cost the same, `avoid` apart. */
export function keyOfWalker(fields: Omit<WalkerFields, 'avoid'>): string {
  const { profile, units, moves, corners, radius, size, keepAway, terrain, zones, links, turnCost, connectors } =
    fields;
  const rarer = size ?? keepAway ?? terrain ?? zones ?? links ?? connectors;
  const json = rarer ? JSON.stringify([size, keepAway, terrain, zones, links, connectors]) : '';
  const rest = json.length > LONGEST_KEY ? hash('sha256', json, 'base64url') : json;
  return `${profile ?? ''},${units ?? ''},${moves ?? ''},${corners ?? ''},${radius ?? ''},${turnCost ?? ''},${rest}`;
}
