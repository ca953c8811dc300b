// Lower bounds on what is left of a route, which keep a search from the floors that it has no business on. What is
// left is split in two. Fares by the stop are bounded on a graph of the floors, in `Site.leastFaresTo`. Walking and
// boarding are bounded on a graph of the connectors, in `Transfers`, as if every floor were the one that suits best.

import type { Meter } from '../base/meter.js';
import type { Network } from './network.js';
import type { Leg, Start } from './stop-search.js';

/** The heuristic of a search for one goal. */
export class Heuristic {
  /** By shaft: the least cost on foot from any of its stops on the goal's floor, and the first and last of those. */
  private readonly onFoot: number[];
  private readonly firstExit: number[];
  private readonly lastExit: number[];
  /** By shaft: the least that walking and boarding cost one who leaves it for another ride. */
  private readonly leaving: number[];
  private readonly fares: Float64Array;

  /** `exits` has the cost to the goal from each slot of its floor. */
  constructor(
    private readonly network: Network,
    private readonly floor: number,
    private readonly exits: ArrayLike<number>,
    meter: Meter,
  ) {
    const { transfers, tables, site } = network;
    const { stops } = tables[floor];
    this.onFoot = transfers.byShaft(Infinity);
    this.firstExit = transfers.byShaft(Infinity);
    this.lastExit = transfers.byShaft(-Infinity);
    for (let slot = 0; slot < stops.length; slot++) {
      const shaft = transfers.shaftOf[stops[slot]];
      this.onFoot[shaft] = Math.min(this.onFoot[shaft], exits[slot]);
      this.firstExit[shaft] = Math.min(this.firstExit[shaft], stops[slot]);
      this.lastExit[shaft] = Math.max(this.lastExit[shaft], stops[slot]);
    }
    this.leaving = transfers.leavingCosts(this.onFoot, meter);
    this.fares = site.leastFaresTo(floor, meter);
  }

  /** A cheap way to the goal by one ride, with which a search can pass over most others. */
  directLeg({ floor, entries, first }: Start): Leg | undefined {
    const { network, exits } = this;
    const { site, transfers, slotOf } = network;
    const { stops } = network.tables[floor];
    let best: Leg | undefined;
    for (let slot = 0; slot < stops.length; slot++) {
      const from = stops[slot];
      const to = this.lastExit[transfers.shaftOf[from]];
      if (to < 0 || !site.hasRide(from, to)) continue;
      const cost = entries[first + slot] + network.fare(from, to) + exits[slotOf[to]];
      if (cost < (best?.cost ?? Infinity)) best = { cost, rides: [{ from, to }] };
    }
    return best;
  }

  /** For one who comes to a stop on a ride, and either stays on it to the goal's floor or changes somewhere. */
  aboard(stop: number): number {
    const { transfers, site, perStop } = this.network;
    const shaft = transfers.shaftOf[stop];
    const fares = this.faresFrom(stop);
    const changing = this.leaving[shaft] + fares;
    if (this.onFoot[shaft] + fares >= changing) return changing;
    const stopsLeft = Math.max(this.firstExit[shaft] - stop, stop - this.lastExit[shaft]);
    const staying = this.onFoot[shaft] + Math.max(fares, stopsLeft * perStop[site.connectorOfStop[stop]]);
    return Math.min(staying, changing);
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
