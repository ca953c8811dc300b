import { chunksOf, dropBlob } from './blobs.js';
import { batchesOf, type Sql } from './database.js';
import { DamagedData } from './store.js';
import type { BlobRow } from './tables.js';

export interface CopyReport {
  /** Not counting deleted ids, though their revisions are copied too. */
  maps: number;
  bytes: number;
  /** What failed its checksum and was left out. A damaged index is not listed: it will be rebuilt. */
  readonly damage: string[];
}

/** Copies every id, row for row, so that revisions and indexes carry over. It holds one chunk at a time. */
export async function copyRows(from: Sql, to: Sql): Promise<CopyReport> {
  const report: CopyReport = { maps: 0, bytes: 0, damage: [] };
  for (const { id } of await from.selectFrom('maps').select('id').orderBy('id').execute()) {
    const head = await from.selectFrom('maps').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
    await to.insertInto('maps').values(head).execute();
    if (!head.deleted) report.maps++;
    const features = await from.selectFrom('features').selectAll().where('map_id', '=', id).execute();
    for (const batch of batchesOf(features)) await to.insertInto('features').values(batch).execute();
    const blobs = from.selectFrom('blobs').selectAll().where('state', '=', 'live').where('map_id', '=', id);
    for (const blob of await blobs.execute()) await copyBlob(from, to, blob, report);
  }
  return report;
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
