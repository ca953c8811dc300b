import { hash } from 'node:crypto';
import type { Meter } from '../base/meter.js';
import { type Link, type Profile, placesOfGroup, type Zone } from '../grid/features.js';
import { rulersOf, type Units } from '../grid/frame.js';
import type { Corners, Moves } from '../grid/grid-map.js';
import type { MapOutline } from '../grid/live-map.js';
import { equivalentRadius } from './erosion.js';

const FEATURES_PER_UNIT = 32;

/** How a kind of traveller differs from a map's own, in terms that hold for every revision. `radius` is in cells. */
export interface Traits extends Pick<Profile, 'moves' | 'corners' | 'radius' | 'terrain' | 'zones' | 'links'> {
  /**
   * Leaves out the zones that can only forbid: doors and one-way aisles. No route is dearer then, so what is
   * unreachable is unreachable anyway, and a cheapest route that no door bars is still cheapest.
   */
  readonly doorsOpen?: boolean;
}

/** What some traits come to on one revision. */
export interface Rules {
  readonly moves: Moves;
  readonly corners: Corners;
  readonly radius: number;
  /** The cost of each code; 0 is blocked. */
  readonly costs: readonly number[];
  /** Those that are active for this traveller, as are the links. */
  readonly zones: readonly Zone[];
  readonly links: readonly Link[];
}

/** From the fields of a profile or a request. Travellers that move alike for a plain reason get the same traits. */
export function traitsOf(map: MapOutline, fields: Omit<Profile, 'name' | 'units'>, units: Units): Traits {
  const { moves, corners, radius = 0, terrain, zones, links } = fields;
  const { lattice, scale } = rulersOf(map)[units];
  const isHex = map.kind !== 'square';
  return {
    moves: isHex || moves === map.moves || moves === 6 ? undefined : moves,
    corners: isHex || corners === map.corners ? undefined : corners,
    radius: isHex ? undefined : equivalentRadius(radius / scale, lattice) || undefined,
    terrain,
    zones,
    links,
  };
}

export function keyOfTraits({ moves, corners, radius, terrain, zones, links, doorsOpen }: Traits): string {
  const names = (terrain ?? zones ?? links) ? JSON.stringify([terrain, zones, links]) : '';
  return `${moves ?? ''},${corners ?? ''},${radius ?? ''},${doorsOpen ? 'open' : ''},${names}`;
}

/** Names that match nothing are passed over. */
export function rulesFor(map: MapOutline, traits: Traits, meter: Meter): Rules {
  const { moves = map.moves, corners = map.corners, radius = 0, terrain = {} } = traits;
  meter.spend((map.zones.length + map.links.length) / FEATURES_PER_UNIT);
  const costs = map.terrains.map(({ name, cost }) => {
    if (!Object.hasOwn(terrain, name)) return cost ?? 0;
    return terrain[name].blocked ? 0 : (terrain[name].cost ?? cost ?? 1);
  });
  const zones = activeAmong(map.zones, traits.zones, meter);
  return {
    moves,
    corners,
    radius,
    costs: [0, ...costs],
    zones: traits.doorsOpen ? zones.filter((zone) => !isDoor(zone)) : zones,
    links: activeAmong(map.links, traits.links, meter),
  };
}

export function isDoor({ blocked, cost }: Zone): boolean {
  return blocked === true || cost === undefined;
}

/** Equal for surfaces that differ only in their patches and hops, so that one's index can be repaired for another. */
export function familyOf({ base }: MapOutline, { moves, corners, radius, costs }: Rules): string {
  const rules = `${moves} ${moves === 8 ? corners : ''} ${radius} ${costs.slice(0, base.highestCode + 1)}`;
  return hash('sha256', `${base.digest} ${rules}`, 'base64url').slice(0, 22);
}

function activeAmong<Switched extends Zone | Link>(
  features: readonly Switched[],
  switches: Traits['zones'],
  meter: Meter,
): readonly Switched[] {
  if (switches === undefined)
    return features.every(({ active }) => active) ? features : features.filter(({ active }) => active);
  const states = features.map(({ active }) => active);
  // A name sorts after the groups that it is in, and so overrules them.
  for (const group of Object.keys(switches).sort()) {
    meter.spend(4);
    for (const [first, end] of placesOfGroup(features, group)) states.fill(switches[group], first, end);
  }
  return features.filter((_, at) => states[at]);
}
