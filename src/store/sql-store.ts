import { randomUUID } from 'node:crypto';
import { Refusal } from '../base/refusal.js';
import { damaged, dropBlob, readBlob } from './blobs.js';
import { type Database, type Release, reasonOf, type StoreLog } from './database.js';
import { findBlob } from './holdings.js';
import {
  listHeads,
  readBounds,
  readDueMaps,
  readHead,
  readHeldIndexes,
  readMap,
  readRevisions,
  readSource,
} from './read-maps.js';
import {
  type Change,
  DamagedData,
  isOutage,
  type Known,
  type MapHead,
  type NewIndex,
  type Page,
  type Store,
  type StoredIndex,
  type StoredMap,
  type StoreWatcher,
} from './store.js';
import { Sweeper } from './sweeper.js';
import type { BlobHandle } from './tables.js';
import type { Watchers } from './watchers.js';
import { leaseMap, writeIndex, writeRevision } from './write-maps.js';

/** The store, on either database. */
export class SqlStore implements Store {
  private readonly sweeper: Sweeper;
  private readonly calls = new Set<Promise<unknown>>();
  private readonly claims = new Set<string>();
  /** Names this process in its leases. */
  private readonly writer = randomUUID();
  private closing: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly watchers: Watchers,
    private readonly log: StoreLog,
  ) {
    this.sweeper = new Sweeper(database, log);
  }

  head(id: string): Promise<MapHead | undefined> {
    return this.call(() => readHead(this.database.reader, id));
  }

  list(page: Page): Promise<MapHead[]> {
    return this.call(() => listHeads(this.database.reader, page));
  }

  revisions(ids: readonly string[]): Promise<Map<string, number>> {
    return this.call(() => readRevisions(this.database.reader, ids));
  }

  async load(id: string, known?: Known): Promise<StoredMap | undefined> {
    const rows = await this.call(() => readMap(this.database, id, known));
    if (rows === undefined) return undefined;
    const { blobs, ...map } = rows;
    const grid = blobs.find(({ role }) => role === 'grid');
    const indexes = blobs.filter(({ role }) => role === 'index');
    const readGrid = async (): Promise<Uint8Array | undefined> => {
      if (grid === undefined) throw damaged({ map_id: id, role: 'grid' }, 'it is missing');
      return this.call(() => readBlob(this.database.reader, grid));
    };
    return { ...map, readGrid, indexes: new Map(indexes.map((blob) => [blob.name, this.indexIn(blob)])) };
  }

  boundsSince(id: string, revision: number): ReturnType<Store['boundsSince']> {
    return this.call(() => readBounds(this.database.reader, id, revision));
  }

  dueMaps(): ReturnType<Store['dueMaps']> {
    return this.call(() => readDueMaps(this.database.reader));
  }

  source(id: string, name?: string): ReturnType<Store['source']> {
    return this.call(() => readSource(this.database, id, name));
  }

  async commit(id: string, base: number, change: Change): Promise<MapHead | undefined> {
    try {
      return await this.call(() =>
        writeRevision(this.database, this.watchers.noticeOf(id, base + 1), change, this.writer),
      );
    } finally {
      if (change.reset || change.droppedIndexes?.length || change.type === 'delete') this.sweeper.sweepSoon();
    }
  }

  lease(id: string, ms: number): Promise<boolean> {
    return this.call(() => leaseMap(this.database.writer, id, this.writer, Math.ceil(Date.now() + ms)));
  }

  async findIndex(key: string): Promise<StoredIndex | undefined> {
    const blob = await this.call(() => findBlob(this.database.reader, 'index', key));
    return blob && this.indexIn(blob);
  }

  async heldIndex(id: string, slot: string): Promise<StoredIndex | undefined> {
    const blob = (await this.call(() => readHeldIndexes(this.database.reader, id))).find(({ name }) => name === slot);
    return blob && this.indexIn(blob);
  }

  holdIndex(head: Known, index: NewIndex): Promise<boolean> {
    return this.call(() => writeIndex(this.database, head, index)).finally(() => this.sweeper.sweepSoon());
  }

  async claimIndex(name: string): Promise<Release | undefined> {
    if (this.claims.has(name)) return undefined;
    this.claims.add(name);
    let unlock: Release | undefined;
    try {
      unlock = await this.call(() => this.database.tryLock(name));
    } finally {
      if (!unlock) this.claims.delete(name);
    }
    return unlock && once(() => unlock().finally(() => this.claims.delete(name)));
  }

  watch(watcher: StoreWatcher): void {
    this.watchers.add(watcher);
  }

  async ping(): Promise<void> {
    await this.call(() => this.database.reader.selectFrom('store_format').select('version').execute());
  }

  close(): Promise<void> {
    this.closing ??= Promise.allSettled([...this.calls, this.sweeper.stop()]).then(() => this.database.close());
    return this.closing;
  }

  private indexIn(blob: BlobHandle): StoredIndex {
    const { digest, size, note, holders } = blob;
    return {
      key: digest ?? '',
      bytes: size,
      note,
      isShared: holders > 1,
      read: () => this.call(() => this.readIndex(blob)),
    };
  }

  private async readIndex(blob: BlobHandle): Promise<SharedArrayBuffer | undefined> {
    try {
      return (await readBlob(this.database.reader, blob))?.buffer;
    } catch (error) {
      if (!(error instanceof DamagedData)) throw error;
      this.log.warn({ map: blob.map_id, reason: error.message }, 'dropped a damaged index');
      await dropBlob(this.database.writer, blob);
      return undefined;
    }
  }

  /** Runs one call so that `close` waits for it, and so that a failure of the database is noted. */
  private async call<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.closing) throw new Refusal('STORE_UNAVAILABLE', 'The service is shutting down. Try again shortly.');
    const running = work();
    this.calls.add(running);
    try {
      return await running;
    } catch (error) {
      if (isOutage(error)) this.log.warn({ reason: reasonOf(error) }, 'the store is unavailable');
      // Even a call that only waited too long may have been the one that was to catch up with a write.
      if (error instanceof Refusal) this.watchers.lostTouch();
      throw error;
    } finally {
      this.calls.delete(running);
    }
  }
}

function once(release: Release): Release {
  let released: Promise<void> | undefined;
  return () => {
    released ??= release();
    return released;
  };
}
