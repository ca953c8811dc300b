import { statfs } from 'node:fs/promises';
import { sql } from 'kysely';
import { MIB } from '../../base/limits.js';
import { type Sql, unavailable } from '../database.js';
import type { ThreadedConnection } from './threaded-connection.js';

export const PAGE_BYTES = 16_384;
export const CHECKPOINT_BYTES = 4 * MIB;
/** Blobs leave this much of the disk for the write-ahead log, without which not even a delete could be written. */
const RESERVED_BYTES = 2 * CHECKPOINT_BYTES;
/** Shrinking moves pages through the log, so a little unused space is kept for the next write instead. */
const MOST_UNUSED_SHARE = 1 / 16;
const PAGES_A_STEP = MIB / PAGE_BYTES;

interface Pages {
  readonly page_count: number;
  readonly freelist_count: number;
  /** 0 in a file that cannot shrink. */
  readonly auto_vacuum: number;
}

const PAGES = sql<Pages>`select * from pragma_page_count, pragma_freelist_count, pragma_auto_vacuum`;

/** The room that the SQLite file takes, and has left, on its disk. */
export class DiskSpace {
  constructor(
    private readonly folder: string,
    private readonly reader: Sql,
    private readonly writer: Sql,
    private readonly writing: ThreadedConnection,
  ) {}

  /** Only an empty file can be made so without being written anew. */
  async makeShrinkable(): Promise<void> {
    if ((await pagesOf(this.writer)).page_count === 0) await this.writing.runScript('pragma auto_vacuum = incremental');
  }

  async ensureRoom(bytes: number): Promise<void> {
    const { bavail, bsize, blocks } = await statfs(this.folder).catch((error) =>
      Promise.reject(unavailable('down', error)),
    );
    const spare = Math.max(0, bavail * bsize - RESERVED_BYTES);
    // Some network file systems report no size at all.
    if (bytes <= spare || blocks === 0) return;
    const room = spare + (await pagesOf(this.reader)).freelist_count * PAGE_BYTES;
    if (bytes > room) throw unavailable('full', `${this.folder} has room for ${room} bytes, not ${bytes}`);
  }

  async shrink(signal: AbortSignal): Promise<void> {
    const { page_count, freelist_count, auto_vacuum } = await pagesOf(this.reader);
    if (auto_vacuum === 0 || freelist_count <= page_count * MOST_UNUSED_SHARE) return;
    for (let left = freelist_count; left > 0 && !signal.aborted; left -= PAGES_A_STEP) {
      // As a prepared statement, it would stop after one page.
      await this.writer
        .transaction()
        .execute(() => this.writing.runScript(`pragma incremental_vacuum(${PAGES_A_STEP})`));
    }
    // The file is cut only by a checkpoint.
    this.writing.checkpointSoon();
  }
}

async function pagesOf(db: Sql): Promise<Pages> {
  return (await PAGES.execute(db)).rows[0];
}
