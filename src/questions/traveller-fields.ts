import { invalid, type Refusal } from '../base/refusal.js';
import type { TravellerRequest } from '../contract/questions/traveller.js';
import { groupsOf, hasGroup, named, namesOf } from '../grid/features.js';
import { rulersOf, type Units } from '../grid/frame.js';
import type { MapOutline } from '../grid/live-map.js';
import type { TravellerFields } from '../movement/rules.js';
import { unknownName } from './unknown-names.js';

/** A request's own fields, and its profile's where it gives none. Distances are in the request's `units`. */
export function withProfile(map: MapOutline, request: TravellerRequest, units: Units): TravellerFields {
  if (request.profile === undefined) return request;
  const profile = named(map.profiles, request.profile);
  if (profile === undefined) throw unknownName('profile', request.profile, namesOf(map.profiles));
  const rulers = rulersOf(map);
  const converted = (distance?: number): number | undefined =>
    distance && units !== profile.units ? (distance / rulers[profile.units].scale) * rulers[units].scale : distance;
  const {
    moves = profile.moves,
    corners = moves === 'any' ? undefined : profile.corners,
    size = profile.size,
  } = request;
  const { radius = converted(profile.radius), snap = converted(profile.snap) } = request;
  const {
    keepAway = profile.keepAway && { ...profile.keepAway, distance: converted(profile.keepAway.distance) as number },
  } = request;
  const { terrain = profile.terrain, zones = profile.zones, links = profile.links } = request;
  const fields = { moves, corners, radius, size, keepAway, snap, terrain, zones, links };
  ensureAgree(fields);
  return fields;
}

/** Refuses the fields of a request or a profile that this map has no meaning for. */
export function ensureSuits(map: MapOutline, fields: TravellerFields): void {
  ensureFitsGrid(map, fields);
  ensureAgree(fields);
  if (fields.terrain !== undefined) ensureTerrains(map, fields.terrain);
  if (fields.zones !== undefined) ensureGroups(map.zones, fields.zones, 'zones');
  if (fields.links !== undefined) ensureGroups(map.links, fields.links, 'links');
}

function ensureFitsGrid({ kind }: MapOutline, fields: TravellerFields): void {
  const { moves, corners } = fields;
  if (kind === 'square') {
    if (moves === 6) throw invalid('`moves` must be 4 or 8, or "any", on a square grid; 6 is for hex grids.');
    return;
  }
  if (moves !== undefined && moves !== 6) throw invalid('`moves` must be 6 on a hex grid. Leave it out.');
  if (corners !== undefined) throw invalid('`corners` rules diagonal moves, and a hex grid has none. Leave it out.');
  const field = (['radius', 'size', 'keepAway'] as const).find((name) => fields[name] !== undefined);
  if (field) throw invalid(`\`${field}\` works on square grids only, and this is a hex grid. Leave it out.`);
}

function ensureAgree({ moves, corners, radius, size, keepAway }: TravellerFields): void {
  if (moves === 'any' && corners !== undefined) throw notAtAnyAngle('`corners`');
  if (size === undefined) return;
  if (moves === 'any')
    throw invalid('`size` is a block of cells, which moves from cell to cell. With `"moves":"any"`, use `radius`.');
  if (radius !== undefined || keepAway !== undefined)
    throw invalid(
      `\`size\` does not go with \`${keepAway ? 'keepAway' : 'radius'}\`, which is for a disc. Give one of them.`,
    );
}

export function notAtAnyAngle(what: string): Refusal {
  return invalid(
    `${what} is about moves from cell to cell, and does not go with \`"moves":"any"\`. Leave it out, or send \`"moves":8\`, which also overrules a profile.`,
  );
}

function ensureTerrains({ terrains }: MapOutline, overrides: NonNullable<TravellerFields['terrain']>): void {
  const names = namesOf(terrains);
  for (const [name, { cost, blocked }] of Object.entries(overrides)) {
    if (!names.includes(name)) throw unknownName('terrain', name, names);
    if (blocked === true ? cost !== undefined : blocked === undefined && cost === undefined) {
      throw invalid(`\`terrain.${name}\` needs either a \`cost\` or \`"blocked": true\`.`);
    }
  }
}

function ensureGroups(features: readonly { readonly name: string }[], switches: object, field: string): void {
  const unknown = Object.keys(switches).find((name) => !hasGroup(features, name));
  if (unknown !== undefined) throw unknownName(field, unknown, [...new Set(namesOf(features).flatMap(groupsOf))]);
}
