import type { Meter } from '../base/meter.js';
import { ensureShapesWithin } from '../grid/shape.js';
import type { AskContext, Miss } from '../questions/traveller.js';
import { unknownName } from '../questions/unknown-names.js';
import { type End, Floor, type WalkRequest } from './floor.js';
import { ensureNamesMatch, fieldsOn, keyOfWalker } from './floor-fields.js';
import { Landing } from './landing.js';
import { Network } from './network.js';
import { type Building, siteKey } from './site.js';
import { siteIncomplete, unitsFault } from './site-rules.js';
import { cachedTable, cacheTable, newTable, type StopTable, stampOf } from './stop-table.js';

/** By floor, what `AskContext.misses` is for a map. */
export type SiteMisses = Map<number, Map<string, Miss>>;

const UNITS_A_FLOOR = 20;

/** For a site, what a `Traveller` is for a map: the state of one request. It looks at a floor only when the answer needs that. */
export class Visitor {
  readonly meter: Meter;
  readonly network: Network;
  private readonly floors = new Map<number, Floor>();
  private readonly landings = new Map<number, Landing>();
  private readonly listed = { cells: 0 };

  constructor(
    readonly building: Building,
    readonly request: WalkRequest,
    readonly context: AskContext,
    private readonly misses?: SiteMisses,
  ) {
    const { avoid = [] } = request;
    this.meter = context.meter;
    ensureShapesWithin(context.limits, avoid);
    this.network = this.networkAvoiding(new Set(avoid.map(({ map }, at) => this.indexOf(map, `avoid[${at}].map`))));
  }

  /** The fields that every answer has. */
  get answerFields() {
    const { site, maps } = this.building;
    return { units: this.request.units ?? maps[0].units, revision: site.revision };
  }

  /** The floor of a map that the request's `field` names. */
  indexOf(map: string, field: string): number {
    const { site } = this.building;
    const index = site.floorOfMap.get(map);
    if (index === undefined) throw unknownName(field, map, site.maps, 'site');
    return index;
  }

  floor(index: number): Floor {
    let floor = this.floors.get(index);
    if (floor === undefined) {
      const { meter, limits, cache } = this.context;
      const misses = new Map<string, Miss>();
      meter.spend(UNITS_A_FLOOR);
      floor = new Floor(index, this.building.maps[index], this.request, { meter, limits, cache, misses }, this.listed);
      this.floors.set(index, floor);
      this.misses?.set(index, misses);
    }
    return floor;
  }

  landing(index: number): Landing {
    let landing = this.landings.get(index);
    if (landing === undefined) {
      landing = new Landing(this.building.site, this.floor(index), this.network.tables[index]);
      this.landings.set(index, landing);
    }
    return landing;
  }

  endAt(stop: number): End {
    const { floorOfStop, stops } = this.building.site;
    return this.floor(floorOfStop[stop]).atStop(stops[stop]);
  }

  /** The table of a stop's floor, in which the walks from that stop are exact. */
  pricedAt(stop: number): StopTable {
    const { site, tables, slotOf, transfers } = this.network;
    const floor = site.floorOfStop[stop];
    if (transfers.knows(stop)) return tables[floor];
    if (Atomics.load(tables[floor].isPriced, slotOf[stop]) === 0) this.landing(floor).price(slotOf[stop]);
    transfers.learn(stop);
    return tables[floor];
  }

  /** The cached network of this kind of traveller, or else a new one that reuses the tables of the unchanged floors. */
  private networkAvoiding(avoided: ReadonlySet<number>): Network {
    const { building, request, meter } = this;
    const { site, maps, stamp } = building;
    const { cache } = this.context;
    const key = `network ${site.id} ${keyOfWalker(request)}`;
    const last = cache.get<Network>(key);
    if (last?.stamp === stamp && avoided.size === 0) return last;

    const disagreement = unitsFault(maps);
    if (disagreement !== undefined) throw siteIncomplete(site, disagreement);
    ensureNamesMatch(building, request, meter);
    const tables = maps.map((map, floor) => {
      const wanted = stampOf(site, map.revision);
      if (last?.tables[floor]?.stamp === wanted && !avoided.has(floor)) return last.tables[floor];
      const own = this.keyOn(floor);
      return cachedTable(cache, own, wanted) ?? cacheTable(newTable(site, this.floor(floor), own), this.floor(floor));
    });
    const network = new Network(site, stamp, tables, request, meter);
    if (avoided.size === 0) cache.set(key, network, { bytes: network.bytes, needs: [siteKey(site.id)] });
    return network;
  }

  /** The cache key of a floor's table, unless the request avoids shapes there. */
  private keyOn(floor: number): string | undefined {
    const { site, maps } = this.building;
    const fields = fieldsOn(maps[floor], this.request, this.meter);
    if (fields.avoid?.length) return undefined;
    return `stops ${site.id} ${maps[floor].id} ${keyOfWalker({ ...fields, turnCost: this.request.turnCost })}`;
  }
}
