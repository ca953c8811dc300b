import type { Cache } from '../base/cache.js';
import { forgetInThreads } from '../base/reclaim.js';

interface Revised {
  readonly id: string;
  readonly revision: number;
}

/** How maps, or sites, are kept in the cache. */
export interface Kind<Value> {
  keyOf(id: string): string;
  /** Caches a revision in place of the last, and returns it as it was cached. */
  keep(cache: Cache, revision: Value): Value;
}

export interface Loaded<Value> {
  readonly value: Value;
  /** Is given the revision as it was cached, before anyone else is. */
  settle?(value: Value): void;
}

/** Reads the latest revision. It may build on `previous`. */
export type Loader<Value> = (id: string, previous: Value | undefined) => Promise<Loaded<Value> | undefined>;

interface Load<Value> {
  readonly value: Promise<Value | undefined>;
  /** The highest revision that was heard of meanwhile. What the load reads may be older. */
  heardOf: number;
}

/**
 * The maps, or the sites, in the cache. It loads one once however many ask, and never gives a revision to someone who
 * asks after a later one was reported to it.
 */
export class RevisionCache<Value extends Revised> {
  readonly counts = { hits: 0, misses: 0 };
  /** Rises whenever a revision that it has given may have ceased to be the latest. */
  changes = 0;

  /** They stay cached, so that the next load only reads what has changed. */
  private readonly outdated = new WeakSet<Value>();
  private readonly loads = new Map<string, Load<Value>>();
  /** For each id that this process is writing, the highest revision that was heard of meanwhile. */
  private readonly writes = new Map<string, number>();

  constructor(
    private readonly cache: Cache,
    private readonly kind: Kind<Value>,
    private readonly read: Loader<Value>,
  ) {}

  get ids(): string[] {
    const prefix = this.kind.keyOf('');
    return this.cache.keys().flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  }

  /** The ids that a missed change matters to: a load or a write under way may bring in what the change replaced. */
  get idsHeldOrComing(): string[] {
    return [...new Set([...this.ids, ...this.loads.keys(), ...this.writes.keys()])];
  }

  /** The latest revision, if it can be had without waiting. */
  held(id: string): Value | undefined {
    const value = this.cache.get<Value>(this.kind.keyOf(id));
    if (value === undefined || this.outdated.has(value)) return undefined;
    this.counts.hits++;
    return value;
  }

  /** As `held`, for a look that is no use of it. */
  peek(id: string): Value | undefined {
    const value = this.last(id);
    return value && this.outdated.has(value) ? undefined : value;
  }

  /** The revision in the cache, outdated or not. */
  last(id: string): Value | undefined {
    return this.cache.peek<Value>(this.kind.keyOf(id));
  }

  /** `undefined` when there is none. */
  async get(id: string): Promise<Value | undefined> {
    const held = this.held(id);
    if (held) return held;
    this.counts.misses++;
    const running = this.loads.get(id);
    return (running?.heardOf === 0 ? running : this.startLoad(id, running)).value;
  }

  /** Reports that the store has reached this revision. */
  outdate(id: string, revision: number): void {
    const value = this.last(id);
    if (value && value.revision < revision) {
      this.outdated.add(value);
      this.changes++;
    }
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
  put(revision: Value, isOutdated = false): Value {
    const last = this.last(revision.id);
    if (last && last.revision >= revision.revision) return last.revision === revision.revision ? last : revision;
    this.changes++;
    const value = this.kind.keep(this.cache, revision);
    if (isOutdated || (this.writes.get(value.id) ?? 0) > value.revision) this.outdated.add(value);
    return value;
  }

  /** Forgets one that has been deleted, here and in the worker threads, unless a later one has been taken in. */
  dropDeleted(id: string): void {
    if (this.peek(id) !== undefined) return;
    this.cache.delete(this.kind.keyOf(id));
    forgetInThreads(this.kind.keyOf(id));
  }

  private startLoad(id: string, before: Load<Value> | undefined): Load<Value> {
    const finish = async (): Promise<Value | undefined> => {
      await before?.value.catch(() => undefined);
      try {
        const loaded = await this.read(id, this.last(id));
        if (loaded === undefined) {
          if (this.last(id)) this.dropDeleted(id);
          return undefined;
        }
        const heardOf = Math.max(load.heardOf, this.loads.get(id)?.heardOf ?? 0);
        const value = this.put(loaded.value, heardOf > loaded.value.revision);
        loaded.settle?.(value);
        return value;
      } finally {
        if (this.loads.get(id) === load) this.loads.delete(id);
      }
    };
    // A load that takes over from another has heard what that one has, though it reads late enough to have it all.
    const load: Load<Value> = { value: finish(), heardOf: 0 };
    this.loads.set(id, load);
    return load;
  }
}
