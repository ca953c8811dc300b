import type { Meter } from '../base/meter.js';
import { bytesHeld } from '../base/shared-memory.js';
import { activeAmong } from '../movement/rules.js';
import type { WalkerFields } from './floor-fields.js';
import type { Site } from './site.js';
import type { StopTable } from './stop-table.js';
import { Transfers } from './transfers.js';

export const NO_SLOT = -1;

const STOPS_PER_UNIT = 8;

/** The stops of a site as a graph, for one kind of traveller on one revision of each map. Costs are in its units. */
export class Network {
  /** By stop: its slot in its floor's table, or `NO_SLOT` if it cannot be stood on. */
  readonly slotOf: Int32Array;
  /** By connector: its `cost`, or `Infinity` if it is not active. */
  readonly boarding: Float64Array;
  /** By connector. */
  readonly perStop: Float64Array;
  /** No connector's costs are scaled by less. */
  readonly leastScale: number;
  /** At any angle: whether the lines on every floor are the shortest that there are. */
  readonly isExact: boolean | undefined;
  /** To board where one has alighted is of use only to ride straight back, which may be cheaper than a turn. */
  readonly mayReboard: boolean;
  readonly transfers: Transfers;

  /** `tables` is by floor, and `stamp` is that of their building. */
  constructor(
    readonly site: Site,
    readonly stamp: string,
    readonly tables: StopTable[],
    { connectors: switches, turnCost = 0 }: WalkerFields,
    meter: Meter,
  ) {
    const { connectors, stops, firstStops, floorOfStop } = site;
    meter.spend(stops.length / STOPS_PER_UNIT);
    this.slotOf = new Int32Array(stops.length).fill(NO_SLOT);
    for (const table of tables)
      for (let slot = 0; slot < table.stops.length; slot++) this.slotOf[table.stops[slot]] = slot;
    const active = new Set(activeAmong(connectors, switches, meter));
    const scaleOf = (connector: number): number => tables[floorOfStop[firstStops[connector]]].scale;
    this.boarding = Float64Array.from(connectors, (one, at) => (active.has(one) ? one.cost * scaleOf(at) : Infinity));
    this.perStop = Float64Array.from(connectors, ({ perStop }, at) => perStop * scaleOf(at));
    this.leastScale = Math.min(...tables.map(({ scale }) => scale));
    this.isExact = tables.some(({ isExact }) => isExact !== undefined)
      ? tables.every(({ isExact }) => isExact)
      : undefined;
    this.mayReboard = turnCost > 0;
    this.transfers = new Transfers(this);
  }

  /** With its tables, which it may outlast in the cache. */
  get bytes(): number {
    return [this, this.transfers, ...this.tables].reduce((sum, part) => sum + bytesHeld(part), 0);
  }

  /** What a ride between two stops of a connector costs. */
  fare(from: number, to: number): number {
    const connector = this.site.connectorOfStop[from];
    return this.boarding[connector] + this.perStop[connector] * Math.abs(to - from);
  }
}
