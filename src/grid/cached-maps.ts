import type { Cache } from '../base/cache.js';
import { type Features, goneAndNew, MOST_DATA_BYTES, NO_FEATURES, type Place, type Zone } from './features.js';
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

/** By list, so that a change counts only the features that it writes or removes. */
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
  const last = cache.peek<LiveMap>(mapKey(map.id));
  const bytes = bytesOver(map, last && rulersOf(last) === rulersOf(map) ? last : NO_FEATURES);
  cache.set(mapKey(map.id), map, { bytes, needs: [key], holds: [key] });
  return map;
}

/** What a map takes beside its base, with the cells of its shapes once they are rasterised. */
export function bytesOver(map: LiveMap, before: Features = map): number {
  const { edits, zones, links, places, profiles } = map;
  const ofShapes = bytesOfList(map, zones, before.zones) + bytesOfList(map, places, before.places);
  return BYTES_A_MAP + edits.byteLength + BYTES_A_FEATURE * (links.length + profiles.length) + ofShapes;
}

function bytesOfList(map: LiveMap, list: readonly (Zone | Place)[], before: typeof list): number {
  const sum = (features: typeof list): number => features.reduce((bytes, feature) => bytes + bytesOf(map, feature), 0);
  const [gone, fresh] = goneAndNew(before, list);
  const bytes = (counted.get(before) ?? sum(before)) - sum(gone) + sum(fresh);
  counted.set(list, bytes);
  return bytes;
}

function bytesOf(map: LiveMap, feature: Zone | Place): number {
  const { shape, units } = feature;
  const own = BYTES_A_FEATURE + ('data' in feature ? MOST_DATA_BYTES : 0);
  if (shape === undefined) return own;
  const length = units === 'geo' && shape.type !== 'circle' ? METERS_A_DEGREE : 1;
  const rows = Math.min((extentOf(shape) * length) / rulersOf(map)[units].scale, map.height);
  return own + BYTES_A_POINT * ('points' in shape ? shape.points.length : 0) + BYTES_A_ROW * rows;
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
