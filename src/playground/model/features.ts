import { computed } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { Point } from '../api/types.js';
import type { Geometry } from './geometry.js';
import { geometry, perMap, type Snapshot } from './open-map.js';
import { nameFrom } from './words.js';
import { type Change, expected, Objection, patch, save } from './writes.js';

export const FEATURE_LISTS = ['zones', 'links', 'places'] as const;
export type FeatureList = (typeof FEATURE_LISTS)[number];
export type Feature<List extends FeatureList = FeatureList> = Snapshot[List][number];

/** A line of a list on the page. */
export interface Row<List extends FeatureList = FeatureList> {
  readonly list: List;
  readonly feature: Feature<List>;
  readonly isRemoved: boolean;
}

/** In cells: taking a link costs what one step does. */
const LINK_COST = 1;

const BY_NAME = new Intl.Collator('en', { numeric: true });

const removals = perMap<readonly (Row & { readonly on: Geometry })[]>([]);

/** What this page removed keeps its row, so that the next one does not slide under a second click. */
export const rows = computed((): Row[] =>
  FEATURE_LISTS.flatMap((list) => {
    const removed = removals.value.filter((row) => row.list === list && row.on === geometry.value);
    const present = (expected.value?.[list] ?? []).map((feature) => ({ list, feature, isRemoved: false }));
    const byName = new Map([...removed, ...present].map((row) => [row.feature.name, row]));
    return [...byName.values()].sort((one, other) => BY_NAME.compare(one.feature.name, other.feature.name));
  }),
);

export function addDoor(from: Point, to: Point): void {
  const door = { shape: { type: 'rect', from, to }, blocked: true, active: true, units: 'cells' } as const;
  save(adding('add the door', 'zones', (number) => ({ name: `door.${number}`, ...door })));
}

export function addLink(from: Point, to: Point): void {
  const link = { from, to, cost: LINK_COST, oneWay: false, active: true, units: 'cells' } as const;
  const change = adding('add the link', 'links', (number) => ({ name: `link.${number}`, ...link }));
  save({ ...change, make: (latest) => ensureUseful(latest, from, to).then(() => change.make(latest)) });
}

export function addPlace(at: Point, label: string): void {
  const stem = nameFrom(label.toLowerCase()) ?? 'place';
  const numbered = (number: number): Feature => ({
    name: number > 1 ? `${stem}.${number}` : stem,
    at,
    label,
    units: 'cells',
  });
  save(adding('add the place', 'places', numbered));
}

export function switchFeature({ list, feature }: Row<'zones' | 'links'>, active: boolean): void {
  save(replacing(geometry.peek(), list, feature, { ...feature, active }));
}

export function removeFeature(row: Row): void {
  removals.value = [...removals.peek(), { ...row, isRemoved: true, on: geometry.peek() as Geometry }];
  save(replacing(geometry.peek(), row.list, row.feature, undefined));
}

export function restoreFeature({ list, feature }: Row): void {
  save(replacing(geometry.peek(), list, undefined, feature));
}

/** Takes the first number that is free when it is saved. */
function adding(verb: string, list: FeatureList, numbered: (number: number) => Feature): Change {
  const grid = geometry.peek();
  const onto = (map: Snapshot): Change => {
    // One that is just the same may be this very one, from a try whose answer was lost.
    const isFree = (feature: Feature): boolean => areAlike(named(map, list, feature.name) ?? feature, feature);
    let number = 1;
    while (!isFree(numbered(number))) number++;
    return replacing(grid, list, undefined, numbered(number));
  };
  return { verb, grid, preview: (map) => onto(map).preview?.(map) ?? map, make: (map) => onto(map).make(map) };
}

/** It holds only while the feature is as the user saw it. `undefined` is none. */
function replacing(grid: Geometry | undefined, list: FeatureList, before?: Feature, after?: Feature): Change {
  const { name } = (before ?? after) as Feature;
  return {
    verb: `${after ? (before ? 'switch' : 'restore') : 'remove'} ${name}`,
    grid,
    preview: (map) => ({ ...map, [list]: [...map[list].filter((other) => other.name !== name), after ?? []].flat() }),
    async make(latest) {
      const stored = named(latest, list, name);
      if (!areAlike(stored, before) && !areAlike(stored, after)) throw new Objection('Someone else has changed it.');
      await patch(latest.map, { [list]: { [name]: after ? asRequest(after) : null } });
      return replacing(grid, list, after, before);
    },
  };
}

async function ensureUseful({ map }: Snapshot, from: Point, to: Point): Promise<void> {
  if (Math.abs(from.x - to.x) + Math.abs(from.y - to.y) <= 1) {
    throw new Objection('It would save no step. Click two cells that are farther apart.');
  }
  const request = { params: { path: { id: map.id } }, body: { points: [from, to], units: 'cells' as const } };
  const { points } = await answerTo(service.POST('/v1/maps/{id}/locate', request));
  const isWall = (terrain: string | null) => map.terrains.some(({ name, cost }) => name === terrain && cost === null);
  if (points.some(({ terrain }) => isWall(terrain))) throw new Objection('One end is in a wall. Click open ground.');
}

function named(map: Snapshot, list: FeatureList, name: string): Feature | undefined {
  return map[list].find((feature) => feature.name === name);
}

function asRequest(feature: Feature): object {
  const { name: _, expiresAt, ...fields } = { expiresAt: undefined, ...feature };
  return { ...fields, expiresInMs: expiresAt && Math.max(Date.parse(expiresAt) - Date.now(), 0) };
}

/** Whatever the order of their fields, and those that writing them again alters. */
export function areAlike(one: Feature | undefined, other: Feature | undefined): boolean {
  const canonical = (field: string, value: unknown): unknown => {
    if (field === 'expiresAt' || field === 'imported') return undefined;
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).sort(([first], [second]) => (first < second ? -1 : 1)));
  };
  return JSON.stringify(one, canonical) === JSON.stringify(other, canonical);
}
