import { type NewBlob, replaceBlobs, withStagedBlobs } from './blobs.js';
import type { Database, Sql } from './database.js';
import type { IndexAddress } from './store.js';
import type { BlobRow } from './tables.js';

export function findIndexBlob(db: Sql, id: string, gridRevision: number): Promise<BlobRow | undefined> {
  return db
    .selectFrom('blobs')
    .innerJoin('maps', 'maps.id', 'blobs.map_id')
    .selectAll('blobs')
    .where((is) => is.and({ state: 'live', map_id: id, role: 'index', grid_revision: gridRevision }))
    .executeTakeFirst();
}

export async function writeIndex(database: Database, address: IndexAddress, index: SharedArrayBuffer): Promise<void> {
  const blob: NewBlob = { role: 'index', name: address.key, bytes: new Uint8Array(index) };
  await withStagedBlobs(database, address.id, [blob], (staged) =>
    database.writer.transaction().execute(async (transaction) => {
      if (!(await holdGrid(transaction, address))) return undefined;
      await replaceBlobs(transaction, address.id, ['index'], staged);
      return staged;
    }),
  );
}

/** Locks the map's row if it still has this grid, by an update that changes nothing: SQLite has no FOR UPDATE. */
async function holdGrid(transaction: Sql, { id, gridRevision }: IndexAddress): Promise<boolean> {
  const { numUpdatedRows } = await transaction
    .updateTable('maps')
    .set({ grid_revision: gridRevision })
    .where((is) => is.and({ id, grid_revision: gridRevision, deleted: 0 }))
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}
