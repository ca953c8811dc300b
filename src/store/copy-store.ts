import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { invalid, Refusal } from '../base/refusal.js';
import { type CopyReport, copyRows } from './copy-rows.js';
import { type Database, inSnapshot, reasonOf, type Sql } from './database.js';
import { FORMATS, migrate, storedFormat } from './migrations.js';
import { cannotOpen, openDatabase, openSource, type StoreOptions } from './open-store.js';
import { SQLITE_FILE } from './sqlite/sqlite-database.js';

/** A store as it is at one moment, in whatever format it has. */
interface Moment {
  readonly format: number;
  copyTo(target: Sql): Promise<CopyReport>;
}

/** Copies a store into one that holds no map, and upgrades the copy. The target gets all of it or nothing. */
export function copyStore(source: StoreOptions, target: StoreOptions): Promise<CopyReport> {
  return atOneMoment(source, ({ format, copyTo }) =>
    using(openInFormat(target, format), ({ writer, engine }) =>
      writer.transaction().execute(async (transaction) => {
        if (await transaction.selectFrom('maps').select('id').limit(1).executeTakeFirst()) {
          throw invalid('The target holds maps already, or has held some. Copy into a new, empty database.');
        }
        if ((await storedFormat(transaction, engine)) !== format) {
          throw invalid(
            'The target has the tables of a later release than the source. Copy into a new, empty database.',
          );
        }
        const report = await copyTo(transaction);
        await migrate(transaction, engine);
        return report;
      }),
    ),
  );
}

/**
 * Writes a store as a data folder, whose file appears only when it is whole. It keeps the store's format, so the
 * release that wrote the store can restore it.
 */
export function backUp(source: StoreOptions, folder: string): Promise<CopyReport> {
  return atOneMoment(source, async ({ format, copyTo }) => {
    if (existsSync(join(folder, SQLITE_FILE))) throw invalid(`${folder} holds a store already. Name a new folder.`);
    await mkdir(folder, { recursive: true });
    const draft = await mkdtemp(join(folder, 'unfinished-'));
    try {
      const report = await using(openInFormat({ dataDir: draft }, format), async ({ writer }) => {
        const copied = await copyTo(writer);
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

function openInFormat(options: StoreOptions, format: number): Promise<Database> {
  return openDatabase(options, (transaction, engine) => migrate(transaction, engine, format));
}

async function atOneMoment(options: StoreOptions, copy: (moment: Moment) => Promise<CopyReport>): Promise<CopyReport> {
  if (!options.databaseUrl && !existsSync(join(options.dataDir, SQLITE_FILE))) {
    throw invalid(`There is no store in ${options.dataDir}. Name the service's data folder with --data.`);
  }
  let isOpen = false;
  return using(openSource(options), (source) =>
    inSnapshot(source, async (snapshot) => {
      const format = await storedFormat(snapshot, source.engine);
      if (format === 0) throw new Error('pathbake has never stored anything there');
      isOpen = true;
      const copyTo = (target: Sql): Promise<CopyReport> =>
        copyRows(snapshot, target, FORMATS[format - 1]).finally(source.ensureSteady);
      return copy({ format, copyTo });
    }),
  ).catch((error) => {
    if (!isOpen) throw cannotOpen(options, error);
    if (error instanceof Refusal && !error.cause) throw error;
    throw new Refusal('STORE_UNAVAILABLE', `Nothing was copied: ${reasonOf(error)}.`);
  });
}

async function using<Resource extends Pick<Database, 'close'>, Result>(
  opening: Promise<Resource>,
  use: (resource: Resource) => Promise<Result>,
): Promise<Result> {
  const resource = await opening;
  return use(resource).finally(() => resource.close());
}
