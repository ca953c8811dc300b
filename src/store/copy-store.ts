import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { invalid, Refusal } from '../base/refusal.js';
import { type CopyReport, copyRows } from './copy-rows.js';
import { type Database, inSnapshot, reasonOf, type Sql } from './database.js';
import { requireCurrentFormat } from './migrations.js';
import { openDatabase, type StoreOptions } from './open-store.js';
import { SQLITE_FILE } from './sqlite/sqlite-database.js';

/** Copies a store, as it is at one moment, into one that holds no map. The target gets all of it or nothing. */
export function copyStore(source: StoreOptions, target: StoreOptions): Promise<CopyReport> {
  return fromSnapshot(source, (snapshot) =>
    using(openDatabase(target), ({ writer }) =>
      writer.transaction().execute(async (transaction) => {
        if (await transaction.selectFrom('maps').select('id').limit(1).executeTakeFirst()) {
          throw invalid('The target holds maps already, or has held some. Copy into a new, empty database.');
        }
        return copyRows(snapshot, transaction);
      }),
    ),
  );
}

/** Writes a store, as it is at one moment, as a data folder. Its file appears only when it is whole. */
export function backUp(source: StoreOptions, folder: string): Promise<CopyReport> {
  return fromSnapshot(source, async (snapshot) => {
    if (existsSync(join(folder, SQLITE_FILE))) throw invalid(`${folder} holds a store already. Name a new folder.`);
    await mkdir(folder, { recursive: true });
    const draft = await mkdtemp(join(folder, 'unfinished-'));
    try {
      const report = await using(openDatabase({ dataDir: draft }), async ({ writer }) => {
        const copied = await copyRows(snapshot, writer);
        // Closing would do this too, but would not say if it failed.
        await sql`pragma wal_checkpoint(truncate)`.execute(writer);
        return copied;
      });
      await rename(join(draft, SQLITE_FILE), join(folder, SQLITE_FILE));
      return report;
    } finally {
      await rm(draft, { recursive: true });
    }
  });
}

async function fromSnapshot(source: StoreOptions, copy: (snapshot: Sql) => Promise<CopyReport>): Promise<CopyReport> {
  if (!source.databaseUrl && !existsSync(join(source.dataDir, SQLITE_FILE))) {
    throw invalid(`There is no store in ${source.dataDir}. Name the service's data folder with --data.`);
  }
  const opening = openDatabase(source, requireCurrentFormat);
  return using(opening, (database) => inSnapshot(database, copy)).catch((error) => {
    if (error instanceof Refusal && !error.cause) throw error;
    throw new Refusal('STORE_UNAVAILABLE', `Nothing was copied: ${reasonOf(error)}.`);
  });
}

async function using<Result>(
  opening: Promise<Database>,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = await opening;
  return use(database).finally(() => database.close());
}
