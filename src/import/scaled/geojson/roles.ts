import { invalid } from '../../../base/refusal.js';
import { quote } from '../../../contract/quote.js';
import type { Warning } from '../../../grid/grid-map.js';
import { plain } from '../../names.js';
import type { UploadOptions } from '../../options.js';
import { suggest } from '../../suggestions.js';
import { quoteAll } from '../../wording.js';
import type { Feature } from './features.js';

/** The options that mark features. */
const ROLES = ['property', 'rooms', 'doors'] as const;
type Role = (typeof ROLES)[number];

/** With fewer, a file has only the building's entrances. */
const LEAST_DOORS_A_ROOM = 0.5;

const UNTRUE = /^(false|no|0|)$/;

/** The properties that say what kind of thing a feature is, in OpenStreetMap, IMDF and files made by hand. */
const KIND = /^(indoor|buildingpart|barrier|type|kind|class|category|layer|role|(feature|element|object)_?type)$/;

/** What suggests each role: a property by its name, or else a kind. */
const SIGNS: Record<Role, { name: RegExp; kind: RegExp; words: string }> = {
  property: {
    name: /^(wall|obstacle|blocked|solid)$/,
    kind: /^(wall|column|pillar|obstacle|window|structure|opentobelow|void|fixture|furniture)s?$/,
    words: 'Walls and columns block',
  },
  rooms: {
    name: /^room$/,
    kind: /^(room|unit|office|classroom|restroom|shop|store|hall|verticalpassage|elevator)s?$/,
    words: 'Rooms have walls',
  },
  doors: {
    name: /^(door|entrance|highway|footway|conveying)$/,
    kind: /^(door|doorway|entrance|opening|path|pathway|route|walkway|corridor|connection)s?$/,
    words: 'Doors and paths are open',
  },
};

/** Which features an option marks: those on which a `NAME` is true, or which have a `NAME:VALUE`. */
export function markedBy(role: Role, options: UploadOptions, features: readonly Feature[]): Set<Feature> {
  const asked = options[role];
  if (asked === undefined) return new Set();
  const marked = new Set(features.filter(markerOf(asked)));
  if (marked.size > 0) return marked;
  const names = quoteAll(features.flatMap(({ tags }) => [...tags.keys()]));
  throw invalid(
    `Option ${role} is ${quote(asked)}, which marks no feature. Give NAME or NAME:VALUE; the properties are ${names}.`,
  ).suggesting(suggest(`Without ${role}`, { [role]: termsFor(role, features).join(',') || null }));
}

function markerOf(list: string): (feature: Feature) => boolean {
  const terms = new Set(list.split(',').map((term) => term.split(':').map(plain).join(':')));
  return ({ tags }) =>
    [...tags].some(
      ([name, value]) => terms.has(`${name}:${plain(value)}`) || (terms.has(name) && !UNTRUE.test(plain(value))),
    );
}

/** Indoor maps often leave walls to be understood: rooms have them, but for their doors, and some lines are paths. */
export function doubtOfRoles(features: readonly Feature[], options: UploadOptions): Warning | undefined {
  const terms = new Map(ROLES.map((role) => [role, options[role] === undefined ? termsFor(role, features) : []]));
  const countOf = (role: Role): number =>
    features.filter(markerOf(options[role] ?? terms.get(role)?.join(',') ?? '')).length;
  const has = (role: Role): boolean => (terms.get(role) as string[]).length > 0;
  // Rooms without doors would be sealed, and doors matter only where something would block them.
  if (countOf('doors') < LEAST_DOORS_A_ROOM * countOf('rooms')) terms.set('rooms', []);
  const isWalled = has('rooms') || has('property') || (options.rooms ?? options.property) !== undefined;
  if (!isWalled && features.every(({ lines }) => lines.length === 0)) terms.set('doors', []);
  const roles = ROLES.filter(has);
  if (roles.length === 0) return undefined;
  const changes = Object.fromEntries(roles.map((role) => [role, terms.get(role)?.join(',')]));
  return {
    code: 'AMBIGUOUS_FEATURES',
    message: `Lines were read as walls and polygons as floor, though some features have ${quoteAll([...terms.values()].flat())}.`,
    suggestions: [suggest(roles.map((role) => SIGNS[role].words).join('. '), changes)],
  };
}

/** The terms of an option that would mark what looks as if it had that role. */
function termsFor(role: Role, features: readonly Feature[]): string[] {
  const signs = SIGNS[role];
  const terms = new Set<string>();
  for (const { tags, areas } of features) {
    // Only a polygon can be a room or be made to block. As a door, it would open all the walls that it covers.
    const isDoorway = role === 'doors' && [...tags].some(([name, value]) => KIND.test(name) && /^door/i.test(value));
    if (areas.length > 0 === (role === 'doors') && !isDoorway) continue;
    for (const [name, written] of tags) {
      const value = plain(written);
      if (KIND.test(name) && signs.kind.test(value)) terms.add(`${name}:${value}`);
      // In OpenStreetMap, door=no is a doorway with no door in it.
      else if (name === 'door' && value === 'no' && role === 'doors') terms.add('door:no');
      else if (signs.name.test(name) && !UNTRUE.test(value)) terms.add(name);
    }
  }
  return [...terms].sort();
}
