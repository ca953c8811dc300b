import { mapKey } from '../grid/cached-maps.js';
import type { Hierarchy } from '../indexes/query/hierarchy.js';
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
    const { hierarchy } = this.floor;
    if (hierarchy && sources.length === 1) return this.byLabels(hierarchy, sources[0], false);
    return this.floor.costs(sources, this.ends);
  }

  /** A row for each slot, with the cost to each of some usable ends. */
  costsTo(targets: readonly End[]): ArrayLike<number> {
    const { hierarchy } = this.floor;
    if (hierarchy && targets.length === 1) return this.byLabels(hierarchy, targets[0], true);
    return this.floor.costs(this.ends, targets);
  }

  /** As `costsFrom`, but as they were before some doors closed, where that is quicker to tell. */
  leastCostsFrom(source: End): ArrayLike<number> {
    const earlier = this.floor.earlierHierarchy;
    return earlier ? this.byLabels(earlier, source, false) : this.costsFrom([source]);
  }

  /** The same for `costsTo`. */
  leastCostsTo(target: End): ArrayLike<number> {
    const earlier = this.floor.earlierHierarchy;
    return earlier ? this.byLabels(earlier, target, true) : this.costsTo([target]);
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

  private byLabels(hierarchy: Hierarchy<unknown>, end: End, isBackward: boolean): number[] {
    const { floor, table } = this;
    const { context, ruler } = floor.traveller;
    const key = table.key && `labels of ${table.key}`;
    const cached = key === undefined ? undefined : context.cache.get<StopLabels<unknown>>(key);
    const spots = () => this.ends.map((stop) => floor.spotOf(stop));
    const labels = cached?.stamp === table.stamp ? cached : new StopLabels(table.stamp, spots());
    const { bytes } = labels;
    try {
      const costs = labels.costsOf(hierarchy, floor.spotOf(end), isBackward, context.meter);
      return ruler.scale === 1 ? costs : costs.map((cost) => cost * ruler.scale);
    } finally {
      if (key !== undefined && labels.bytes !== bytes)
        context.cache.set(key, labels, { bytes: labels.bytes, needs: [mapKey(floor.map.id)] });
    }
  }
}
