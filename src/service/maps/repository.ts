import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Cache } from '../../base/cache.js';
import { type Limits, MIB } from '../../base/limits.js';
import { Refusal } from '../../base/refusal.js';
import { Semaphore } from '../../base/semaphore.js';
import { baseKey, cacheMap, mapKey } from '../../grid/cached-maps.js';
import type { Base } from '../../grid/live-map.js';
import { allIndexesOf, holdIndexes } from '../../indexes/cached-indexes.js';
import {
  DamagedData,
  isOutage,
  type MapHead,
  type Store,
  type StoredMap,
  type StoreWatcher,
} from '../../store/store.js';
import { decode } from '../../workers/map-tasks.js';
import type { Pool } from '../../workers/pool.js';
import { readIndexes } from '../indexing/stored-indexes.js';
import type { Log } from '../log.js';
import { type Loaded, RevisionCache } from '../revision-cache.js';
import { isWhole, mapNotFound, type Outline, outlineOf, type Revision } from './outline.js';

export interface RepositoryParts {
  readonly store: Store;
  readonly pool: Pool;
  readonly limits: Limits;
  readonly log: Log;
}

interface RepositoryEvents {
  /** This process has written or loaded a revision. `before` is the last that it knew, if it has one at hand. */
  revised: [before: Outline | undefined, after: Outline];
  deleted: [id: string];
  /** Any process has written to a map; with no id, to any map. */
  news: [id?: string];
}

/** A larger grid is decoded on another thread. */
const DECODED_INLINE_BYTES = 2 * MIB;

/** Maps that are being read count against no budget yet, so there are few at a time. */
const LOADS_AT_ONCE = 4;
const WAITING_LOADS = 4096;

/** Where the service gets its maps: from the cache, which it keeps true to the store. */
export class Repository extends EventEmitter<RepositoryEvents> implements StoreWatcher {
  readonly cache: Cache;
  readonly maps: RevisionCache<Revision>;
  /** How many maps have been pushed out of the cache. */
  evictions = 0;
  private readonly loads: Semaphore;

  constructor(private readonly parts: RepositoryParts) {
    super();
    const { cacheBytes, queryMs } = parts.limits;
    this.loads = new Semaphore({ places: LOADS_AT_ONCE, queue: WAITING_LOADS, patienceMs: queryMs / 2, of: 'loads' });
    this.cache = new Cache(cacheBytes);
    this.maps = new RevisionCache<Revision>(this.cache, { keyOf: mapKey, keep: cacheMap }, (id, previous) =>
      this.loads.pass(() => this.read(id, previous)),
    );
    this.cache.onEvict = ({ key }) => {
      if (key.startsWith(mapKey(''))) this.evictions++;
    };
    parts.store.watch(this);
  }

  /** The latest revision that this process knows of. */
  async map(id: string): Promise<Revision> {
    const map = await this.maps.get(id);
    if (map === undefined) throw mapNotFound(id);
    return map;
  }

  /** The latest revision in the store or, while that is down, in the cache. */
  async freshMap(id: string): Promise<Revision> {
    await this.outline(id);
    return this.map(id);
  }

  /** The latest revision in the store, with its cells only if they are at hand; or just its number where there is no map. */
  async lookUp(id: string): Promise<{ revision: number; outline?: Outline }> {
    for (;;) {
      const head = await this.parts.store.head(id);
      if (head === undefined) return { revision: 0 };
      this.maps.outdate(id, head.revision);
      if (head.deleted) return { revision: head.revision };
      const outline = await this.outlineAt(head);
      if (outline) return { revision: outline.revision, outline };
    }
  }

  /** This revision or a later one; `undefined` if the map has been deleted since. */
  async outlineAt({ id, revision, gridRevision }: MapHead): Promise<Outline | undefined> {
    const cached = this.maps.last(id);
    if (cached && cached.revision >= revision) return cached;
    this.maps.outdate(id, revision);
    if (cached?.head.gridRevision === gridRevision) return this.maps.get(id);
    const stored = await this.parts.store.load(id);
    if (stored === undefined) return undefined;
    this.maps.outdate(id, stored.head.revision);
    return outlineOf(stored);
  }

  /** For a read: while the store is down, what is cached will do. */
  async outline(id: string): Promise<Outline> {
    const { outline } = await this.lookUp(id).catch((error) => {
      const cached = this.maps.peek(id);
      if (cached === undefined || !isOutage(error)) throw error;
      return { outline: cached };
    });
    if (outline === undefined) throw mapNotFound(id);
    return outline;
  }

  /** Takes in a revision that this process has just committed. A copy has its original's indexes. */
  written(before: Outline | undefined, after: Outline, original?: Outline): void {
    const { cache, maps } = this;
    const indexes = original && allIndexesOf(cache, original.id);
    maps.outdate(after.id, after.revision);
    const outline = isWhole(after) ? maps.put(after) : after;
    if (indexes && maps.last(after.id) === outline) holdIndexes(cache, after.id, indexes);
    this.emit('revised', before, outline);
    this.emit('news', after.id);
  }

  deleted(id: string, revision: number): void {
    this.maps.outdate(id, revision);
    this.maps.dropDeleted(id);
    this.emit('deleted', id);
    this.emit('news', id);
  }

  changed(id: string, revision: number): void {
    const wasHeld = this.maps.last(id) !== undefined;
    this.maps.outdate(id, revision);
    this.emit('news', id);
    if (!wasHeld || this.maps.peek(id)) return;
    this.maps.get(id).catch((err) => this.parts.log.warn({ err, map: id }, 'could not reload a changed map'));
  }

  mayHaveMissed(): void {
    this.emit('news');
    this.parts.store.revisions(this.maps.idsHeldOrComing).then(
      (revisions) => {
        for (const [id, revision] of revisions) this.changed(id, revision);
      },
      (err) => this.parts.log.warn({ err }, 'could not catch up with the store'),
    );
  }

  private async read(id: string, previous: Revision | undefined): Promise<Loaded<Revision> | undefined> {
    const stored = await this.parts.store.load(id, previous?.head);
    if (stored === undefined) return void this.emit('deleted', id);
    const outline = outlineOf(stored, previous);
    const announce = (map: Revision): boolean => this.emit('revised', previous, map);
    if (isWhole(outline)) return { value: outline, settle: announce };

    const [indexes, base] = await Promise.all([
      readIndexes(outline, stored.indexes, this.cache, this.parts.limits),
      this.cache.get<Base>(baseKey(outline.base)) ?? this.baseOf(outline, stored),
    ]);
    if (base === undefined) return this.read(id, previous);
    const settle = (map: Revision): void => {
      if (this.maps.last(id) === map)
        holdIndexes(this.cache, id, new Map([...allIndexesOf(this.cache, id), ...indexes]));
      announce(map);
    };
    return { value: { ...outline, base }, settle };
  }

  /** `undefined` when the map has been given another meanwhile. */
  private async baseOf({ base }: Outline, stored: StoredMap): Promise<Base | undefined> {
    const { pool, limits } = this.parts;
    const grid = await stored.readGrid();
    if (grid === undefined) return undefined;
    // The queries for the index go out first, so that the database works meanwhile.
    await setImmediate();
    try {
      const isSmall = grid.byteLength <= DECODED_INLINE_BYTES;
      return {
        ...base,
        codes: isSmall ? decode(grid) : await pool.run('decode', grid, AbortSignal.timeout(limits.writeMs)),
      };
    } catch (error) {
      throw error instanceof Refusal && error.status < 500 ? new DamagedData(error.message) : error;
    }
  }
}
