import { stat, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { MIB } from '../../base/limits.js';
import { type Sql, unavailable } from '../database.js';
import { CHECKPOINT } from './checkpointer.js';
import type { ThreadedConnection } from './threaded-connection.js';

export const PAGE_BYTES = 16_384;
export const CHECKPOINT_BYTES = 4 * MIB;
/** Blobs leave this much of the disk for the write-ahead log, without which not even a delete could be written. */
const RESERVED_BYTES = 2 * CHECKPOINT_BYTES;
/** Shrinking writes pages anew, so a little unused space is kept for the next write instead. */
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
    private readonly path: string,
    private readonly reader: Sql,
    private readonly writer: Sql,
    private readonly writing: ThreadedConnection,
  ) {}

  /** Lets a new file shrink. One that has tables would have to be written anew. */
  async makeShrinkable(): Promise<void> {
    if ((await pagesOf(this.writer)).page_count === 0) await this.writing.runScript('pragma auto_vacuum = incremental');
  }

  async ensureRoom(bytes: number): Promise<void> {
    const folder = dirname(this.path);
    const { bavail, bsize, blocks } = await statfs(folder).catch(failAsDown);
    const spare = Math.max(0, bavail * bsize - RESERVED_BYTES);
    // Some network file systems report no size at all.
    if (bytes <= spare || blocks === 0) return;
    const room = spare + (await pagesOf(this.reader)).freelist_count * PAGE_BYTES + (await this.uncutBytes());
    if (bytes > room) throw unavailable('full', `${folder} has room for ${room} bytes, not ${bytes}`);
  }

  /** Moves the last pages into unused ones, and cuts the file. What a long read holds up is left for the next call. */
  async shrink(signal: AbortSignal): Promise<void> {
    const { page_count, freelist_count, auto_vacuum } = await pagesOf(this.reader);
    const isDue = auto_vacuum !== 0 && freelist_count > page_count * MOST_UNUSED_SHARE;
    for (let left = isDue ? freelist_count : 0; left > 0 && !signal.aborted; left -= PAGES_A_STEP) {
      const started = performance.now();
      if ((await this.checkpoint()) > 2 * PAGES_A_STEP) return;
      // As a prepared statement, it would stop after one page.
      await this.writer
        .transaction()
        .execute(() => this.writing.runScript(`pragma incremental_vacuum(${PAGES_A_STEP})`));
      // Other processes only poll for the write lock, and would seldom find it free.
      await sleep(performance.now() - started);
    }
    if ((await this.uncutBytes()) > 0) await this.checkpoint();
  }

  /** Gives the number of pages that readers have kept in the log. */
  private async checkpoint(): Promise<number> {
    const { rows } = await sql.raw<{ log: number; checkpointed: number }>(CHECKPOINT).execute(this.writer);
    return rows[0].log - rows[0].checkpointed;
  }

  /** What the file has past its last page. Only a checkpoint that empties the log cuts that off. */
  private async uncutBytes(): Promise<number> {
    const { size } = await stat(this.path).catch(failAsDown);
    return Math.max(size - (await pagesOf(this.reader)).page_count * PAGE_BYTES, 0);
  }
}

async function pagesOf(db: Sql): Promise<Pages> {
  return (await PAGES.execute(db)).rows[0];
}

function failAsDown(error: unknown): never {
  throw unavailable('down', error);
}
