import { Kysely, PostgresDialect, sql } from 'kysely';
import type { Database, Release, Source, Sql, StoreLog } from '../database.js';
import type { Preparation } from '../migrations.js';
import type { Notice, Watchers } from '../watchers.js';
import { GuardedPool } from './guarded-pool.js';
import { CHANNEL, Session } from './session.js';

export async function openPostgres(url: string, preparation: Preparation, log: StoreLog): Promise<Database> {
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

/** Takes no lock and needs no right but to read, so it works on a standby too. */
export function openPostgresSource(url: string): Source {
  const reader = pooled(url);
  return { engine: 'postgres', reader, ensureSteady: async () => {}, close: () => reader.destroy() };
}

function pooled(url: string): Sql {
  return new Kysely({ dialect: new PostgresDialect({ pool: new GuardedPool(url) }) });
}

/** Reads have a pool of their own, so that writers who queue for one map's row cannot starve them. */
class Postgres implements Database {
  readonly engine = 'postgres';
  readonly reader: Sql;
  readonly writer: Sql;
  private session: Session | undefined;

  constructor(
    private readonly url: string,
    private readonly log: StoreLog,
  ) {
    this.reader = pooled(url);
    this.writer = pooled(url);
  }

  /** The server's disk cannot be seen from here. It says itself when it is full. */
  async ensureRoom(): Promise<void> {}

  /** That is the job of the server's autovacuum. */
  async shrink(): Promise<void> {}

  async announce(transaction: Sql, notice: Notice): Promise<void> {
    await sql`select pg_notify(${CHANNEL}, ${JSON.stringify(notice)})`.execute(transaction);
  }

  async listen(watchers: Watchers): Promise<void> {
    this.session = new Session(this.url, watchers, this.log);
    await this.session.start();
    if (await this.session.hears((channel) => sql`select pg_notify(${channel}, '')`.execute(this.writer))) return;
    this.log.warn(
      {},
      'notices do not arrive, so writes by other replicas will be missed: put the pooler in session mode',
    );
  }

  async tryLock(name: string): Promise<Release | undefined> {
    return this.session?.tryLock(name);
  }

  async close(): Promise<void> {
    await Promise.all([this.session?.close(), this.reader.destroy(), this.writer.destroy()]);
  }
}
