import { Refusal } from '../base/refusal.js';
import type { Link, Zone } from '../grid/features.js';
import type { GridMap } from '../grid/grid-map.js';
import { indexKey } from '../indexes/index-key.js';
import { baseProfile } from '../movement/profile.js';
import type { Survey } from '../movement/survey.js';
import type { MapHead, StoredFeature, StoredMap } from '../store/store.js';
import type { Baking } from '../workers/map-tasks.js';

/** What the store keeps beside a grid, as JSON. Stored data must open for ever: a new field must be optional. */
export interface Summary {
  readonly grid: Omit<GridMap, 'codes' | 'zones' | 'links'>;
  readonly survey: Survey;
  readonly editsDigest: string | null;
  /** The names of the uploaded files, and the options that they were read with as a query string. */
  readonly upload: { readonly files: readonly string[]; readonly options: string };
}

export interface Features {
  readonly zones: readonly Zone[];
  readonly links: readonly Link[];
}

/** All of one revision but its cells. Most reads and writes need no more, and so cost nothing by the map's size. */
export interface Outline extends Features {
  readonly head: MapHead;
  readonly summary: Summary;
}

export function summarize({ map, survey, editsDigest }: Baking, upload: Summary['upload']): Summary {
  const { codes, zones, links, ...grid } = map;
  return { grid, survey, editsDigest, upload };
}

export function outlineOf({ head, features }: StoredMap): Outline {
  const parsed = <Feature>(wanted: StoredFeature['kind']): Feature[] =>
    features.filter(({ kind }) => kind === wanted).map(({ json }) => JSON.parse(json));
  return { head, summary: JSON.parse(head.summary), zones: parsed('zone'), links: parsed('link') };
}

const baseKeys = new WeakMap<Outline, string>();

/** The key of the index that is always built for this revision. */
export function baseKeyOf(outline: Outline): string {
  const { summary, zones, links } = outline;
  const key = baseKeys.get(outline) ?? indexKey(baseProfile({ ...summary.grid, zones, links }));
  baseKeys.set(outline, key);
  return key;
}

export function toStored(kind: StoredFeature['kind'], feature: Zone | Link): StoredFeature {
  return { kind, name: feature.name, json: JSON.stringify(feature) };
}

export function allToStored({ zones, links }: Features): StoredFeature[] {
  return [...zones.map((zone) => toStored('zone', zone)), ...links.map((link) => toStored('link', link))];
}

export function mapNotFound(id: string): Refusal {
  return new Refusal('MAP_NOT_FOUND', `There is no map "${id}". Upload it with PUT, or see GET /v1/maps.`);
}
