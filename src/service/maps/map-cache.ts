import type { Cache } from '../../base/cache.js';
import { cacheMap, mapKey } from '../../grid/cached-maps.js';
import type { Revision } from './outline.js';

export interface Loaded {
  readonly map: Revision;
  /** Is given the map as it was cached, before anyone else is. */
  settle?(map: Revision): void;
}

/** Reads a map's latest revision. It may build on `previous`. */
export type Loader = (id: string, previous: Revision | undefined) => Promise<Loaded | undefined>;

interface Load {
  readonly map: Promise<Revision | undefined>;
  /** The highest revision that was heard of meanwhile. What the load reads may be older. */
  heardOf: number;
}

/**
 * The maps in the cache. It loads a map once however many ask, and never gives a revision to someone who asks after a
 * later one was reported to it.
 */
export class MapCache {
  readonly counts = { hits: 0, misses: 0, evictions: 0 };

  /** They stay cached, so that the next load only reads what has changed. */
  private readonly outdated = new WeakSet<Revision>();
  private readonly loads = new Map<string, Load>();
  /** For each map that this process is writing, the highest revision that was heard of meanwhile. */
  private readonly writes = new Map<string, number>();

  constructor(
    private readonly cache: Cache,
    private readonly read: Loader,
  ) {
    cache.onEvict = ({ key }) => {
      if (key.startsWith(mapKey(''))) this.counts.evictions++;
    };
  }

  get ids(): string[] {
    const prefix = mapKey('');
    return this.cache.keys().flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  }

  /** The ids that a missed change matters to: a load or a write under way may bring in what the change replaced. */
  get idsHeldOrComing(): string[] {
    return [...new Set([...this.ids, ...this.loads.keys(), ...this.writes.keys()])];
  }

  /** The map, if it can be had without waiting. */
  held(id: string): Revision | undefined {
    const map = this.cache.get<Revision>(mapKey(id));
    if (map === undefined || this.outdated.has(map)) return undefined;
    this.counts.hits++;
    return map;
  }

  /** As `held`, for a look that is no use of the map. */
  peek(id: string): Revision | undefined {
    const map = this.last(id);
    return map && this.outdated.has(map) ? undefined : map;
  }

  /** The revision in the cache, outdated or not. */
  last(id: string): Revision | undefined {
    return this.cache.peek<Revision>(mapKey(id));
  }

  /** `undefined` when there is no such map. */
  async get(id: string): Promise<Revision | undefined> {
    const held = this.held(id);
    if (held) return held;
    this.counts.misses++;
    const running = this.loads.get(id);
    return (running?.heardOf === 0 ? running : this.startLoad(id, running)).map;
  }

  /** Reports that the store has reached this revision. */
  outdate(id: string, revision: number): void {
    const map = this.last(id);
    if (map && map.revision < revision) this.outdated.add(map);
    const load = this.loads.get(id);
    if (load) load.heardOf = Math.max(load.heardOf, revision);
    const heardOf = this.writes.get(id);
    if (heardOf !== undefined) this.writes.set(id, Math.max(heardOf, revision));
  }

  /** Word of another process's later write can come before our own commit returns, and must not be forgotten. */
  async duringWrite<Result>(id: string, write: () => Promise<Result>): Promise<Result> {
    this.writes.set(id, 0);
    try {
      return await write();
    } finally {
      this.writes.delete(id);
    }
  }

  /** Takes in a revision, unless it or a later one is here. One that is too large for the cache only pushes out the old. */
  put(revision: Revision, isOutdated = false): Revision {
    const last = this.last(revision.id);
    if (last && last.revision >= revision.revision) return last.revision === revision.revision ? last : revision;
    const map = cacheMap(this.cache, revision);
    if (isOutdated || (this.writes.get(map.id) ?? 0) > map.revision) this.outdated.add(map);
    return map;
  }

  /** Forgets a map that is known to be outdated. */
  dropOutdated(id: string): void {
    if (this.peek(id) === undefined) this.cache.delete(mapKey(id));
  }

  private startLoad(id: string, before: Load | undefined): Load {
    const finish = async (): Promise<Revision | undefined> => {
      await before?.map.catch(() => undefined);
      try {
        const loaded = await this.read(id, this.last(id));
        if (loaded === undefined) return void this.dropOutdated(id);
        const heardOf = Math.max(load.heardOf, this.loads.get(id)?.heardOf ?? 0);
        const map = this.put(loaded.map, heardOf > loaded.map.revision);
        loaded.settle?.(map);
        return map;
      } finally {
        if (this.loads.get(id) === load) this.loads.delete(id);
      }
    };
    // A load that takes over from another has heard what that one has, though it reads late enough to have it all.
    const load: Load = { map: finish(), heardOf: 0 };
    this.loads.set(id, load);
    return load;
  }
}
