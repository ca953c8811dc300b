import { mapKey } from '../grid/cached-maps.js';
import type { End, Floor, Spot } from './floor.js';
import type { Site } from './site.js';
import { StopLabels } from './stop-labels.js';
import { cachedTable, cacheTable, type StopTable } from './stop-table.js';

/** Whether labels from before some doors closed will do, whose costs may be too low. */
type Accuracy = 'exact' | 'least';

/** The stops of one floor, as one question sees them. It finds the costs of the walks to, from and between them. */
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
  costsFrom(sources: readonly End[], accuracy: Accuracy = 'exact'): ArrayLike<number> {
    return this.byLabels(sources, false, accuracy) ?? this.floor.costs(sources, this.ends);
  }

  /** A row for each slot, with the cost to each of some usable ends. */
  costsTo(targets: readonly End[], accuracy: Accuracy = 'exact'): ArrayLike<number> {
    return this.byLabels(targets, true, accuracy) ?? this.floor.costs(this.ends, targets);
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

  /** The costs for a lone end from the stops' cached labels, where there are any that serve. */
  private byLabels(ends: readonly End[], isBackward: boolean, accuracy: Accuracy): number[] | undefined {
    const { floor, table } = this;
    const source = ends.length === 1 ? floor.labelsFor(ends) : undefined;
    if (source === undefined || (source.holdBetween && accuracy === 'exact')) return undefined;
    const { context, ruler } = floor.traveller;
    const key = table.key && `labels of ${table.key}`;
    const cached = key === undefined ? undefined : context.cache.get<StopLabels<Spot>>(key);
    const labels = cached?.stamp === table.stamp ? cached : this.newLabels();
    if (labels === undefined) return undefined;
    const { bytes } = labels;
    try {
      const costs = labels.costsOf(source.hierarchy, floor.spotOf(ends[0]), isBackward, context.meter);
      return ruler.scale === 1 ? costs : costs.map((cost) => cost * ruler.scale);
    } finally {
      if (key !== undefined && labels.bytes !== bytes)
        context.cache.set(key, labels, { bytes: labels.bytes, needs: [mapKey(floor.map.id)] });
    }
  }

  private newLabels(): StopLabels<Spot> | undefined {
    const { floor, table, ends } = this;
    const spots = ends.map((stop) => floor.spotOf(stop));
    return floor.labelsFor(ends) && new StopLabels(table.stamp, spots);
  }
}
