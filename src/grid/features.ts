import { firstWhere } from '../base/bisect.js';
import type { Units } from './frame.js';
import type { Corners, Moves } from './grid-map.js';
import type { Point } from './point.js';
import type { Shape } from './shape.js';

/** A door, a slow area or a one-way aisle. It has at least one of `blocked`, `cost` and `direction`. */
export interface Zone {
  readonly name: string;
  readonly shape: Shape;
  readonly blocked?: boolean;
  readonly cost?: number;
  readonly direction?: Point;
  /** ISO 8601. */
  readonly expiresAt?: string;
  readonly active: boolean;
  readonly units: Units;
}

/** Stairs, a lift or a portal. `cost` is the whole price of taking it, in `units`. */
export interface Link {
  readonly name: string;
  readonly from: Point;
  readonly to: Point;
  readonly cost: number;
  readonly oneWay: boolean;
  readonly active: boolean;
  readonly units: Units;
}

/** A named point or area. It has at least one of `at` and `shape`. */
export interface Place {
  readonly name: string;
  readonly at?: Point;
  readonly shape?: Shape;
  /** In radians. */
  readonly yaw?: number;
  readonly label?: string;
  readonly data?: unknown;
  readonly units: Units;
  /** It came with the map's file, and the next upload replaces it. */
  readonly imported?: true;
}

/** In characters. */
export const LONGEST_LABEL = 256;
/** As JSON. */
export const MOST_DATA_BYTES = 4096;

/** In cells. */
export interface Block {
  readonly width: number;
  readonly height: number;
}

/** Cells within `distance` of where the traveller would touch a wall cost up to `cost` times as much. */
export interface KeepAway {
  readonly distance: number;
  readonly cost: number;
}

/** A kind of traveller: fields that a question would otherwise give itself. Its distances are in `units`. */
export interface Profile {
  readonly name: string;
  readonly units: Units;
  readonly moves?: Moves | 'any';
  readonly corners?: Corners;
  readonly radius?: number;
  readonly size?: number | Block;
  readonly keepAway?: KeepAway;
  readonly snap?: number;
  readonly terrain?: Readonly<Record<string, { readonly cost?: number; readonly blocked?: boolean }>>;
  readonly zones?: Readonly<Record<string, boolean>>;
  readonly links?: Readonly<Record<string, boolean>>;
}

/** What a map holds by name. Each list is in the order of its names, and what a change leaves alone stays one object. */
export interface Features {
  readonly zones: readonly Zone[];
  readonly links: readonly Link[];
  readonly places: readonly Place[];
  readonly profiles: readonly Profile[];
}

export const NO_FEATURES: Features = { zones: [], links: [], places: [], profiles: [] };

export type FeatureList = keyof Features;
export type Feature = Features[FeatureList][number];

export const FEATURE_LISTS = Object.keys(NO_FEATURES) as FeatureList[];

export function writtenByCallers(places: readonly Place[]): Place[] {
  return places.filter(({ imported }) => !imported);
}

/** The places after a new upload: those that callers wrote, and the upload's own under the other names. */
export function withImported(before: readonly Place[], imported: readonly Place[]): Place[] {
  const kept = writtenByCallers(before);
  return [...kept, ...imported.filter(({ name }) => named(kept, name) === undefined)].sort(byName);
}

interface Named {
  readonly name: string;
}

export function byName(one: Named, other: Named): number {
  return one.name < other.name ? -1 : 1;
}

/** Where the feature of this name is in a list, or would be. */
export function indexOfName(list: readonly Named[], name: string): number {
  return firstWhere(list, (feature) => feature.name >= name);
}

export function named<Kind extends Named>(list: readonly Kind[], name: string): Kind | undefined {
  const feature = list.at(indexOfName(list, name));
  return feature?.name === name ? feature : undefined;
}

/** Where a group's features are in a list, from first to end: `stairs` is itself and all that start with `stairs.`. */
export function rangesOfGroup(list: readonly Named[], group: string): [number, number][] {
  const own = indexOfName(list, group);
  return [
    [own, own + Number(list.at(own)?.name === group)],
    // The slash is the character after the dot.
    [indexOfName(list, `${group}.`), indexOfName(list, `${group}/`)],
  ];
}

/** The names of a group's features, in order. */
export function groupOf(list: readonly Named[], group: string): string[] {
  return rangesOfGroup(list, group).flatMap(([first, end]) => namesOf(list.slice(first, end)));
}

export function hasGroup(list: readonly Named[], group: string): boolean {
  return rangesOfGroup(list, group).some(([first, end]) => first < end);
}

/** `stairs.north.2` is in `stairs`, `stairs.north` and itself. */
export function groupsOf(name: string): string[] {
  return [...Array.from(name.matchAll(/\./g), ({ index }) => name.slice(0, index)), name];
}

export function namesOf(list: readonly Named[]): string[] {
  return list.map(({ name }) => name);
}

/** The features that only the first of two lists holds, and those that only the second does. */
export function goneAndNew<Kind extends Named>(before: readonly Kind[], after: readonly Kind[]): [Kind[], Kind[]] {
  const [gone, fresh]: Kind[][] = [[], []];
  if (before === after) return [gone, fresh];
  let at = 0;
  for (const feature of after) {
    while (at < before.length && before[at] !== feature && before[at].name <= feature.name) gone.push(before[at++]);
    if (before[at] === feature) at++;
    else fresh.push(feature);
  }
  return [gone.concat(before.slice(at)), fresh];
}
