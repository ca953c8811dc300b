import { Kysely, PostgresDialect, sql } from 'kysely';
import type { Database, Release, Sql, StoreLog } from '../database.js';
import type { Preparation } from '../migrations.js';
import type { Notice, Watchers } from '../watchers.js';
import { guardedPool } from './guarded-pool.js';
import { CHANNEL, Session } from './session.js';

export async function openPostgres(url: string, preparation: Preparation, log: StoreLog): Promise<Database> {
  // pg would read anything else as a database's name, and its error would quote it, password and all.
  if (!/^postgres(ql)?:\/\//.test(url))
    throw new Error('the URL must look like postgres://USER:PASSWORD@HOST/DATABASE');
  const database = new Postgres(url, log);
  try {
    await database.writer.transaction().execute(async (transaction) => {
      await sql`select pg_advisory_xact_lock(hashtextextended('pathbake migration', 0))`.execute(transaction);
      await preparation(transaction, 'postgres');
    });
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Reads have a pool of their own, so that writers who queue for one map's row cannot starve them. */
class Postgres implements Database {
  readonly reader: Sql;
  readonly writer: Sql;
  private session: Session | undefined;

  constructor(
    private readonly url: string,
    private readonly log: StoreLog,
  ) {
    this.reader = new Kysely({ dialect: new PostgresDialect({ pool: guardedPool(url) }) });
    this.writer = new Kysely({ dialect: new PostgresDialect({ pool: guardedPool(url) }) });
  }

  /** The server's disk cannot be seen from here. It says itself when it is full. */
  async ensureRoom(): Promise<void> {}

  async announce(transaction: Sql, notice: Notice): Promise<void> {
    await sql`select pg_notify(${CHANNEL}, ${JSON.stringify(notice)})`.execute(transaction);
  }

  listen(watchers: Watchers): Promise<void> {
    this.session = new Session(this.url, watchers, this.log);
    return this.session.start();
  }

  async tryLock(name: string): Promise<Release | undefined> {
    return this.session?.tryLock(name);
  }

  async close(): Promise<void> {
    await Promise.all([this.session?.close(), this.reader.destroy(), this.writer.destroy()]);
  }
}
