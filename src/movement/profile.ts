import { hash } from 'node:crypto';
import type { Link, Zone } from '../grid/features.js';
import type { Corners, GridMap, Moves } from '../grid/grid-map.js';

/** All that decides how a kind of traveller may move over a map's cells. An index serves one profile. */
export interface Profile {
  readonly moves: Moves;
  readonly corners: Corners;
  /** In cells. */
  readonly radius: number;
  /** The cost of each terrain, in the map's order; 0 is blocked. */
  readonly costs: readonly number[];
  /** Those that are active for this traveller, as are the links. */
  readonly zones: readonly Zone[];
  readonly links: readonly Link[];
}

/** The traveller of a request that overrides nothing. */
export function defaultProfile(map: Omit<GridMap, 'codes'>): Profile {
  return {
    moves: map.moves,
    corners: map.corners,
    radius: 0,
    costs: map.terrains.map(({ cost }) => cost ?? 0),
    zones: map.zones.filter(({ active }) => active),
    links: map.links.filter(({ active }) => active),
  };
}

/**
 * The profile without the zones that can only forbid: doors and one-way aisles. No route is dearer in it, so what is
 * unreachable there is unreachable, and a cheapest route there that is still open is still cheapest.
 */
export function withDoorsOpen(profile: Profile): Profile {
  const zones = profile.zones.filter(({ blocked, cost }) => !blocked && cost !== undefined);
  return zones.length === profile.zones.length ? profile : { ...profile, zones };
}

/** The profile whose index is built after every change and stored. Toggling a door leaves it as it is. */
export function baseProfile(map: Omit<GridMap, 'codes'>): Profile {
  return withDoorsOpen(defaultProfile(map));
}

/** Equal for profiles that move alike over the same cells, in any process. */
export function keyOf(profile: Profile): string {
  let key = keys.get(profile);
  if (key === undefined) {
    const { moves, corners, radius, costs, zones, links } = profile;
    const features = [zones, links].map((list) => list.map(digestOf).join(''));
    key = hash('sha256', [moves, moves === 8 ? corners : '', radius, costs, ...features].join(' '), 'base64url');
    keys.set(profile, key);
  }
  return key;
}

const keys = new WeakMap<Profile, string>();
const digests = new WeakMap<Zone | Link, string>();

function digestOf(feature: Zone | Link): string {
  let digest = digests.get(feature);
  if (digest === undefined) {
    digest = hash('sha256', JSON.stringify({ ...feature, active: true }, withSortedKeys), 'base64url');
    digests.set(feature, digest);
  }
  return digest;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
