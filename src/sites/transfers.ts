// Lower bounds on what is left of a route, which keep a search from the floors that it has no business on. What is
// left is split in two. Fares by the stop are bounded on a graph of the floors, in `Site.leastFaresTo`. Walking and
// boarding are bounded here, on a graph of the connectors, as if every floor were the one that suits best.

import type { Meter } from '../base/meter.js';
import type { Network } from './network.js';

/** The connectors with the most stops are each a shaft, and all others count as one more. */
const MOST_SHAFTS = 64;
const WALKS_PER_UNIT = 48;

/** The least that it costs, on any floor, to leave one shaft and board another. */
export class Transfers {
  readonly count: number;
  /** By stop. */
  readonly shaftOf: Uint8Array;
  /** A row for each shaft that is left. */
  private readonly least: Float64Array;
  /** By shaft: whether its row has taken in all that is known of the walks from it. */
  private readonly isCurrent: Uint8Array;
  /** By stop: whether the walks from it are known to be priced. */
  private readonly isPriced: Uint8Array;
  private readonly stopsOf: number[][];

  constructor(private readonly network: Pick<Network, 'site' | 'slotOf' | 'boarding' | 'tables'>) {
    const { connectors, firstStops, stops } = network.site;
    const longestFirst = [...connectors.keys()].sort(
      (one, other) => connectors[other].stops.length - connectors[one].stops.length,
    );
    this.count = Math.min(connectors.length, MOST_SHAFTS);
    this.shaftOf = new Uint8Array(stops.length);
    this.stopsOf = Array.from({ length: this.count }, () => []);
    for (const [rank, connector] of longestFirst.entries()) {
      const shaft = Math.min(rank, MOST_SHAFTS - 1);
      for (let stop = firstStops[connector]; stop < firstStops[connector + 1]; stop++) {
        this.shaftOf[stop] = shaft;
        if (network.slotOf[stop] >= 0 && network.boarding[connector] < Infinity) this.stopsOf[shaft].push(stop);
      }
    }
    this.least = new Float64Array(this.count ** 2);
    this.isCurrent = new Uint8Array(this.count);
    this.isPriced = new Uint8Array(stops.length);
  }

  /** Whether it has been told that the walks from a stop are priced. */
  knows(stop: number): boolean {
    return this.isPriced[stop] === 1;
  }

  /** Takes note that the walks from a stop are priced, and so bound better. */
  learn(stop: number): void {
    this.isPriced[stop] = 1;
    this.isCurrent[this.shaftOf[stop]] = 0;
  }

  /**
   * By shaft: the least that walking and boarding cost from there on, for one who rides it and for one who leaves it
   * for another. `riding` comes with the least cost from each shaft to the goal on foot, and is lowered.
   */
  boundsWith(riding: Float64Array, meter: Meter): { riding: Float64Array; leaving: Float64Array } {
    const { count, least } = this;
    for (let shaft = 0; shaft < count; shaft++) if (this.isCurrent[shaft] === 0) this.bound(shaft, meter);
    meter.spend(count ** 2 / WALKS_PER_UNIT);
    const leaving = new Float64Array(count).fill(Infinity);
    const isSettled = new Uint8Array(count);
    for (let next = 0, round = 0; round < count; round++) {
      for (let shaft = 0; shaft < count; shaft++) {
        if (isSettled[shaft] === 0 && (isSettled[next] === 1 || riding[shaft] < riding[next])) next = shaft;
      }
      isSettled[next] = 1;
      for (let shaft = 0; shaft < count; shaft++) {
        const cost = least[shaft * count + next] + riding[next];
        if (cost < leaving[shaft]) leaving[shaft] = cost;
        if (cost < riding[shaft]) riding[shaft] = cost;
      }
    }
    return { riding, leaving };
  }

  private bound(shaft: number, meter: Meter): void {
    const { site, slotOf, boarding, tables } = this.network;
    const row = new Float64Array(this.count).fill(Infinity);
    for (const stop of this.stopsOf[shaft]) {
      const { stops, walks } = tables[site.floorOfStop[stop]];
      const first = slotOf[stop] * stops.length;
      meter.spend(stops.length / WALKS_PER_UNIT);
      for (let slot = 0; slot < stops.length; slot++) {
        const cost = walks[first + slot] + boarding[site.connectorOfStop[stops[slot]]];
        const other = this.shaftOf[stops[slot]];
        if (cost < row[other]) row[other] = cost;
      }
    }
    this.least.set(row, shaft * this.count);
    this.isCurrent[shaft] = 1;
  }
}

/** The heuristic of a search for one goal. */
export class Guide {
  private readonly riding: Float64Array;
  private readonly leaving: Float64Array;
  private readonly fares: Float64Array;

  /** `exits` has the cost to the goal from each slot of its floor. */
  constructor(
    private readonly network: Network,
    private readonly floor: number,
    private readonly exits: Float64Array,
    meter: Meter,
  ) {
    const { transfers, tables, site } = network;
    const onFoot = new Float64Array(transfers.count).fill(Infinity);
    for (let slot = 0; slot < exits.length; slot++) {
      const shaft = transfers.shaftOf[tables[floor].stops[slot]];
      onFoot[shaft] = Math.min(onFoot[shaft], exits[slot]);
    }
    ({ riding: this.riding, leaving: this.leaving } = transfers.boundsWith(onFoot, meter));
    this.fares = site.leastFaresTo(floor);
  }

  /** For one who comes to a stop on a ride. */
  aboard(stop: number): number {
    return this.riding[this.network.transfers.shaftOf[stop]] + this.faresFrom(stop);
  }

  /** For one who has alighted at a stop, and walks to another ride. */
  changing(stop: number): number {
    return this.leaving[this.network.transfers.shaftOf[stop]] + this.faresFrom(stop);
  }

  /** For one who has alighted at a stop. */
  alighted(stop: number): number {
    const { site, slotOf } = this.network;
    const changing = this.changing(stop);
    return site.floorOfStop[stop] === this.floor ? Math.min(changing, this.exits[slotOf[stop]]) : changing;
  }

  private faresFrom(stop: number): number {
    const { site, leastScale } = this.network;
    return this.fares[site.floorOfStop[stop]] * leastScale;
  }
}
