import { Refusal } from '../base/refusal.js';
import { dropBlob, nameOf, readBlob } from './blobs.js';
import { type Database, type Release, reasonOf, type StoreLog } from './database.js';
import { listHeads, readHead, readMap, readRevisions, readSource } from './read-maps.js';
import {
  type Change,
  DamagedData,
  type IndexAddress,
  isOutage,
  type MapHead,
  type Page,
  type Rebase,
  type Store,
  type StoredIndex,
  type StoredMap,
  type StoreWatcher,
} from './store.js';
import { findIndexBlob, writeIndex } from './stored-indexes.js';
import { Sweeper } from './sweeper.js';
import type { BlobHandle } from './tables.js';
import type { Notice, Watchers } from './watchers.js';
import { writeRevision } from './write-maps.js';

/** The store, on either database. */
export class SqlStore implements Store {
  private readonly sweeper: Sweeper;
  private readonly calls = new Set<Promise<unknown>>();
  private readonly claims = new Set<string>();
  private closing: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly watchers: Watchers,
    private readonly log: StoreLog,
  ) {
    this.sweeper = new Sweeper(database.writer, log);
    this.sweeper.sweepSoon();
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

  async load(id: string, knownGridRevision?: number): Promise<StoredMap | undefined> {
    const map = await this.call(() => readMap(this.database, id, knownGridRevision));
    return map && { ...map, index: map.index && this.indexIn(map.index) };
  }

  source(id: string, name?: string): ReturnType<Store['source']> {
    return this.call(() => readSource(this.database, id, name));
  }

  async commit(id: string, base: number, change: Change, rebase?: Rebase): Promise<MapHead | undefined> {
    const notices = this.noticesToTry(id, base, rebase);
    try {
      return await this.call(() => writeRevision(this.database, id, change, notices));
    } finally {
      if (change.type === 'grid' || change.type === 'delete') this.sweeper.sweepSoon();
    }
  }

  async findIndex(id: string, gridRevision: number): Promise<StoredIndex | undefined> {
    const blob = await this.call(() => findIndexBlob(this.database.reader, id, gridRevision));
    return blob && this.indexIn(blob);
  }

  saveIndex(address: IndexAddress, index: SharedArrayBuffer): Promise<void> {
    return this.call(() => writeIndex(this.database, address, index)).finally(() => this.sweeper.sweepSoon());
  }

  async claimIndex({ id, gridRevision, key }: IndexAddress): Promise<Release | undefined> {
    const name = JSON.stringify([id, gridRevision, key]);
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
    return { key: nameOf(blob), bytes: blob.size, read: () => this.call(() => this.readIndex(blob)) };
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

  private async *noticesToTry(id: string, first: number, rebase: Rebase | undefined): AsyncGenerator<Notice> {
    for (let base: number | undefined = first; base !== undefined; base = await rebase?.()) {
      yield this.watchers.noticeOf(id, base + 1);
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
