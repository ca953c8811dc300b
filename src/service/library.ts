import { setImmediate } from 'node:timers/promises';
import { type Limits, MIB } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import { Turnstile } from '../base/turnstile.js';
import type { Profile } from '../movement/profile.js';
import { DamagedData, isOutage, type MapHead, type Store, type StoreWatcher } from '../store/store.js';
import { decode } from '../workers/map-tasks.js';
import type { Pool } from '../workers/pool.js';
import type { BaseIndexes } from './base-indexes.js';
import { GridShelf } from './grid-shelf.js';
import type { Log } from './log.js';
import { MapCache } from './map-cache.js';
import { mapNotFound, type Outline, outlineOf } from './outline.js';
import { Snapshot, type SnapshotKeeper } from './snapshot.js';

export interface LibraryParts {
  readonly store: Store;
  readonly indexes: BaseIndexes;
  readonly pool: Pool;
  readonly limits: Limits;
  readonly log: Log;
  wantIndex(snapshot: Snapshot, profile: Profile): void;
}

/** A larger grid is decoded on another thread. */
const DECODED_INLINE_BYTES = 2 * MIB;

/** Maps that are being read count against no budget yet, so there are few at a time. */
const LOADS_AT_ONCE = 4;
const WAITING_LOADS = 4096;

/** Where the service gets its maps: from the cache, which it keeps true to the store. */
export class Library implements StoreWatcher, SnapshotKeeper {
  readonly cache: MapCache;
  private readonly loads: Turnstile;

  constructor(private readonly parts: LibraryParts) {
    const { cacheBytes, queryMs } = parts.limits;
    this.loads = new Turnstile({ places: LOADS_AT_ONCE, queue: WAITING_LOADS, patienceMs: queryMs / 2, of: 'loads' });
    this.cache = new MapCache(cacheBytes, (id, previous) => this.loads.pass(() => this.read(id, previous)));
    parts.store.watch(this);
  }

  /** The latest revision that this process knows of. */
  async snapshot(id: string): Promise<Snapshot> {
    const snapshot = await this.cache.get(id);
    if (snapshot === undefined) throw mapNotFound(id);
    return snapshot;
  }

  /** The latest revision in the store or, while that is down, in the cache. */
  async freshSnapshot(id: string): Promise<Snapshot> {
    await this.outline(id);
    return this.snapshot(id);
  }

  /** The latest revision in the store, without its cells; or just its number where there is no map. */
  async lookUp(id: string): Promise<{ revision: number; outline?: Outline }> {
    for (;;) {
      const head = await this.parts.store.head(id);
      if (head === undefined) return { revision: 0 };
      this.cache.outdate(id, head.revision);
      if (head.deleted) return { revision: head.revision };
      const outline = await this.outlineAt(head);
      if (outline) return { revision: outline.head.revision, outline };
    }
  }

  /** This revision or a later one; `undefined` if the map has been deleted since. */
  async outlineAt({ id, revision, gridRevision }: MapHead): Promise<Outline | undefined> {
    const cached = this.cache.peek(id);
    if (cached && cached.revision >= revision) return cached.outline;
    const stored = await this.parts.store.load(id, gridRevision);
    if (stored === undefined) return undefined;
    this.cache.outdate(id, stored.head.revision);
    return outlineOf(stored);
  }

  /** For a read: while the store is down, what is cached will do. */
  async outline(id: string): Promise<Outline> {
    const { outline } = await this.lookUp(id).catch((error) => {
      const cached = this.cache.peek(id);
      if (cached === undefined || !isOutage(error)) throw error;
      return cached;
    });
    if (outline === undefined) throw mapNotFound(id);
    return outline;
  }

  /** Takes in a revision that this process has just committed, with its cells if they are new. */
  written(outline: Outline, codes?: Uint8Array): void {
    const { id, revision } = outline.head;
    const before = this.cache.peek(id);
    this.cache.outdate(id, revision);
    if (codes) this.cache.put(new Snapshot(outline, codes, new GridShelf(), this));
    else if (before?.hasGridOf(outline)) this.cache.put(before.renewed(outline));
  }

  deleted(id: string, revision: number): void {
    this.cache.outdate(id, revision);
    this.cache.dropOutdated(id);
  }

  changed(id: string, revision: number): void {
    const wasHeld = this.cache.peek(id) !== undefined;
    this.cache.outdate(id, revision);
    if (!wasHeld || this.cache.peek(id)) return;
    this.cache.get(id).catch((err) => this.parts.log.warn({ err, map: id }, 'could not reload a changed map'));
  }

  mayHaveMissed(): void {
    this.parts.store.revisions(this.cache.idsHeldOrComing).then(
      (revisions) => {
        for (const [id, revision] of revisions) this.changed(id, revision);
      },
      (err) => this.parts.log.warn({ err }, 'could not catch up with the store'),
    );
  }

  shelve(snapshot: Snapshot, key: string, entry: object): void {
    this.cache.shelve(snapshot, key, entry);
  }

  wantIndex(snapshot: Snapshot, profile: Profile): void {
    this.parts.wantIndex(snapshot, profile);
  }

  private async read(id: string, previous: Snapshot | undefined): Promise<Snapshot | undefined> {
    const stored = await this.parts.store.load(id, previous?.outline.head.gridRevision);
    if (stored === undefined) return undefined;
    const outline = outlineOf(stored);
    if (stored.grid === undefined) return previous?.renewed(outline);

    const [index, codes] = await Promise.all([
      this.parts.indexes.read(outline, stored.index),
      this.cellsIn(stored.grid),
    ]);
    const snapshot = new Snapshot(outline, codes, new GridShelf(), this);
    if (index) this.shelve(snapshot, snapshot.baseKey, index);
    return snapshot;
  }

  private async cellsIn(grid: Uint8Array): Promise<Uint8Array> {
    const { pool, limits } = this.parts;
    // The queries for the index go out first, so that the database works meanwhile.
    await setImmediate();
    try {
      if (grid.byteLength <= DECODED_INLINE_BYTES) return decode(grid).codes;
      return (await pool.run('decode', grid, AbortSignal.timeout(limits.writeMs))).codes;
    } catch (error) {
      throw error instanceof Refusal && error.status < 500 ? new DamagedData(error.message) : error;
    }
  }
}
