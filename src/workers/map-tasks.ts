import { hash } from 'node:crypto';
import { decodeBaked, encodeBaked } from '../baked/baked-map.js';
import { WIDEST_LIMITS } from '../base/limits.js';
import { sharedCopy } from '../base/shared-memory.js';
import type { Edits } from '../contract/maps.js';
import { withEdits } from '../grid/edit.js';
import type { GridMap } from '../grid/grid-map.js';
import type { OptionPairs } from '../import/options.js';
import type { UploadFile } from '../import/reader.js';
import { buildIndex } from '../indexes/build-index.js';
import { laySurface } from '../movement/lay-surface.js';
import type { Profile } from '../movement/profile.js';
import { type Survey, survey } from '../movement/survey.js';
import { mapIn, type Parcel } from './parcel.js';
import type { TaskContext } from './task-context.js';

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

export async function bake({ files, options }: Upload, { limits }: TaskContext): Promise<Baking & { baked: boolean }> {
  // Loaded late: the threads that only answer questions start faster without the readers.
  const { importMap } = await import('../import/import-map.js');
  const imported = await importMap(files, options, limits);
  return { ...bakingOf(imported.map, imported.survey), baked: imported.baked };
}

export function edit({ parcel, edits, units }: Edits & { parcel: Parcel }, { meter }: TaskContext): Baking {
  const before = mapIn(parcel);
  const map = withEdits(before, edits, units ?? before.units, meter);
  return bakingOf(map, survey(map));
}

export function encode(parcel: Parcel): Uint8Array {
  return encodeBaked(mapIn(parcel));
}

/** What was stored must open, however far the limits have been lowered since. */
export function decode(grid: Uint8Array): GridMap {
  return decodeBaked(grid, WIDEST_LIMITS);
}

/** An empty buffer when no index fits. */
export function index(
  { parcel, profile, maxBytes }: { parcel: Parcel; profile: Profile; maxBytes: number },
  { meter }: TaskContext,
): SharedArrayBuffer {
  const surface = laySurface(mapIn(parcel), profile, new Map(parcel.shelf), meter);
  return buildIndex(surface, maxBytes, meter) ?? new SharedArrayBuffer(0);
}

function bakingOf(map: GridMap, mapSurvey: Survey): Baking {
  const grid = sharedCopy(Uint8Array, encodeBaked({ ...map, zones: [], links: [] }));
  return { map, grid, survey: mapSurvey, editsDigest: map.edited ? hash('sha256', map.codes, 'base64url') : null };
}
