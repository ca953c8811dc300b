import { Refusal } from '../base/refusal.js';
import { type Database, reasonOf, type StoreLog } from './database.js';
import { SqlStore } from './sql-store.js';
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

export async function openDatabase(options: StoreOptions): Promise<Database> {
  const { dataDir, databaseUrl, log = SILENT } = options;
  try {
    // Imported on demand, so that neither engine's users pay for loading the other.
    if (databaseUrl) return await (await import('./postgres/postgres-database.js')).openPostgres(databaseUrl, log);
    return await (await import('./sqlite/sqlite-database.js')).openSqlite(dataDir);
  } catch (error) {
    throw cannotOpen(options, error);
  }
}

function cannotOpen({ dataDir, databaseUrl }: StoreOptions, error: unknown): Refusal {
  // No part of the URL is quoted: in a malformed one, the password could be anywhere.
  const store = databaseUrl ? 'the PostgreSQL store (PATHBAKE_DATABASE_URL)' : `the store in ${dataDir}`;
  return new Refusal('STORE_UNAVAILABLE', `Cannot open ${store}: ${reasonOf(error)}.`);
}
