import { nearMiss } from '../base/near-miss.js';
import { invalid, type Refusal } from '../base/refusal.js';
import type { TerrainOverride, TravellerRequest } from '../contract/questions/traveller.js';
import type { Link, Zone } from '../grid/features.js';
import type { GridMap } from '../grid/grid-map.js';
import type { Profile } from '../movement/profile.js';

const MOST_NAMES_SHOWN = 8;
const MOST_LETTERS_SHOWN = 130;

/** Looking for a misspelt name compares each of its letters with each of every other name's. */
const MOST_SPELLING_WORK = 50_000;

/** The map's defaults with a request's overrides. `radius` is in cells. */
export function profileFor(map: GridMap, request: TravellerRequest, radius: number): Profile {
  return {
    moves: request.moves ?? map.moves,
    corners: request.corners ?? map.corners,
    radius,
    costs: terrainCosts(map, request.terrain ?? {}),
    zones: activeAmong(map.zones, request.zones ?? {}, 'zones'),
    links: activeAmong(map.links, request.links ?? {}, 'links'),
  };
}

export function ensureFitsGrid({ kind }: GridMap, { moves, corners, radius }: TravellerRequest): void {
  if (kind === 'square') {
    if (moves === 6) throw invalid('`moves` must be 4 or 8 on a square grid; 6 is for hex grids.');
    return;
  }
  if (moves !== undefined && moves !== 6) throw invalid('`moves` must be 6 on a hex grid. Leave it out.');
  if (corners !== undefined) throw invalid('`corners` rules diagonal moves, and a hex grid has none. Leave it out.');
  if (radius !== undefined) throw invalid('`radius` works on square grids only, and this is a hex grid. Leave it out.');
}

function terrainCosts({ terrains }: GridMap, overrides: Record<string, TerrainOverride>): number[] {
  const names = terrains.map(({ name }) => name);
  const costs = terrains.map(({ cost }) => cost ?? 0);
  for (const [name, { cost, blocked }] of Object.entries(overrides)) {
    const index = names.indexOf(name);
    if (index < 0) throw unknownName('terrain', name, names);
    if (blocked === true ? cost !== undefined : blocked === undefined && cost === undefined) {
      throw invalid(`\`terrain.${name}\` needs either a \`cost\` or \`"blocked": true\`.`);
    }
    costs[index] = blocked ? 0 : (cost ?? (costs[index] || 1));
  }
  return costs;
}

function activeAmong<Feature extends Zone | Link>(
  features: readonly Feature[],
  overrides: Record<string, boolean>,
  field: 'zones' | 'links',
): Feature[] {
  const switches = new Map(Object.entries(overrides));
  if (switches.size === 0) return features.filter(({ active }) => active);
  const known = new Set(features.flatMap(({ name }) => groupsOf(name)));
  for (const name of switches.keys()) if (!known.has(name)) throw unknownName(field, name, [...known]);
  return features.filter(({ name, active }) => {
    const closest = groupsOf(name).findLast((group) => switches.has(group));
    return closest === undefined ? active : switches.get(closest);
  });
}

/** `stairs.north.2` is in `stairs`, `stairs.north` and itself. */
function groupsOf(name: string): string[] {
  return [...Array.from(name.matchAll(/\./g), ({ index }) => name.slice(0, index)), name];
}

function unknownName(field: string, name: string, known: readonly string[]): Refusal {
  const likely = known.length * name.length ** 2 <= MOST_SPELLING_WORK ? nearMiss(name, known) : undefined;
  const shown = known.slice(0, MOST_NAMES_SHOWN).join(', ') + (known.length > MOST_NAMES_SHOWN ? ', …' : '');
  const cure = likely ? `Did you mean "${likely}"?` : `The map has ${shown || 'none'}.`;
  return invalid(
    `\`${field}\` names ${JSON.stringify(name.slice(0, MOST_LETTERS_SHOWN))}, which matches nothing. ${cure}`,
  );
}
