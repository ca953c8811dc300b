import { sql } from 'kysely';
import { chunksOf, dropBlob } from './blobs.js';
import { ROWS_PER_STATEMENT, type Sql } from './database.js';
import type { Format } from './migrations.js';
import { DamagedData, SITE_MARK } from './store.js';
import type { BlobRow } from './tables.js';

/** An older format's tables are not those of `Tables`. */
type AnyTables = Record<string, Record<string, unknown>>;

export interface CopyReport {
  /** Not counting deleted ids, though their revisions are copied too. */
  maps: number;
  sites: number;
  bytes: number;
  /** What failed its checksum and was left out. A damaged index is not listed: it will be rebuilt. */
  readonly damage: string[];
}

/**
 * Copies between two stores of one format, row for row, so that revisions and indexes carry over. It names as few
 * columns as it can, to serve every format, and holds one batch of rows or one chunk at a time.
 */
export async function copyRows(from: Sql, to: Sql, { tables }: Format): Promise<CopyReport> {
  for (const [table, key] of Object.entries(tables)) await copyTable(from, to, table, key);
  const heads = await from.selectFrom('maps').select('id').where('deleted', '=', 0).execute();
  const sites = heads.filter(({ id }) => id.startsWith(SITE_MARK)).length;
  const report: CopyReport = { maps: heads.length - sites, sites, bytes: 0, damage: [] };
  const blobs = from.selectFrom('blobs').selectAll().where('state', '=', 'live').orderBy('map_id');
  for (const blob of await blobs.execute()) await copyBlob(from, to, blob, report);
  return report;
}

async function copyTable(from: Sql, to: Sql, table: string, key: readonly string[]): Promise<void> {
  const columns = sql.join(key.map(sql.ref));
  const inOrder = from.withTables<AnyTables>().selectFrom(table).selectAll().orderBy(columns).limit(ROWS_PER_STATEMENT);
  for (let rows = await inOrder.execute(); rows.length > 0; ) {
    await to.withTables<AnyTables>().insertInto(table).values(rows).execute();
    const lastKey = sql.join(key.map((column) => rows[rows.length - 1][column]));
    rows = await inOrder.where(sql<boolean>`(${columns}) > (${lastKey})`).execute();
  }
}

async function copyBlob(from: Sql, to: Sql, blob: BlobRow, report: CopyReport): Promise<void> {
  await to.insertInto('blobs').values(blob).execute();
  try {
    for await (const chunk of chunksOf(from, blob)) await to.insertInto('chunks').values(chunk).execute();
    report.bytes += blob.size;
  } catch (error) {
    if (!(error instanceof DamagedData)) throw error;
    // Anything but an index stays, cut short, so that the copy too reports it as damaged.
    if (blob.role === 'index') await dropBlob(to, blob);
    else report.damage.push(error.message);
  }
}
