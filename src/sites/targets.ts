import type { End } from './floor.js';
import { type Leg, NO_STOP, StopSearch } from './stop-search.js';
import type { Visitor } from './visitor.js';

const ENTRIES_PER_UNIT = 32;

/** The usable ends on one floor, and where each stands in the list that they came in. */
interface Group {
  readonly ends: End[];
  readonly indexes: number[];
  /** A row for each slot of the floor, once a search has come there. */
  exits?: ArrayLike<number>;
}

/** Ends to which the costs are sought, by one search of the stops for each source. */
export class Targets {
  private readonly groups: Map<number, Group>;
  private readonly usable: number;
  /** By target: the stop from which the last search walked to it. */
  private readonly lastStops: Int32Array;

  constructor(
    private readonly visitor: Visitor,
    private readonly ends: readonly End[],
  ) {
    this.groups = groupsOf(ends);
    this.usable = ends.filter(({ fault }) => fault === undefined).length;
    this.lastStops = new Int32Array(ends.length);
  }

  /** A row for each source; `Infinity` where there is no route. */
  costsFrom(sources: readonly End[]): Float64Array[] {
    const rows = sources.map(() => new Float64Array(this.ends.length).fill(Infinity));
    for (const [floor, { ends, indexes }] of groupsOf(sources)) {
      const start = this.startsOn(floor, ends);
      for (const [at, index] of indexes.entries()) this.lower(rows[index], start(at, rows[index]), this.usable);
    }
    return rows;
  }

  /** The legs to the `count` cheapest, in that order. */
  nearestTo(from: End, count: number): (Leg & { readonly target: number })[] {
    const costs = new Float64Array(this.ends.length).fill(Infinity);
    const search = this.startsOn(from.floor.index, [from])(0, costs);
    this.lower(costs, search, count);
    const ranked = [...costs.keys()]
      .filter((at) => costs[at] < Infinity)
      .sort((one, other) => costs[one] - costs[other]);
    return ranked
      .slice(0, count)
      .map((target) => ({ target, cost: costs[target], rides: search.ridesTo(this.lastStops[target]) }));
  }

  /** Gives the search from each of a floor's sources, and writes what the targets cost on foot from there. */
  private startsOn(floor: number, sources: readonly End[]): (source: number, costs: Float64Array) => StopSearch {
    const landing = this.visitor.landing(floor);
    const { ends = [], indexes = [] } = this.groups.get(floor) ?? {};
    const [onFoot, entries] = [landing.floor.costs(sources, ends), landing.costsFrom(sources)];
    const slots = landing.table.stops.length;
    return (source, costs) => {
      for (let at = 0; at < indexes.length; at++) costs[indexes[at]] = onFoot[source * indexes.length + at];
      this.lastStops.fill(NO_STOP);
      return new StopSearch(this.visitor, { floor, entries, first: source * slots }, Infinity);
    };
  }

  /** Lowers `costs` by rides, until the `count` cheapest are final. */
  private lower(costs: Float64Array, search: StopSearch, count: number): void {
    const { network, meter } = this.visitor;
    // An older limit only makes the search go on for longer, so it is worked out each time that the search has doubled.
    for (let settled = 0, due = 0; ; settled++) {
      if (settled === due) {
        due = 2 * due + 1;
        search.limit = this.dearestOf(costs, count);
      }
      const stop = search.next();
      if (stop === NO_STOP) return;
      const floor = network.site.floorOfStop[stop];
      const group = this.groups.get(floor);
      if (group === undefined) continue;
      group.exits ??= this.visitor.landing(floor).costsTo(group.ends);
      const { indexes, exits } = group;
      const [soFar, first] = [search.costAt(stop), network.slotOf[stop] * indexes.length];
      meter.spend(indexes.length / ENTRIES_PER_UNIT);
      for (let at = 0; at < indexes.length; at++) {
        if (soFar + exits[first + at] >= costs[indexes[at]]) continue;
        costs[indexes[at]] = soFar + exits[first + at];
        this.lastStops[indexes[at]] = stop;
      }
    }
  }

  /** Of the `count` cheapest. */
  private dearestOf(costs: Float64Array, count: number): number {
    const { meter } = this.visitor;
    if (count < this.usable) {
      meter.spend(costs.length);
      return costs.toSorted()[count - 1];
    }
    meter.spend(costs.length / ENTRIES_PER_UNIT);
    let dearest = 0;
    for (const { indexes } of this.groups.values())
      for (const index of indexes) dearest = Math.max(dearest, costs[index]);
    return dearest;
  }
}

function groupsOf(ends: readonly End[]): Map<number, Group> {
  const groups = new Map<number, Group>();
  for (const [index, end] of ends.entries()) {
    if (end.fault !== undefined) continue;
    const group = groups.get(end.floor.index) ?? { ends: [], indexes: [] };
    groups.set(end.floor.index, group);
    group.ends.push(end);
    group.indexes.push(index);
  }
  return groups;
}
