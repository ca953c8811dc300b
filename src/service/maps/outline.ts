import { Refusal } from '../../base/refusal.js';
import { FEATURE_KINDS, FEATURES, type FeatureKind } from '../../contract/features.js';
import { type Feature, type FeatureList, type Features, NO_FEATURES } from '../../grid/features.js';
import type { GridMap } from '../../grid/grid-map.js';
import { applied, type Base, type FeatureChange, type LiveMap, type MapOutline } from '../../grid/live-map.js';
import { NO_SPANS, overlaid, type Spans } from '../../grid/spans.js';
import type { Survey } from '../../movement/survey.js';
import type { MapHead, StoredFeature, StoredMap } from '../../store/store.js';

/** One revision without its base's cells. Most reads and writes need no more, and so cost nothing by the map's size. */
export interface Outline extends MapOutline {
  readonly head: Omit<MapHead, 'summary'>;
  readonly survey: Survey;
  /** The names of the uploaded files, and the options that they were read with as a query string. */
  readonly upload: { readonly files: readonly string[]; readonly options: string };
}

/** One revision, whole. */
export type Revision = Outline & LiveMap;

/** What the store keeps beside a grid, as JSON. Stored data must open for ever: a new field must be optional. */
interface Summary extends Pick<Outline, 'base' | 'isCopy' | 'survey' | 'upload'> {
  readonly grid: Omit<GridMap, 'codes' | FeatureList>;
}

export function summaryOf(outline: Omit<Outline, 'head'>): string {
  const { width, height, kind, terrains, frame, geo, moves, corners, units, source, warnings, edited } = outline;
  const grid = { width, height, kind, terrains, frame, geo, moves, corners, units, source, warnings, edited };
  const { isCopy, survey, upload } = outline;
  const { digest, highestCode } = outline.base;
  const summary: Summary = { grid, base: { digest, highestCode }, isCopy, survey, upload };
  return JSON.stringify(summary);
}

export function withHead<Drafted extends Omit<Outline, 'head'>>(
  drafted: Drafted,
  { summary: _, ...head }: MapHead,
): Drafted & Outline {
  return { ...drafted, id: head.id, revision: head.revision, head };
}

/** `known` is what the store was told of. What a difference leaves alone stays one object, so what was derived from it holds. */
export function outlineOf(stored: StoredMap, known?: Outline): Outline {
  const { grid, ...rest }: Summary = JSON.parse(stored.head.summary);
  const features = stored.features.map(({ kind, name, json }) => ({
    list: listOf(kind),
    name,
    feature: JSON.parse(json),
  }));
  const cells = stored.cells.map(decodeSpans);
  if (known === undefined || stored.changed === undefined) {
    const blank = { ...grid, ...rest, ...NO_FEATURES, id: '', revision: 0, edits: cells.reduce(overlaid, NO_SPANS) };
    return withHead(applied(blank, { fields: {}, cells: NO_SPANS, features }), stored.head);
  }
  const removals = stored.changed.map(([kind, name]): FeatureChange => ({ list: listOf(kind), name, feature: null }));
  const { frame, geo } = known;
  const fields = { ...grid, frame, geo, survey: rest.survey, edits: cells.reduce(overlaid, known.edits) };
  return withHead(
    applied({ ...known, ...fields }, { fields: {}, cells: NO_SPANS, features: [...removals, ...features] }),
    stored.head,
  );
}

export function isWhole(outline: Outline): outline is Revision {
  return (outline.base as Partial<Base>).codes !== undefined;
}

export function kindOf(list: FeatureList): FeatureKind {
  return FEATURE_KINDS.find((kind) => FEATURES[kind].list === list) as FeatureKind;
}

export function toStored(kind: FeatureKind, feature: Feature): StoredFeature {
  return { kind, name: feature.name, json: JSON.stringify(feature) };
}

export function allToStored(features: Features): StoredFeature[] {
  return FEATURE_KINDS.flatMap((kind) => features[FEATURES[kind].list].map((feature) => toStored(kind, feature)));
}

/** As they are stored: each number in 32 bits, little-endian. */
export function encodeSpans(spans: Spans): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * spans.length));
  for (let at = 0; at < spans.length; at++) view.setInt32(4 * at, spans[at], true);
  return new Uint8Array(view.buffer);
}

function decodeSpans({ buffer, byteOffset, length }: Uint8Array): Spans {
  const view = new DataView(buffer, byteOffset, length);
  return new Float64Array(length / 4).map((_, at) => view.getInt32(4 * at, true));
}

function listOf(kind: string): FeatureList {
  return FEATURES[kind as FeatureKind].list;
}

export function mapNotFound(id: string): Refusal {
  return new Refusal('MAP_NOT_FOUND', `There is no map "${id}". Upload it with PUT, or see GET /v1/maps.`);
}
