import { bytesHeld, sharedArray, sharedCopy } from '../base/shared-memory.js';
import { mapKey } from '../grid/cached-maps.js';
import { rulersOf } from '../grid/frame.js';
import { distanceBetween, type Point } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import { pointOfPlace, positionOf } from '../questions/position.js';
import type { End, Floor } from './floor.js';
import { type Site, siteIncomplete } from './site.js';
import { placeFault } from './site-rules.js';
import { StopLabels } from './stop-labels.js';

/**
 * The stops of one revision of a map that one kind of traveller can stand on, each in a slot, and the walks between
 * them. It is in shared memory, so a walk that one thread has priced serves all.
 */
export interface StopTable {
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

/** The stops of one floor, as one question sees them. */
export class Landing {
  readonly table: StopTable;
  private placed: End[] | undefined;

  /** `key` names the traveller, unless its walks are not to be kept. */
  constructor(
    private readonly site: Site,
    readonly floor: Floor,
    private readonly key: string | undefined,
  ) {
    const { map, traveller } = floor;
    const { cache } = traveller.context;
    const stamp = stampOf(site, map.revision);
    const cached = key === undefined ? undefined : cache.get<StopTable>(`stops ${key}`);
    this.table = cached?.stamp === stamp ? cached : this.newTable(stamp);
    if (key !== undefined && this.table !== cached)
      cache.set(`stops ${key}`, this.table, { bytes: bytesHeld(this.table), needs: [mapKey(map.id)], isShared: true });
  }

  /** By slot. */
  get ends(): End[] {
    this.placed ??= Array.from(this.table.stops, (stop) => this.endAt(stop));
    return this.placed;
  }

  endAt(stop: number): End {
    const { x, y, place } = this.site.stops[stop];
    const { traveller, map } = this.floor;
    const where = place ?? (pointOfPlace(traveller, { name: '', at: { x, y } as Point, units: map.units }) as Point);
    return this.floor.at(positionOf(traveller, where, 'stop'));
  }

  /** A row for each of some usable ends, with the cost to each slot. */
  costsFrom(sources: readonly End[]): Float64Array {
    return (sources.length === 1 && this.byLabels(sources[0].cell, false)) || this.floor.costs(sources, this.ends);
  }

  /** A row for each slot, with the cost to each of some usable ends. */
  costsTo(targets: readonly End[]): Float64Array {
    return (targets.length === 1 && this.byLabels(targets[0].cell, true)) || this.floor.costs(this.ends, targets);
  }

  /** Makes a slot's row exact. */
  price(slot: number): void {
    const { stops, walks, isPriced } = this.table;
    if (Atomics.load(isPriced, slot) === 1) return;
    walks.set(this.costsFrom([this.endAt(stops[slot])]), slot * stops.length);
    Atomics.store(isPriced, slot, 1);
  }

  /** No walk between a cell and any of the stops costs less. */
  leastWalk(cell: number): number {
    const { cells, leastRate } = this.table;
    return cells.reduce((least, stop) => Math.min(least, leastRate * this.leastDistance(cell, stop)), Infinity);
  }

  private byLabels(cell: number, isBackward: boolean): Float64Array | undefined {
    const { floor, table } = this;
    const { hierarchy } = floor;
    if (hierarchy === undefined || this.key === undefined) return undefined;
    const { context, ruler } = floor.traveller;
    const key = `stop labels ${this.key}`;
    const cached = context.cache.get<StopLabels>(key);
    const labels = cached?.stamp === table.stamp ? cached : new StopLabels(table.stamp, table.cells);
    const { bytes } = labels;
    try {
      const costs = labels.costsOf(hierarchy, cell, isBackward, context.meter);
      for (let slot = 0; slot < costs.length; slot++) costs[slot] *= ruler.scale;
      return costs;
    } finally {
      if (labels.bytes !== bytes)
        context.cache.set(key, labels, { bytes: labels.bytes, needs: [mapKey(floor.map.id)] });
    }
  }

  private newTable(stamp: string): StopTable {
    const { site, floor } = this;
    const { map, traveller } = floor;
    const { meter, ruler, surface } = traveller;
    const missing = placeFault(site, floor.index, map);
    if (missing !== undefined) throw siteIncomplete(site, missing);
    meter.spend(UNITS_A_STOP * site.stopsOn[floor.index].length);
    const usable = site.stopsOn[floor.index]
      .map((stop) => ({ stop, end: this.endAt(stop) }))
      .filter(({ end }) => end.fault === undefined && !end.snapped);
    const count = usable.length;
    meter.reserve(count ** 2 * Float64Array.BYTES_PER_ELEMENT);
    meter.spend(count ** 2 / BOUNDS_PER_UNIT + surface.hops.all.length);

    const leastRate = ruler.scale * leastRateOn(surface);
    const cells = usable.map(({ end }) => end.cell);
    const walks = sharedArray(Float64Array, count ** 2);
    for (let at = 0; at < walks.length; at++)
      walks[at] = leastRate * this.leastDistance(cells[Math.floor(at / count)], cells[at % count]);
    return {
      stamp,
      scale: ruler.scale / rulersOf(map)[map.units].scale,
      leastRate,
      isExact: traveller.isAnyAngle ? traveller.isExact : undefined,
      stops: sharedCopy(
        Int32Array,
        usable.map(({ stop }) => stop),
      ),
      cells: sharedCopy(Int32Array, cells),
      walks,
      isPriced: sharedArray(Uint8Array, count),
    };
  }

  /** A line at any angle may start and end at the corners of its cells. */
  private leastDistance(from: number, to: number): number {
    const { surface, isAnyAngle } = this.floor.traveller;
    const distance = distanceBetween(surface.lattice.centerOfCell(from), surface.lattice.centerOfCell(to));
    return isAnyAngle ? Math.max(distance - Math.SQRT2, 0) : distance;
  }
}

export function stampOf(site: Site, mapRevision: number): string {
  return `${site.revision},${mapRevision}`;
}

/** A link may be cheaper than any ground. */
function leastRateOn({ lattice, hops, leastCost }: Surface): number {
  return hops.all
    .filter(({ from, to }) => from !== to)
    .map(({ from, to, cost }) => cost / distanceBetween(lattice.centerOfCell(from), lattice.centerOfCell(to)))
    .reduce((least, rate) => Math.min(least, rate), leastCost);
}
