import type { Cache } from '../base/cache.js';
import { bytesHeld, sharedArray, sharedCopy } from '../base/shared-memory.js';
import { mapKey } from '../grid/cached-maps.js';
import { rulersOf } from '../grid/frame.js';
import { distanceBetween } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import type { Floor } from './floor.js';
import type { Site } from './site.js';
import { placeFault, siteIncomplete } from './site-rules.js';

/**
 * The stops of one revision of a map that one kind of traveller can stand on, and the costs of the walks between them.
 * A stop's slot is its index here. The table is in shared memory, so a walk that one thread has priced serves all.
 */
export interface StopTable {
  /** In the cache, unless it serves only one request. */
  readonly key: string | undefined;
  /** Names the revisions of the site and the map. */
  readonly stamp: string;
  /** The request's units in one of the map's default units. */
  readonly scale: number;
  /** No walk costs less than this for each cell between its ends. */
  readonly leastRate: number;
  /** At any angle: whether its lines are the shortest that there are. */
  readonly isExact: boolean | undefined;
  readonly stops: Int32Array;
  readonly cells: Int32Array;
  /** A row for each slot. It holds lower bounds until it is first needed. */
  readonly walks: Float64Array;
  /** By slot: 1 once its row is exact. */
  readonly isPriced: Uint8Array;
}

const UNITS_A_STOP = 4;
const BOUNDS_PER_UNIT = 4;

export function stampOf(site: Site, mapRevision: number): string {
  return `${site.revision},${mapRevision}`;
}

export function cachedTable(cache: Cache, key: string | undefined, stamp: string): StopTable | undefined {
  const table = key === undefined ? undefined : cache.get<StopTable>(key);
  return table?.stamp === stamp ? table : undefined;
}

export function cacheTable(table: StopTable, { map, traveller }: Floor): StopTable {
  const terms = { bytes: bytesHeld(table), needs: [mapKey(map.id)], isShared: true };
  if (table.key !== undefined) traveller.context.cache.set(table.key, table, terms);
  return table;
}

export function newTable(site: Site, floor: Floor, key: string | undefined): StopTable {
  const { map, traveller } = floor;
  const { meter, ruler, surface } = traveller;
  const missing = placeFault(site, floor.index, map);
  if (missing !== undefined) throw siteIncomplete(site, missing);
  const [stops, cells]: number[][] = [[], []];
  for (const stop of site.stopsOn[floor.index]) {
    meter.spend(UNITS_A_STOP);
    const { cell, fault, snapped } = floor.atStop(site.stops[stop]);
    if (fault !== undefined || snapped) continue;
    stops.push(stop);
    cells.push(cell);
  }

  const count = stops.length;
  meter.reserve(count ** 2 * Float64Array.BYTES_PER_ELEMENT);
  meter.spend(count ** 2 / BOUNDS_PER_UNIT + surface.hops.all.length);
  const leastRate = ruler.scale * leastRateOn(surface);
  const walks = sharedArray(Float64Array, count ** 2);
  for (let at = 0; at < walks.length; at++)
    walks[at] = leastRate * floor.leastDistance(cells[Math.floor(at / count)], cells[at % count]);
  return {
    key,
    stamp: stampOf(site, map.revision),
    scale: ruler.scale / rulersOf(map)[map.units].scale,
    leastRate,
    isExact: traveller.isAnyAngle ? traveller.isExact : undefined,
    stops: sharedCopy(Int32Array, stops),
    cells: sharedCopy(Int32Array, cells),
    walks,
    isPriced: sharedArray(Uint8Array, count),
  };
}

/** A link may be cheaper than any ground. */
function leastRateOn({ lattice, hops, leastCost }: Surface): number {
  return hops.all
    .filter(({ from, to }) => from !== to)
    .map(({ from, to, cost }) => cost / distanceBetween(lattice.centerOfCell(from), lattice.centerOfCell(to)))
    .reduce((least, rate) => Math.min(least, rate), leastCost);
}
