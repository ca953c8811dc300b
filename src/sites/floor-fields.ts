// A request's names and shapes are about the whole site. Each map is given those that are about it.

import type { TravellerRequest } from '../contract/questions/traveller.js';
import type { SiteTravellerRequest } from '../contract/site-questions.js';
import { groupsOf, rangesOfGroup } from '../grid/features.js';
import type { MapOutline } from '../grid/live-map.js';
import { unknownName } from '../questions/unknown-names.js';
import type { Building } from './site.js';

/** All of a request that the costs between stops depend on. */
export type WalkerFields = SiteTravellerRequest & { readonly turnCost?: number };

type Named = readonly { readonly name: string }[];

const hasGroup = (list: Named, name: string): boolean => rangesOfGroup(list, name).some(([first, end]) => first < end);
const namesOf = (list: Named): string[] => list.map(({ name }) => name);
const groupsIn = (list: Named): string[] => namesOf(list).flatMap(groupsOf);

/** For each field that holds names: whether a map has one, and all that it has. */
const NAMES = {
  terrain: {
    isOn: ({ terrains }: MapOutline, name: string) => namesOf(terrains).includes(name),
    allOn: ({ terrains }: MapOutline) => namesOf(terrains),
  },
  zones: {
    isOn: ({ zones }: MapOutline, name: string) => hasGroup(zones, name),
    allOn: ({ zones }: MapOutline) => groupsIn(zones),
  },
  links: {
    isOn: ({ links }: MapOutline, name: string) => hasGroup(links, name),
    allOn: ({ links }: MapOutline) => groupsIn(links),
  },
};

export function fieldsOn(map: MapOutline, request: SiteTravellerRequest): TravellerRequest {
  const { profile, units, moves, corners, radius, size, keepAway, snap } = request;
  const own = <Value>(field: keyof typeof NAMES, byName: Record<string, Value> | undefined) => {
    const entries = byName && Object.entries(byName).filter(([name]) => NAMES[field].isOn(map, name));
    // Even with no names, it takes the place of a profile's.
    return entries && (entries.length > 0 || profile !== undefined) ? Object.fromEntries(entries) : undefined;
  };
  const [terrain, zones, links] = [
    own('terrain', request.terrain),
    own('zones', request.zones),
    own('links', request.links),
  ];
  const avoid = request.avoid?.filter((shape) => shape.map === map.id);
  return { profile, units, moves, corners, radius, size, keepAway, snap, terrain, zones, links, avoid };
}

export function seeThroughOn(map: MapOutline, names: readonly string[], { maps }: Building): string[] {
  const isOn = (floor: MapOutline, name: string): boolean =>
    NAMES.terrain.isOn(floor, name) || NAMES.zones.isOn(floor, name);
  // One that no map has is left for this map to refuse.
  return names.filter((name) => isOn(map, name) || !maps.some((floor) => isOn(floor, name)));
}

export function ensureNamesMatch({ site, maps }: Building, request: SiteTravellerRequest): void {
  for (const field of Object.keys(NAMES) as (keyof typeof NAMES)[]) {
    const { isOn, allOn } = NAMES[field];
    const unknown = Object.keys(request[field] ?? {}).find((name) => !maps.some((map) => isOn(map, name)));
    if (unknown !== undefined) throw unknownName(field, unknown, [...new Set(maps.flatMap(allOn))], 'site');
  }
  const unknown = Object.keys(request.connectors ?? {}).find((name) => !hasGroup(site.connectors, name));
  if (unknown !== undefined) throw unknownName('connectors', unknown, [...new Set(groupsIn(site.connectors))], 'site');
}

/** Equal for travellers whose walks cost the same, `avoid` apart. */
export function keyOfWalker(fields: Omit<WalkerFields, 'avoid'>): string {
  const { profile, units, moves, corners, radius, size, keepAway, terrain, zones, links, turnCost, connectors } =
    fields;
  const rarer = size ?? keepAway ?? terrain ?? zones ?? links ?? connectors;
  const rest = rarer ? JSON.stringify([size, keepAway, terrain, zones, links, connectors]) : '';
  return `${profile ?? ''},${units ?? ''},${moves ?? ''},${corners ?? ''},${radius ?? ''},${turnCost ?? ''},${rest}`;
}
