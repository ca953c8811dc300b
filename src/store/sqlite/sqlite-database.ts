import { access, constants, mkdir, statfs } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { MIB } from '../../base/limits.js';
import { type Database, type Release, type Sql, unavailable } from '../database.js';
import { migrate, type Preparation } from '../migrations.js';
import { Repeater } from '../repeater.js';
import type { Notice, Watchers } from '../watchers.js';
import { FileLocks } from './file-locks.js';
import { ThreadedConnection } from './threaded-connection.js';
import { sqlOver } from './threaded-dialect.js';

export const SQLITE_FILE = 'pathbake.db';
/** How often a process looks for the writes of others that share its folder. */
const POLL_MS = 25;
/** How soon it reads the notices again regardless, in case that failed. */
const REREAD_MS = 1000;

const PAGE_BYTES = 16_384;
export const CHECKPOINT_BYTES = 4 * MIB;
/** Blobs leave this much of the disk for the write-ahead log, without which not even a delete could be written. */
const RESERVED_BYTES = 2 * CHECKPOINT_BYTES;

export const WAIT_FOR_LOCKS = 'pragma busy_timeout = 10000';

/** A `Checkpointer` takes the place of SQLite's own checkpoints. */
const SETTINGS = `
  ${WAIT_FOR_LOCKS};
  pragma page_size = ${PAGE_BYTES};
  pragma synchronous = full;
  pragma fullfsync = on;
  pragma foreign_keys = on;
  pragma wal_autocheckpoint = 0;
  pragma journal_size_limit = ${CHECKPOINT_BYTES}`;

export async function openSqlite(dataDir: string, preparation: Preparation): Promise<Database> {
  if (dataDir === ':memory:') return openInMemory();
  const folder = resolve(dataDir);
  await mkdir(folder, { recursive: true });
  // SQLite would report this as error 14, with no words.
  await access(folder, constants.W_OK);
  const database = new SqliteFile(folder);
  try {
    await database.prepare(preparation);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** No other process can see it, so there is nobody to tell, hear or shut out. */
async function openInMemory(): Promise<Database> {
  const db = sqlOver(new ThreadedConnection({ path: ':memory:' }));
  await migrate(db, 'sqlite');
  const nothing = async (): Promise<void> => {};
  return {
    engine: 'sqlite',
    reader: db,
    writer: db,
    ensureRoom: nothing,
    announce: nothing,
    listen: nothing,
    tryLock: async () => nothing,
    close: () => db.destroy(),
  };
}

/** Reads have a connection of their own, so that they wait neither for the disk nor for another process's lock. */
class SqliteFile implements Database {
  readonly engine = 'sqlite';
  readonly reader: Sql;
  readonly writer: Sql;
  private readonly reading: ThreadedConnection;
  private readonly writing: ThreadedConnection;
  private readonly locks: FileLocks;
  private polls: Repeater | undefined;
  private lastNotice = 0;

  constructor(private readonly folder: string) {
    const path = join(folder, SQLITE_FILE);
    this.reading = new ThreadedConnection({ path });
    this.writing = new ThreadedConnection({ path, checkpointBytes: CHECKPOINT_BYTES });
    this.reader = sqlOver(this.reading);
    this.writer = sqlOver(this.writing);
    this.locks = new FileLocks(join(folder, 'locks'));
  }

  async prepare(preparation: Preparation): Promise<void> {
    await this.writing.runScript(SETTINGS);
    await this.writer.transaction().execute((transaction) => preparation(transaction, 'sqlite'));
    await this.useWriteAheadLog();
    await this.reading.runScript(SETTINGS);
  }

  /** SQLite refuses this switch at once, whatever the busy timeout, while another process that is starting has a lock. */
  private async useWriteAheadLog(triesLeft = 100): Promise<void> {
    try {
      await this.writing.runScript('pragma journal_mode = wal');
    } catch (error) {
      if (triesLeft === 0) throw error;
      await sleep(Math.random() * POLL_MS);
      await this.useWriteAheadLog(triesLeft - 1);
    }
  }

  async ensureRoom(bytes: number): Promise<void> {
    const { bavail, bsize, blocks } = await statfs(this.folder).catch((error) =>
      Promise.reject(unavailable('down', error)),
    );
    const spare = Math.max(0, bavail * bsize - RESERVED_BYTES);
    // Some network file systems report no size at all.
    if (bytes <= spare || blocks === 0) return;
    const { rows } = await sql<{ freelist_count: number }>`pragma freelist_count`.execute(this.reader);
    const room = spare + rows[0].freelist_count * PAGE_BYTES;
    if (bytes > room) throw unavailable('full', `${this.folder} has room for ${room} bytes, not ${bytes}`);
  }

  async announce(transaction: Sql, notice: Notice): Promise<void> {
    await transaction.replaceInto('notices').values(notice).execute();
  }

  async listen(watchers: Watchers): Promise<void> {
    const newest = this.reader.selectFrom('notices').select('sequence').orderBy('sequence', 'desc').limit(1);
    this.lastNotice = (await newest.executeTakeFirst())?.sequence ?? 0;
    this.polls = new Repeater(REREAD_MS, () => this.poll(watchers).catch(() => watchers.lostTouch()));
    this.reading.watch(POLL_MS, () => this.polls?.runWithin(0));
  }

  private async poll(watchers: Watchers): Promise<void> {
    const news = this.reader.selectFrom('notices').selectAll().where('sequence', '>', this.lastNotice);
    for (const notice of await news.orderBy('sequence').execute()) {
      this.lastNotice = notice.sequence;
      watchers.hear(notice);
    }
    watchers.inTouch();
  }

  tryLock(name: string): Promise<Release | undefined> {
    return this.locks.tryLock(name);
  }

  async close(): Promise<void> {
    await this.polls?.stop();
    await this.locks.releaseAll();
    await this.reading.close();
    await this.writing.close();
  }
}
