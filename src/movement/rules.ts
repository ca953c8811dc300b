import { hash } from 'node:crypto';
import type { Meter } from '../base/meter.js';
import { type Block, type Link, type Profile, rangesOfGroup, type Zone } from '../grid/features.js';
import { rulersOf, type Units } from '../grid/frame.js';
import type { Corners, Moves } from '../grid/grid-map.js';
import type { MapOutline } from '../grid/live-map.js';
import { equivalentRadius } from './erosion.js';
import type { Berth } from './keep-away.js';

const FEATURES_PER_UNIT = 32;
/** In cells. Rounding would hide a smaller one. */
const LEAST_RADIUS = 1e-6;

/** Those of a request or a profile. */
export type TravellerFields = Omit<Profile, 'name' | 'units'>;

/** How a traveller fills the cells round its position. Distances are in cells. */
export interface Body {
  readonly radius?: number;
  readonly size?: Block;
  readonly berth?: Berth;
}

/** Lines at any angle over ground of one cost. They keep their own radius, so the surface has none. */
export interface Lines {
  readonly radius: number;
  readonly cost: number;
}

/** How a kind of traveller differs from a map's own, in terms that hold for every revision. */
export interface Traits extends Body, Pick<Profile, 'corners' | 'terrain' | 'zones' | 'links'> {
  readonly moves?: Moves;
  readonly lines?: Lines;
  /**
   * Leaves out the zones that can only forbid: doors and one-way aisles. No route is dearer then, so what is
   * unreachable is unreachable anyway, and a cheapest route that no door bars is still cheapest.
   */
  readonly doorsOpen?: boolean;
}

/** What some traits come to on one revision. */
export interface Rules extends Body {
  readonly moves: Moves;
  readonly corners: Corners;
  readonly radius: number;
  readonly lines?: Lines;
  /** The cost of each code; 0 is blocked. */
  readonly costs: readonly number[];
  /** Those that are active for this traveller, as are the links. */
  readonly zones: readonly Zone[];
  readonly links: readonly Link[];
}

/** From the fields of a profile or a request. Travellers that move alike for a plain reason get the same traits. */
export function traitsOf(map: MapOutline, fields: TravellerFields, units: Units, meter: Meter): Traits {
  const { size, keepAway, terrain, zones, links } = fields;
  if (map.kind !== 'square') return { terrain, zones, links };
  const { lattice, scale } = rulersOf(map)[units];
  const radius = (fields.radius ?? 0) / scale;
  const berth =
    keepAway && keepAway.cost > 1 ? { distance: keepAway.distance / scale, cost: keepAway.cost, radius } : undefined;
  const isAny = fields.moves === 'any';
  const cost = isAny && !berth ? evenCostOf(map, rulesFor(map, { terrain, zones, links }, meter)) : undefined;
  if (cost !== undefined) return { lines: { radius: radius > LEAST_RADIUS ? radius : 0, cost }, terrain, zones, links };

  // Other lines are smoothed routes, which may neither pass between corners that touch nor cut into the radius.
  const cornersOfLines = radius > 0 ? 'avoid' : map.corners === 'squeeze' ? 'cut' : map.corners;
  const [moves, corners] = fields.moves === 'any' ? ([8, cornersOfLines] as const) : [fields.moves, fields.corners];
  const block = typeof size === 'number' ? { width: size, height: size } : size;
  return {
    moves: moves === map.moves || moves === 6 ? undefined : moves,
    corners: corners === map.corners ? undefined : corners,
    radius: equivalentRadius(radius, lattice) || undefined,
    size: block && block.width * block.height > 1 ? block : undefined,
    berth,
    terrain,
    zones,
    links,
  };
}

/** The one cost of all usable cells, if they have one and no zone points a way. */
function evenCostOf({ survey }: MapOutline, { costs, zones }: Rules): number | undefined {
  const found = new Set(costs.filter((cost, code) => cost > 0 && survey?.terrainCells[code - 1] !== 0));
  for (const { blocked, cost, direction } of zones) {
    if (direction && !blocked) return undefined;
    if (cost !== undefined && !blocked) found.add(cost);
  }
  const [cost = 1] = found;
  return found.size > 1 ? undefined : cost;
}

export function hasBody({ radius, size, berth }: Body): boolean {
  return Boolean(radius) || size !== undefined || berth !== undefined;
}

export function keyOfTraits(traits: Traits): string {
  const { moves, corners, radius, terrain, zones, links, doorsOpen } = traits;
  const names = (terrain ?? zones ?? links) ? JSON.stringify([terrain, zones, links]) : '';
  return `${moves ?? ''},${corners ?? ''},${radius ?? ''},${doorsOpen ? 'open' : ''},${names}${keyOfForm(traits)}`;
}

function keyOfForm({ size, berth, lines }: Traits | Rules): string {
  if (size) return ` size ${size.width} ${size.height}`;
  if (berth) return ` berth ${berth.distance} ${berth.cost} ${berth.radius}`;
  return lines ? ` lines ${lines.radius} ${lines.cost}` : '';
}

/** Names that match nothing are passed over. */
export function rulesFor(map: MapOutline, traits: Traits, meter: Meter): Rules {
  const { radius = 0, size, berth, lines, terrain = {} } = traits;
  // Lines join the same cells as moves along rows and columns do.
  const { moves = lines ? 4 : map.moves, corners = map.corners } = traits;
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
    size,
    berth,
    lines,
    costs: [0, ...costs],
    zones: traits.doorsOpen ? zones.filter((zone) => !isDoor(zone)) : zones,
    links: activeAmong(map.links, traits.links, meter),
  };
}

export function isDoor({ blocked, cost }: Zone): boolean {
  return blocked === true || cost === undefined;
}

/** Equal for surfaces that differ only in their patches and hops, so that one's index can be repaired for another. */
export function familyOf({ base }: MapOutline, rules: Rules): string {
  const { moves, corners, radius, costs } = rules;
  const name = `${moves} ${moves === 8 ? corners : ''} ${radius} ${costs.slice(0, base.highestCode + 1)}`;
  return hash('sha256', `${base.digest} ${name}${keyOfForm(rules)}`, 'base64url').slice(0, 22);
}

export function activeAmong<Switched extends Pick<Zone, 'name' | 'active'>>(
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
    for (const [first, end] of rangesOfGroup(features, group)) states.fill(switches[group], first, end);
  }
  return features.filter((_, at) => states[at]);
}
