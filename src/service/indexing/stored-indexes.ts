import type { Cache } from '../../base/cache.js';
import type { Limits } from '../../base/limits.js';
import type { MapOutline } from '../../grid/live-map.js';
import { type BuiltIndex, indexKey, type Slots } from '../../indexes/cached-indexes.js';
import type { StoredIndex } from '../../store/store.js';
import { familyIn } from './index-keys.js';

/** Left in the cache beside an index, for the grid and what else its questions need: as much as the grid again. */
const GRIDS_OF_ROOM = 2;

/** The most that an index of this map may take. */
export function indexBudget({ width, height }: MapOutline, { indexBytes, cacheBytes }: Limits): number {
  return Math.max(Math.min(indexBytes, cacheBytes - GRIDS_OF_ROOM * width * height), 0);
}

/** From the cache where another map has it there. `undefined` where it is of no use, or has been replaced. */
export async function readIndex(stored: StoredIndex, cache: Cache, budget: number): Promise<BuiltIndex | undefined> {
  const { key, bytes, note } = stored;
  const family = familyIn(key);
  if (family === undefined || bytes === 0 || bytes > budget) return undefined;
  const buffer = cache.get<BuiltIndex>(indexKey(key))?.buffer ?? (await stored.read());
  return buffer && { key, family, buffer, note };
}

/** As many as fit the cache together, the map's own first. */
export async function readIndexes(
  map: MapOutline,
  stored: ReadonlyMap<string, StoredIndex>,
  cache: Cache,
  limits: Limits,
): Promise<Slots> {
  const slots = new Map<string, BuiltIndex>();
  let room = indexBudget(map, { ...limits, indexBytes: Infinity });
  for (const slot of [...stored.keys()].sort()) {
    const index = await readIndex(stored.get(slot) as StoredIndex, cache, Math.min(room, limits.indexBytes));
    if (index) slots.set(slot, index);
    room -= index?.buffer.byteLength ?? 0;
  }
  return slots;
}
