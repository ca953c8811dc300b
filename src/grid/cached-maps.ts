import type { Cache } from '../base/cache.js';
import { MOST_DATA_BYTES, type Place, type Zone } from './features.js';
import { rulersOf } from './frame.js';
import type { Base, LiveMap } from './live-map.js';
import type { Shape } from './shape.js';

/** Roughly, on the heap. */
const BYTES_A_MAP = 4096;
const BYTES_A_FEATURE = 512;
const BYTES_A_POINT = 64;
const BYTES_A_ROW = 24;

/** Of latitude, roughly. */
const METERS_A_DEGREE = 111_000;

/** A change to one list does not count the other anew. */
const counted = new WeakMap<object, number>();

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

/** What a map takes beside its base, with the cells of its shapes once they are rasterised. */
function bytesOver(map: LiveMap): number {
  const { edits, zones, links, places, profiles } = map;
  const ofShapes = bytesOfList(map, zones) + bytesOfList(map, places);
  return BYTES_A_MAP + edits.byteLength + BYTES_A_FEATURE * (links.length + profiles.length) + ofShapes;
}

function bytesOfList(map: LiveMap, list: readonly (Zone | Place)[]): number {
  let bytes = counted.get(list);
  if (bytes !== undefined) return bytes;
  const rulers = rulersOf(map);
  bytes = BYTES_A_FEATURE * list.length;
  for (const feature of list) {
    const { shape, units } = feature;
    if ('data' in feature) bytes += MOST_DATA_BYTES;
    if (shape && 'points' in shape) bytes += BYTES_A_POINT * shape.points.length;
    const length = units === 'geo' && shape?.type !== 'circle' ? METERS_A_DEGREE : 1;
    if (shape) bytes += BYTES_A_ROW * Math.min((extentOf(shape) * length) / rulers[units].scale, map.height);
  }
  counted.set(list, bytes);
  return bytes;
}

/** About how far a shape reaches from top to bottom, judged by a few of its points. */
function extentOf(shape: Shape): number {
  if (shape.type === 'cells') return 0;
  if (shape.type === 'circle') return 2 * shape.radius;
  if (shape.type === 'rect') return Math.abs(shape.to.y - shape.from.y);
  const { points } = shape;
  const levels = [0, 1, 2, 3].map((quarter) => points[(quarter * points.length) >> 2].y);
  return Math.max(...levels) - Math.min(...levels);
}
