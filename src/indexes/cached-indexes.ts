import type { Cache } from '../base/cache.js';
import { mapKey } from '../grid/cached-maps.js';

/** An index as threads pass it. */
export interface BuiltIndex {
  /** Indexes with one key can stand for each other. */
  readonly key: string;
  /** That of the surface it was built for. It can serve any other of the family. */
  readonly family: string;
  readonly buffer: SharedArrayBuffer;
  /** Why it has no labels. */
  readonly note?: string;
}

/** A map's indexes, by the slot that it holds each in. Those whose slots sort first are tried first. */
export type Slots = ReadonlyMap<string, BuiltIndex>;

const NONE: Slots = new Map();

export function indexKey(key: string): string {
  return `index ${key}`;
}

export function indexesOf(cache: Cache, id: string, family: string): Slots {
  return cache.get<Slots>(`slots ${id} ${family}`) ?? NONE;
}

export function allIndexesOf(cache: Cache, id: string): Slots {
  const families = cache.dependentsOf(mapKey(id)).filter(({ key }) => key.startsWith('slots '));
  return new Map(families.flatMap(({ value }) => [...(value as Slots)]));
}

/** Gives a cached map these indexes and no others. One that no map holds any more leaves the cache. */
export function holdIndexes(cache: Cache, id: string, slots: Slots): void {
  const before = allIndexesOf(cache, id);
  const sorted = [...slots].sort(([one], [other]) => (one < other ? -1 : 1));
  for (const family of new Set([...slots.values(), ...before.values()].map((index) => index.family))) {
    const held = sorted
      .filter(([, index]) => index.family === family)
      .map(([slot, index]) => [slot, cached(cache, index)] as const);
    const holds = [...new Set(held.map(([, { key }]) => indexKey(key)))];
    const key = `slots ${id} ${family}`;
    if (held.length === 0) cache.delete(key);
    else cache.set(key, new Map(held), { bytes: 0, needs: [mapKey(id), ...holds], holds });
  }
}

function cached(cache: Cache, index: BuiltIndex): BuiltIndex {
  return cache.memo(
    indexKey(index.key),
    () => index,
    ({ buffer }) => ({ bytes: buffer.byteLength, isShared: true }),
  );
}
