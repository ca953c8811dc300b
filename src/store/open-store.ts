import { Refusal } from '../base/refusal.js';
import { type Database, reasonOf, type Source, type StoreLog } from './database.js';
import { migrate, type Preparation } from './migrations.js';
import { SqlStore } from './sql-store.js';
import { openSqlite } from './sqlite/sqlite-database.js';
import { openSqliteSource } from './sqlite/sqlite-source.js';
import type { Store } from './store.js';
import { Watchers } from './watchers.js';

export interface StoreOptions {
  /** The folder of the SQLite file, or `:memory:`. */
  readonly dataDir: string;
  /** Chooses PostgreSQL instead. */
  readonly databaseUrl?: string | undefined;
  readonly log?: StoreLog | undefined;
}

const SILENT: StoreLog = { info() {}, warn() {} };

/** On demand, so that a start on SQLite does not pay for loading pg. */
const loadPostgres = () => import('./postgres/postgres-database.js');

/** Opens a store, making or upgrading it as needed. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const database = await openDatabase(options);
  const watchers = new Watchers();
  try {
    await database.listen(watchers);
  } catch (error) {
    await database.close();
    throw cannotOpen(options, error);
  }
  return new SqlStore(database, watchers, options.log ?? SILENT);
}

export async function openDatabase(options: StoreOptions, preparation: Preparation = migrate): Promise<Database> {
  const { dataDir, databaseUrl, log = SILENT } = options;
  try {
    if (!databaseUrl) return await openSqlite(dataDir, preparation);
    return await (await loadPostgres()).openPostgres(databaseUrl, preparation, log);
  } catch (error) {
    throw cannotOpen(options, error);
  }
}

export async function openSource({ dataDir, databaseUrl }: StoreOptions): Promise<Source> {
  return databaseUrl ? (await loadPostgres()).openPostgresSource(databaseUrl) : openSqliteSource(dataDir);
}

export function cannotOpen({ dataDir, databaseUrl }: StoreOptions, error: unknown): Refusal {
  // No part of the URL is quoted: in a malformed one, the password could be anywhere.
  const store = databaseUrl ? 'the PostgreSQL store' : `the store in ${dataDir}`;
  return new Refusal('STORE_UNAVAILABLE', `Cannot open ${store}: ${reasonOf(error)}.`);
}
