import type { Cache } from '../base/cache.js';
import type { Meter } from '../base/meter.js';
import type { Connector, SiteDescription, Stop } from '../contract/sites.js';
import type { LiveMap } from '../grid/live-map.js';
import { MinHeap } from '../indexes/graph/min-heap.js';

type NamedConnector = Connector & { readonly name: string };

/** Roughly, on the heap. */
const BYTES_A_STOP = 200;
const BYTES_A_FLOOR = 200;
const STOPS_PER_UNIT = 8;

export function siteKey(id: string): string {
  return `site ${id}`;
}

/**
 * One revision of a site, with its parts numbered. A floor is a map, by its index in `maps`. The stops of a connector
 * have numbers in a row, so that a ride goes from each to the next.
 */
export class Site {
  readonly id: string;
  readonly revision: number;
  readonly maps: readonly string[];
  /** In the order of their names. */
  readonly connectors: readonly NamedConnector[];
  /** By connector, with one more for the end of the last. */
  readonly firstStops: Int32Array;
  readonly stops: readonly Stop[];
  readonly connectorOfStop: Int32Array;
  readonly floorOfStop: Int32Array;
  /** By floor. */
  readonly stopsOn: readonly (readonly number[])[];
  readonly floorOfMap: ReadonlyMap<string, number>;
  private readonly fares: Float64Array[] = [];

  /** Its stops must be on its maps. */
  constructor(readonly description: SiteDescription) {
    const { id, revision, maps, connectors } = description;
    this.id = id;
    this.revision = revision;
    this.maps = maps;
    this.connectors = Object.keys(connectors)
      .sort()
      .map((name) => ({ name, ...connectors[name] }));
    this.floorOfMap = new Map(maps.map((map, floor) => [map, floor]));
    this.stops = this.connectors.flatMap(({ stops }) => stops);
    this.connectorOfStop = Int32Array.from(this.connectors.flatMap(({ stops }, at) => stops.map(() => at)));
    this.floorOfStop = Int32Array.from(this.stops, ({ map }) => this.floorOfMap.get(map) as number);
    this.firstStops = new Int32Array(this.connectors.length + 1);
    for (const [at, { stops }] of this.connectors.entries())
      this.firstStops[at + 1] = this.firstStops[at] + stops.length;
    const stopsOn = maps.map((): number[] => []);
    for (const [stop, floor] of this.floorOfStop.entries()) stopsOn[floor].push(stop);
    this.stopsOn = stopsOn;
  }

  get bytes(): number {
    const floors = this.maps.length;
    return BYTES_A_STOP * this.stops.length + floors * (BYTES_A_FLOOR + floors * Float64Array.BYTES_PER_ELEMENT);
  }

  /** A stop as the site's description has it: `connectors.lift.stops[2]`. */
  fieldOf(stop: number): string {
    const connector = this.connectorOfStop[stop];
    return `connectors.${this.connectors[connector].name}.stops[${stop - this.firstStops[connector]}]`;
  }

  /** Whether a connector leads from one stop to another. */
  hasRide(from: number, to: number): boolean {
    const connector = this.connectorOfStop[from];
    return connector === this.connectorOfStop[to] && (from < to || (from > to && !this.connectors[connector].oneWay));
  }

  /** By floor: the least that any traveller pays in `perStop` between there and this one. */
  leastFaresTo(goal: number, meter: Meter): Float64Array {
    if (this.fares[goal] !== undefined) return this.fares[goal];
    const { connectors, connectorOfStop, floorOfStop, stopsOn } = this;
    const fares = new Float64Array(this.maps.length).fill(Infinity);
    const queue = new MinHeap();
    const reach = (floor: number, fare: number): void => {
      if (fare >= fares[floor]) return;
      fares[floor] = fare;
      queue.push(fare, floor);
    };
    for (reach(goal, 0); queue.size > 0; ) {
      const [queuedAt, floor] = [queue.leastKey, queue.pop()];
      if (queuedAt > fares[floor]) continue;
      meter.spend(stopsOn[floor].length / STOPS_PER_UNIT);
      for (const stop of stopsOn[floor]) {
        const connector = connectorOfStop[stop];
        const fare = fares[floor] + connectors[connector].perStop;
        if (connectorOfStop[stop - 1] === connector) reach(floorOfStop[stop - 1], fare);
        if (connectorOfStop[stop + 1] === connector) reach(floorOfStop[stop + 1], fare);
      }
    }
    this.fares[goal] = fares;
    return fares;
  }
}

export function cacheSite(cache: Cache, site: Site): Site {
  cache.set(siteKey(site.id), site, { bytes: site.bytes });
  return site;
}

/** A site with one revision of each of its maps. */
export interface Building<Floor extends LiveMap = LiveMap> {
  readonly site: Site;
  readonly maps: readonly Floor[];
  /** Names all those revisions. */
  readonly stamp: string;
}

export function buildingOf<Floor extends LiveMap>(site: Site, maps: readonly Floor[]): Building<Floor> {
  return { site, maps, stamp: [site, ...maps].map(({ revision }) => revision).join() };
}
