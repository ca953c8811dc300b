import { hash } from 'node:crypto';
import { decodeBaked, encodeBaked } from '../baked/baked-map.js';
import { WIDEST_LIMITS } from '../base/limits.js';
import { sharedCopy } from '../base/shared-memory.js';
import { EditsSchema } from '../contract/maps.js';
import { readBody } from '../contract/validate.js';
import { withEdits } from '../grid/edit.js';
import type { GridMap } from '../grid/grid-map.js';
import { ensureShapesWithin } from '../grid/shape.js';
import type { OptionPairs } from '../import/options.js';
import type { UploadFile } from '../import/reader.js';
import { buildIndex } from '../indexes/build-index.js';
import { laySurface } from '../movement/lay-surface.js';
import type { Profile } from '../movement/profile.js';
import { type Survey, survey } from '../movement/survey.js';
import type { AskContext } from '../questions/ask.js';
import { mapIn, type Parcel } from './parcel.js';

export interface Upload {
  readonly files: readonly UploadFile[];
  readonly options: OptionPairs;
}

/** A map with new cells, and all that storing it takes. */
export interface Baking {
  readonly map: GridMap;
  /** A baked file without the zones and links, which are stored apart so that they can change without it. */
  readonly grid: Uint8Array;
  readonly survey: Survey;
  /** Tells one edited grid from another; `null` for a grid that is as it was uploaded. */
  readonly editsDigest: string | null;
}

export async function bake({ files, options }: Upload, { limits }: AskContext): Promise<Baking & { baked: boolean }> {
  // Loaded late: the threads that only answer questions start faster without the readers.
  const { importMap } = await import('../import/import-map.js');
  const imported = await importMap(files, options, limits);
  return { ...bakingOf(imported.map, imported.survey), baked: imported.baked };
}

/** `body` is still JSON: it may be large. */
export function edit({ parcel, body }: { parcel: Parcel; body: Uint8Array }, { meter, limits }: AskContext): Baking {
  const before = mapIn(parcel);
  const { edits, units = before.units } = readBody(EditsSchema, body);
  ensureShapesWithin(
    limits,
    edits.map(({ shape }) => shape),
  );
  const map = withEdits(before, edits, units, meter);
  // The zones and links are not sent back: the main thread has them.
  return bakingOf({ ...map, zones: [], links: [] }, survey(map));
}

export function encode(parcel: Parcel, { meter }: AskContext): Uint8Array {
  meter.makeRoom?.(2 * (parcel.codes.length + parcel.allButCodes.length));
  return encodeBaked(mapIn(parcel));
}

/** What was stored must open, however far the limits have been lowered since. */
export function decode(grid: Uint8Array): GridMap {
  return decodeBaked(grid, WIDEST_LIMITS);
}

/** An empty buffer when no index fits. */
export function index(
  { parcel, profile, maxBytes }: { parcel: Parcel; profile: Profile; maxBytes: number },
  { meter }: AskContext,
): SharedArrayBuffer {
  const surface = laySurface(mapIn(parcel), profile, new Map(parcel.shelf), meter);
  return buildIndex(surface, maxBytes, meter) ?? new SharedArrayBuffer(0);
}

function bakingOf(map: GridMap, mapSurvey: Survey): Baking {
  const grid = sharedCopy(Uint8Array, encodeBaked({ ...map, zones: [], links: [] }));
  return { map, grid, survey: mapSurvey, editsDigest: map.edited ? hash('sha256', map.codes, 'base64url') : null };
}
