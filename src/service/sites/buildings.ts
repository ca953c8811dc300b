import { type Limits, overLimit } from '../../base/limits.js';
import { bytesOver, mapKey } from '../../grid/cached-maps.js';
import { type Building, buildingOf, type Site, siteKey } from '../../sites/site.js';
import { siteIncomplete } from '../../sites/site-rules.js';
import type { Revision } from '../maps/outline.js';
import type { Repository } from '../maps/repository.js';
import type { Sites } from './sites.js';

interface Gathered {
  readonly building: Building<Revision>;
  /** The count of changes to any map, when the building's maps were last found to be the latest. */
  changes: number;
  usesLeft: number;
}

/** Looking up each map tells the cache that it is in use, so that is done now and then even if none has changed. */
const USES_BETWEEN_LOOKS = 256;
const BYTES_A_MAP = 128;
const LOADS_AT_ONCE = 4;

/** Gathers the maps of sites. While no map changes, a site is had in a time that does not grow with its maps. */
export class Buildings {
  constructor(
    private readonly sites: Sites,
    private readonly repository: Repository,
    private readonly limits: Limits,
  ) {}

  /** The site and its maps, if they can be had without waiting. */
  held(id: string): Building<Revision> | undefined {
    const { cache, maps } = this.repository;
    const site = this.sites.cached.held(id);
    if (site === undefined) return undefined;
    const last = cache.peek<Gathered>(buildingKey(id));
    if (last?.building.site === site && last.changes === maps.changes && last.usesLeft-- > 0) return last.building;
    const latest = site.maps.map((map) => maps.held(map));
    if (!latest.every((map) => map !== undefined)) return undefined;
    const fresh = { changes: maps.changes, usesLeft: USES_BETWEEN_LOOKS };
    if (last?.building.site === site && latest.every((map, floor) => map === last.building.maps[floor]))
      return Object.assign(last, fresh).building;
    const building = buildingOf(site, latest);
    const terms = { bytes: BYTES_A_MAP * latest.length, needs: [siteKey(id), ...site.maps.map(mapKey)] };
    cache.set(buildingKey(id), { building, ...fresh }, terms);
    return building;
  }

  async load(id: string, isFresh: boolean): Promise<Building<Revision>> {
    const site = await (isFresh ? this.sites.fresh(id) : this.sites.site(id));
    const maps = await this.mapsOf(site);
    return this.held(id) ?? buildingOf(site, maps);
  }

  /** They are all held at once, also those that the cache has let go of meanwhile. */
  private async mapsOf(site: Site): Promise<Revision[]> {
    const { repository, limits } = this;
    const maps: Revision[] = [];
    const bases = new Set<string>();
    let bytes = 0;
    while (maps.length < site.maps.length) {
      const ids = site.maps.slice(maps.length, maps.length + LOADS_AT_ONCE);
      for (const [at, map] of (await Promise.all(ids.map((id) => repository.maps.get(id)))).entries()) {
        if (map === undefined) throw siteIncomplete(site, `Its map "${ids[at]}" has been deleted.`);
        maps.push(map);
        bytes += bytesOver(map);
        if (!bases.has(map.base.digest)) bytes += map.base.codes.byteLength;
        bases.add(map.base.digest);
      }
      // What fits in the cache is within its budget, and `held` would give it anyway.
      if (bytes > Math.max(limits.searchBytes, limits.cacheBytes))
        throw overLimit(limits, 'searchBytes', `The site's maps take over ${bytes} bytes`);
    }
    return maps;
  }
}

function buildingKey(id: string): string {
  return `building ${id}`;
}
