import { access, constants, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Release, Sql } from '../database.js';
import { migrate, type Preparation } from '../migrations.js';
import { Repeater } from '../repeater.js';
import type { Notice, Watchers } from '../watchers.js';
import { CHECKPOINT_BYTES, DiskSpace, PAGE_BYTES } from './disk-space.js';
import { FileLocks } from './file-locks.js';
import { ThreadedConnection } from './threaded-connection.js';
import { sqlOver } from './threaded-dialect.js';

export const SQLITE_FILE = 'pathbake.db';
/** How often a process looks for the writes of others that share its folder. */
const POLL_MS = 25;
/** How soon it reads the notices again regardless, in case that failed. */
const REREAD_MS = 1000;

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
    shrink: nothing,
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
  private readonly space: DiskSpace;
  private polls: Repeater | undefined;
  private lastNotice = 0;

  constructor(folder: string) {
    const path = join(folder, SQLITE_FILE);
    this.reading = new ThreadedConnection({ path });
    this.writing = new ThreadedConnection({ path, checkpointBytes: CHECKPOINT_BYTES });
    this.reader = sqlOver(this.reading);
    this.writer = sqlOver(this.writing);
    this.locks = new FileLocks(join(folder, 'locks'));
    this.space = new DiskSpace(path, this.reader, this.writer, this.writing);
  }

  async prepare(preparation: Preparation): Promise<void> {
    await this.writing.runScript(SETTINGS);
    await this.space.makeShrinkable();
    await this.writer.transaction().execute((transaction) => preparation(transaction, 'sqlite'));
    await this.useWriteAheadLog();
    // After a migration, SQLite refuses a checkpoint as "locked" until the connection has read a table.
    await this.writing.runScript('select 1 from store_format');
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

  ensureRoom(bytes: number): Promise<void> {
    return this.space.ensureRoom(bytes);
  }

  shrink(signal: AbortSignal): Promise<void> {
    return this.space.shrink(signal);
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
