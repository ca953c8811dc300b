import { mapKey } from '../grid/cached-maps.js';
import type { End, Floor } from './floor.js';
import type { Site } from './site.js';
import { StopLabels } from './stop-labels.js';
import { cachedTable, cacheTable, type StopTable } from './stop-table.js';

/** Prices the walks to, from and between the stops of one floor. */
export class Landing {
  private placed: End[] | undefined;

  constructor(
    private readonly site: Site,
    readonly floor: Floor,
    readonly table: StopTable,
  ) {}

  /** By slot. */
  get ends(): End[] {
    this.placed ??= Array.from(this.table.stops, (stop) => this.floor.atStop(this.site.stops[stop]));
    return this.placed;
  }

  /** A row for each of some usable ends, with the cost to each slot. */
  costsFrom(sources: readonly End[]): ArrayLike<number> {
    return (sources.length === 1 && this.byLabels(sources[0], false)) || this.floor.costs(sources, this.ends);
  }

  /** A row for each slot, with the cost to each of some usable ends. */
  costsTo(targets: readonly End[]): ArrayLike<number> {
    return (targets.length === 1 && this.byLabels(targets[0], true)) || this.floor.costs(this.ends, targets);
  }

  /** Makes a slot's row exact. */
  price(slot: number): void {
    const { floor, table } = this;
    const [first, end] = [slot * table.stops.length, (slot + 1) * table.stops.length];
    // Another thread's table may have taken this one's place in the cache, and it is that one which threads fill.
    const shared = cachedTable(floor.traveller.context.cache, table.key, table.stamp) ?? cacheTable(table, floor);
    if (Atomics.load(shared.isPriced, slot) === 0) {
      shared.walks.set(this.costsFrom([floor.atStop(this.site.stops[table.stops[slot]])]), first);
      Atomics.store(shared.isPriced, slot, 1);
    }
    table.walks.set(shared.walks.subarray(first, end), first);
    Atomics.store(table.isPriced, slot, 1);
  }

  /** No walk between a cell and any of the stops costs less. */
  leastWalk(cell: number): number {
    const { cells, leastRate } = this.table;
    return cells.reduce((least, stop) => Math.min(least, leastRate * this.floor.leastDistance(cell, stop)), Infinity);
  }

  private byLabels(end: End, isBackward: boolean): number[] | undefined {
    const { floor, table } = this;
    const { hierarchy } = floor;
    if (hierarchy === undefined || table.key === undefined) return undefined;
    const { context, ruler } = floor.traveller;
    const key = `labels of ${table.key}`;
    let labels = context.cache.get<StopLabels<unknown>>(key);
    if (labels?.stamp !== table.stamp)
      labels = new StopLabels(
        table.stamp,
        this.ends.map((stop) => floor.spotOf(stop)),
      );
    const { bytes } = labels;
    try {
      const costs = labels.costsOf(hierarchy, floor.spotOf(end), isBackward, context.meter);
      return ruler.scale === 1 ? costs : costs.map((cost) => cost * ruler.scale);
    } finally {
      if (labels.bytes !== bytes)
        context.cache.set(key, labels, { bytes: labels.bytes, needs: [mapKey(floor.map.id)] });
    }
  }
}
