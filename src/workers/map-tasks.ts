import { hash } from 'node:crypto';
import { decodeBaked, encodeBaked } from '../baked/baked-map.js';
import { WIDEST_LIMITS } from '../base/limits.js';
import { sharedCopy } from '../base/shared-memory.js';
import type { BoundedChange } from '../changes/feature-change.js';
import { changeFor } from '../changes/patch-map.js';
import { type PatchRequest, PatchSchema } from '../contract/changes.js';
import { readBody } from '../contract/validate.js';
import { NO_FEATURES } from '../grid/features.js';
import type { GridMap } from '../grid/grid-map.js';
import { applied, type Base, baseOf, flattened, type LiveMap } from '../grid/live-map.js';
import { cellCount, SPAN } from '../grid/spans.js';
import type { OptionPairs } from '../import/options.js';
import type { UploadFile } from '../import/reader.js';
import { type Build, type BuildOptions, buildIndex } from '../indexes/build-index.js';
import { mostRepairedCells } from '../indexes/live/live-graph.js';
import { Ground } from '../movement/ground.js';
import type { Traits } from '../movement/rules.js';
import { resurvey, type Survey, survey } from '../movement/survey.js';
import type { AskContext } from '../questions/ask.js';
import { type Parcel, unpack } from './parcel.js';

export interface Upload {
  readonly files: readonly UploadFile[];
  readonly options: OptionPairs;
}

export type SurveyedMap = LiveMap & { readonly survey: Survey };

/** New cells, and all that storing them takes. */
export interface NewBase {
  readonly base: Base;
  /** A baked file without features, of which only the cells are read back. */
  readonly grid: Uint8Array;
}

export interface Baking extends NewBase {
  readonly map: GridMap;
  readonly survey: Survey;
  /** Whether the upload was a baked file. */
  readonly baked: boolean;
  /** What a file of its format is named with, such as `.png`. */
  readonly extension: string;
  /** Of each file. */
  readonly digests: readonly string[];
}

export interface Patched extends BoundedChange {
  readonly survey: Survey;
  /** When the edits have grown so many that they were painted into a new base. */
  readonly fold?: NewBase;
}

/** Each change copies a map's edits, so they are kept to this many spans. */
const MOST_EDITED_SPANS = 2 ** 15;
/** The rest is left to copies. Else all that were made just before a fold would soon need cells and indexes of their own. */
const SHARE_FOR_ORIGINALS = 3 / 4;
/** A zone's points as objects, and then as the encoder's steps, one for each number. */
const ROOM_FOR_A_JOURNAL_BYTE = 16;

export async function bake({ files, options }: Upload, { limits }: AskContext): Promise<Baking> {
  // Loaded late: the threads that only answer questions start faster without the readers.
  const { importMap } = await import('../import/import-map.js');
  const imported = await importMap(files, options, limits);
  const digests = files.map(({ bytes }) => hash('sha256', bytes, 'base64url'));
  return { ...imported, ...newBaseOf(imported.map), digests };
}

/** `body` is still JSON: it may be large. */
export function patch({ parcel, body }: { parcel: Parcel; body: Uint8Array }, context: AskContext): Patched {
  return patched(unpack(parcel, context.cache), readBody(PatchSchema, body), context);
}

export function patched(before: SurveyedMap, request: PatchRequest, { limits, meter, cache }: AskContext): Patched {
  const bounded = changeFor(before, request, limits, meter);
  if (bounded.change.fields.edited === undefined) return { ...bounded, survey: before.survey };
  const map = applied(before, bounded.change);
  if (!isDueToFold(map)) return { ...bounded, survey: resurvey(before, map, cache, meter) };
  meter.spend(map.base.codes.length);
  const flat = flattened(map);
  return { ...bounded, survey: survey(flat), fold: newBaseOf(flat) };
}

export function encode(parcel: Parcel, { meter, cache }: AskContext): Uint8Array {
  meter.makeRoom?.(3 * parcel.base.codes.length + ROOM_FOR_A_JOURNAL_BYTE * parcel.journal.length);
  return encodeBaked(flattened(unpack(parcel, cache)));
}

/** What was stored must open, however far the limits have been lowered since. */
export function decode(grid: Uint8Array): Uint8Array {
  return decodeBaked(grid, WIDEST_LIMITS).codes;
}

export function index(
  { parcel, traits, ...options }: { parcel: Parcel; traits: Traits } & BuildOptions,
  { meter, cache }: AskContext,
): Build {
  return buildIndex(
    Ground.of(unpack(parcel, cache), traits, cache, meter).surface,
    { ...options, lines: traits.lines },
    meter,
  );
}

function isDueToFold({ base, edits, isCopy }: LiveMap): boolean {
  const share = Math.max(
    edits.length / SPAN / MOST_EDITED_SPANS,
    cellCount(edits) / mostRepairedCells(base.codes.length),
  );
  return share > (isCopy ? 1 : SHARE_FOR_ORIGINALS);
}

function newBaseOf(map: GridMap): NewBase {
  return { base: baseOf(map), grid: sharedCopy(Uint8Array, encodeBaked({ ...map, ...NO_FEATURES })) };
}
