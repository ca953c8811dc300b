import { type NewBlob, replaceBlobs, withStagedBlobs } from './blobs.js';
import { batchesOf, type Database, type Sql } from './database.js';
import { headOf } from './read-maps.js';
import type { Change, MapHead, StoredFeature } from './store.js';
import type { MapRow } from './tables.js';
import type { Notice } from './watchers.js';

type GridChange = Extract<Change, { type: 'grid' }>;

/** Makes the first of the revisions that `notices` name that follows on from the latest. */
export function writeRevision(
  database: Database,
  id: string,
  change: Change,
  notices: AsyncIterable<Notice>,
): Promise<MapHead | undefined> {
  const publish = async (staged: readonly string[]): Promise<MapHead | undefined> => {
    for await (const notice of notices) {
      const head = await database.writer.transaction().execute(async (transaction) => {
        const row = await advanceHead(transaction, notice, change);
        if (!row) return undefined;
        await apply(transaction, id, change, staged);
        await database.announce(transaction, notice);
        return headOf(row);
      });
      if (head) return head;
    }
    return undefined;
  };
  return change.type === 'grid' ? withStagedBlobs(database, id, blobsOf(change), publish) : publish([]);
}

function blobsOf({ grid, sources = [] }: GridChange): NewBlob[] {
  return [
    { role: 'grid', name: '', bytes: grid },
    ...sources.map(({ name, bytes }): NewBlob => ({ role: 'source', name, bytes })),
  ];
}

/** The compare-and-swap. It also locks the map's row, which puts all writers of one map in line. */
function advanceHead(transaction: Sql, { id, revision }: Notice, change: Change): Promise<MapRow | undefined> {
  const stamp = { revision, seed: null, updated_at: new Date().toISOString() };
  const base = transaction
    .updateTable('maps')
    .where('id', '=', id)
    .where('revision', '=', revision - 1)
    .returningAll();
  if (change.type !== 'grid') {
    const deleted = change.type === 'delete' ? 1 : 0;
    return base
      .where('deleted', '=', 0)
      .set({ ...stamp, deleted })
      .executeTakeFirst();
  }
  const { summary, seed = null } = change;
  const row: MapRow = { ...stamp, id, grid_revision: revision, deleted: 0, summary, seed };
  if (revision > 1) return base.set(row).executeTakeFirst();
  return transaction
    .insertInto('maps')
    .values(row)
    .onConflict((clash) => clash.doNothing())
    .returningAll()
    .executeTakeFirst();
}

async function apply(transaction: Sql, id: string, change: Change, staged: readonly string[]): Promise<void> {
  switch (change.type) {
    case 'grid':
      await replaceBlobs(transaction, id, change.sources ? ['grid', 'index', 'source'] : ['grid', 'index'], staged);
      if (change.features) await replaceFeatures(transaction, id, change.features);
      return;
    case 'delete':
      await replaceBlobs(transaction, id, ['grid', 'index', 'source'], []);
      return replaceFeatures(transaction, id, []);
    case 'put-feature':
      return putFeatures(transaction, id, [change.feature]);
    case 'delete-feature':
      await transaction
        .deleteFrom('features')
        .where((is) => is.and({ map_id: id, kind: change.kind, name: change.name }))
        .execute();
  }
}

async function replaceFeatures(transaction: Sql, id: string, features: readonly StoredFeature[]): Promise<void> {
  await transaction.deleteFrom('features').where('map_id', '=', id).execute();
  for (const batch of batchesOf(features)) await putFeatures(transaction, id, batch);
}

async function putFeatures(transaction: Sql, id: string, features: readonly StoredFeature[]): Promise<void> {
  await transaction
    .insertInto('features')
    .values(features.map(({ kind, name, json }) => ({ map_id: id, kind, name, json })))
    .onConflict((clash) =>
      clash.columns(['map_id', 'kind', 'name']).doUpdateSet((row) => ({ json: row.ref('excluded.json') })),
    )
    .execute();
}
