import { LRUCache } from 'lru-cache';
import { released } from '../base/reclaim.js';
import type { Snapshot } from './snapshot.js';

/** Reads a map's latest revision. It may share the grid of `previous`. */
export type SnapshotReader = (id: string, previous: Snapshot | undefined) => Promise<Snapshot | undefined>;

interface Load {
  snapshot: Promise<Snapshot | undefined>;
  /** The highest revision that was heard of meanwhile. What the load reads may be older. */
  heardOf: number;
}

/**
 * The maps in memory, within a budget of bytes. It loads a map once however many ask, and never gives a revision to
 * someone who asks after a later one was reported to it.
 */
export class MapCache {
  readonly counts = { hits: 0, misses: 0, evictions: 0 };
  private readonly snapshots: LRUCache<string, Snapshot>;
  private readonly loads = new Map<string, Load>();
  /** For each map that this process is writing, the highest revision that was heard of meanwhile. */
  private readonly writes = new Map<string, number>();

  constructor(
    private readonly maxBytes: number,
    private readonly read: SnapshotReader,
  ) {
    this.snapshots = new LRUCache<string, Snapshot>({
      maxSize: maxBytes,
      sizeCalculation: bytesOf,
      disposeAfter: (old, id, reason) => {
        if (reason === 'evict') this.counts.evictions++;
        if (this.snapshots.peek(id)?.shelf !== old.shelf) released(bytesOf(old));
      },
    });
  }

  get bytes(): number {
    return this.snapshots.calculatedSize;
  }

  get ids(): string[] {
    return [...this.snapshots.keys()];
  }

  /** The ids that a missed change matters to: a load or a write under way may bring in what the change replaced. */
  get idsHeldOrComing(): string[] {
    return [...new Set([...this.snapshots.keys(), ...this.loads.keys(), ...this.writes.keys()])];
  }

  /** The map, if it can be had without waiting. */
  held(id: string): Snapshot | undefined {
    const snapshot = this.snapshots.get(id);
    if (snapshot === undefined || snapshot.outdated) return undefined;
    this.counts.hits++;
    return snapshot;
  }

  /** As `held`, for a look that is no use of the map. */
  peek(id: string): Snapshot | undefined {
    const snapshot = this.snapshots.peek(id);
    return snapshot?.outdated ? undefined : snapshot;
  }

  /** `undefined` when there is no such map. */
  async get(id: string): Promise<Snapshot | undefined> {
    const held = this.held(id);
    if (held) return held;
    this.counts.misses++;
    const running = this.loads.get(id);
    return (running?.heardOf === 0 ? running : this.startLoad(id, running)).snapshot;
  }

  /** Reports that the store has reached this revision. */
  outdate(id: string, revision: number): void {
    const snapshot = this.snapshots.peek(id);
    if (snapshot && snapshot.revision < revision) snapshot.outdated = true;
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

  /** Takes in a revision, unless a later one is here. One that is too large for the cache only pushes out the old. */
  put(snapshot: Snapshot): void {
    if ((this.snapshots.peek(snapshot.id)?.revision ?? 0) > snapshot.revision) return;
    snapshot.outdated ||= (this.writes.get(snapshot.id) ?? 0) > snapshot.revision;
    this.snapshots.set(snapshot.id, snapshot);
    if (bytesOf(snapshot) > this.maxBytes) released(bytesOf(snapshot));
  }

  /** Forgets a map that is known to be outdated. */
  dropOutdated(id: string): void {
    if (this.snapshots.peek(id)?.outdated) this.snapshots.delete(id);
  }

  /** Adds to a snapshot's shelf, and counts it if that grid is in the cache. */
  shelve({ id, shelf, mapBytes, baseKey }: Snapshot, key: string, entry: object): void {
    const cached = this.snapshots.peek(id);
    const current = cached?.shelf === shelf ? cached : undefined;
    shelf.add(key, entry, this.maxBytes - (current?.mapBytes ?? mapBytes), current?.baseKey ?? baseKey);
    if (current) this.snapshots.set(id, Object.assign(current.renewed(), { outdated: current.outdated }));
  }

  private startLoad(id: string, before: Load | undefined): Load {
    const finish = async (): Promise<Snapshot | undefined> => {
      await before?.snapshot.catch(() => undefined);
      try {
        const snapshot = await this.read(id, this.snapshots.peek(id));
        if (snapshot === undefined) this.dropOutdated(id);
        else if (this.peek(id)?.revision !== snapshot.revision) {
          // Kept even if it is outdated already: the next load then only reads what has changed.
          snapshot.outdated = this.loads.get(id) !== load || load.heardOf > snapshot.revision;
          this.put(snapshot);
        }
        return snapshot;
      } finally {
        if (this.loads.get(id) === load) this.loads.delete(id);
      }
    };
    const load: Load = { snapshot: finish(), heardOf: 0 };
    this.loads.set(id, load);
    return load;
  }
}

function bytesOf({ mapBytes, shelf }: Snapshot): number {
  return mapBytes + shelf.bytes;
}
