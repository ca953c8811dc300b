import type { Cache } from '../base/cache.js';
import type { Base, LiveMap } from './live-map.js';

/** Roughly, on the heap. */
const BYTES_A_MAP = 4096;
const BYTES_A_FEATURE = 512;
const BYTES_A_POINT = 64;

/** What is worked out from a base's cells alone needs this entry, and so serves all maps on that base. */
export function baseKey({ digest }: Pick<Base, 'digest'>): string {
  return `base ${digest}`;
}

/** What is worked out from a map needs this entry. It outlasts changes, so that it can be brought up to date. */
export function mapKey(id: string): string {
  return `map ${id}`;
}

/** Caches a revision in place of the map's last, on the cached base with the same cells if there is one. */
export function cacheMap<Revision extends LiveMap>(cache: Cache, revision: Revision): Revision {
  const key = baseKey(revision.base);
  if (cache.entryAt(mapKey(revision.id))?.holds?.[0] !== key) cache.delete(mapKey(revision.id));
  const base = cache.memo(
    key,
    () => revision.base,
    ({ codes }) => ({ bytes: codes.byteLength, isShared: true }),
  );
  const map = base === revision.base ? revision : { ...revision, base };
  cache.set(mapKey(map.id), map, { bytes: bytesOver(map), needs: [key], holds: [key] });
  return map;
}

/** What a map takes beside its base. */
function bytesOver({ edits, zones, links, profiles }: LiveMap): number {
  const points = zones.reduce((sum, { shape }) => sum + ('points' in shape ? shape.points.length : 0), 0);
  const features = zones.length + links.length + profiles.length;
  return BYTES_A_MAP + edits.byteLength + BYTES_A_FEATURE * features + BYTES_A_POINT * points;
}
