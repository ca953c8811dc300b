import type { Meter } from '../base/meter.js';
import type { Network } from './network.js';

/** A shaft is a connector, except that those with the fewest stops count as one, since there may be only this many. */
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

  constructor(private readonly network: Pick<Network, 'site' | 'slotOf' | 'boarding' | 'tables' | 'mayReboard'>) {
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

  /** One value for each shaft, in a plain array, which is far quicker to make than a typed one. */
  byShaft(value: number): number[] {
    return this.stopsOf.map(() => value);
  }

  /**
   * By shaft: the least that walking and boarding cost one who leaves it for another ride, by Dijkstra's algorithm.
   * `onFoot` has the least cost from each shaft to the goal.
   */
  leavingCosts(onFoot: readonly number[], meter: Meter): number[] {
    const { count, least } = this;
    for (let shaft = 0; shaft < count; shaft++) if (this.isCurrent[shaft] === 0) this.bound(shaft, meter);
    meter.spend(count ** 2 / WALKS_PER_UNIT);
    const leaving = this.byShaft(Infinity);
    // A shaft that is settled has NaN, which is neither less nor more than any cost.
    const riding = [...onFoot];
    for (let cost = Math.min(...riding), next = riding.indexOf(cost); cost < Infinity; ) {
      const [settled, soFar] = [next, cost];
      riding[settled] = Number.NaN;
      cost = Infinity;
      for (let shaft = 0; shaft < count; shaft++) {
        const through = least[shaft * count + settled] + soFar;
        if (through < leaving[shaft]) leaving[shaft] = through;
        if (through < riding[shaft]) riding[shaft] = through;
        if (riding[shaft] < cost) {
          cost = riding[shaft];
          next = shaft;
        }
      }
    }
    return leaving;
  }

  private bound(shaft: number, meter: Meter): void {
    const { site, slotOf, boarding, tables, mayReboard } = this.network;
    const row = new Float64Array(this.count).fill(Infinity);
    for (const stop of this.stopsOf[shaft]) {
      const { stops, walks } = tables[site.floorOfStop[stop]];
      const first = slotOf[stop] * stops.length;
      meter.spend(stops.length / WALKS_PER_UNIT);
      for (let slot = 0; slot < stops.length; slot++) {
        if (stops[slot] === stop && !mayReboard) continue;
        const cost = walks[first + slot] + boarding[site.connectorOfStop[stops[slot]]];
        const other = this.shaftOf[stops[slot]];
        if (cost < row[other]) row[other] = cost;
      }
    }
    this.least.set(row, shaft * this.count);
    this.isCurrent[shaft] = 1;
  }
}
