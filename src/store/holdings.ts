import { type NewBlob, publishBlobs, readBlob, withStagedBlobs } from './blobs.js';
import { batchesOf, type Database, type Sql } from './database.js';
import { DamagedData } from './store.js';
import type { BlobHandle, HoldingRow } from './tables.js';

/** What a map is to hold. Without `bytes`, only a blob that is stored already will do. */
export interface NewHolding extends Pick<HoldingRow, 'role' | 'name'> {
  readonly digest: string;
  readonly bytes?: Uint8Array;
  readonly note?: string;
}

export type Holding = Omit<HoldingRow, 'map_id'>;

/** Ends a transaction that counted on something which another has changed. Starting over may succeed. */
export class Overtaken extends Error {}

export function findBlob(db: Sql, role: HoldingRow['role'], digest: string): Promise<BlobHandle | undefined> {
  return db
    .selectFrom('blobs')
    .selectAll()
    .where((is) => is.and({ digest, role, state: 'live' }))
    .executeTakeFirst();
}

function holdingsOf(db: Sql, id: string): Promise<HoldingRow[]> {
  return db.selectFrom('holdings').selectAll().where('map_id', '=', id).execute();
}

/** Finds or stages a blob for each, and lets `publish` give them to the map in a transaction of its own. */
export async function withBlobsFor<Result>(
  database: Database,
  mapId: string,
  wanted: readonly NewHolding[],
  publish: (holdings: Holding[], staged: readonly string[]) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const found: (string | undefined)[] = [];
  const missing: NewBlob[] = [];
  for (const { role, digest, bytes, note = '' } of wanted) {
    const blob = await findBlob(database.reader, role, digest);
    // An upload must be able to mend a damaged map, so what it would share is read first.
    const isSound = blob !== undefined && (role === 'index' || (await isWhole(database, blob)));
    found.push(isSound ? blob.id : undefined);
    if (isSound) continue;
    if (bytes === undefined) return undefined;
    missing.push({ role, digest, bytes, note });
  }
  return withStagedBlobs(database, mapId, missing, (staged) => {
    const unused = [...staged];
    const holdings = wanted.map(({ role, name }, position) => {
      return { role, name: JSON.stringify(name), position, blob_id: found[position] ?? (unused.shift() as string) };
    });
    return publish(holdings, staged).catch((error) => {
      if (error instanceof Overtaken) return undefined;
      throw error;
    });
  });
}

/** The map's row must be locked. A blob dies with its last holder. */
export async function changeHoldings(
  transaction: Sql,
  id: string,
  {
    lost,
    gained,
    staged = [],
  }: { lost(old: Holding): boolean; gained: readonly Holding[]; staged?: readonly string[] },
): Promise<void> {
  await publishBlobs(transaction, staged);
  const old = (await holdingsOf(transaction, id)).filter(lost);
  for (const { role, name } of old) {
    await transaction
      .deleteFrom('holdings')
      .where((is) => is.and({ map_id: id, role, name }))
      .execute();
  }
  const changes = new Map<string, number>();
  for (const { blob_id } of old) changes.set(blob_id, (changes.get(blob_id) ?? 0) - 1);
  for (const { blob_id } of gained) changes.set(blob_id, (changes.get(blob_id) ?? 0) + 1);
  // In one order, so that two transactions cannot each wait for a blob that the other has locked.
  for (const blobId of [...changes.keys()].sort()) await countHolders(transaction, blobId, changes.get(blobId) ?? 0);
  for (const batch of batchesOf(gained)) {
    await transaction
      .insertInto('holdings')
      .values(batch.map((holding) => ({ ...holding, map_id: id })))
      .execute();
  }
}

async function countHolders(transaction: Sql, blobId: string, change: number): Promise<void> {
  const blob = transaction.updateTable('blobs').where('id', '=', blobId).where('state', '=', 'live');
  const counted = await blob
    .set((row) => ({ holders: row('holders', '+', change) }))
    .returning('holders')
    .executeTakeFirst();
  if (counted === undefined && change > 0) throw new Overtaken();
  if (counted?.holders === 0) await blob.set({ state: 'dead' }).execute();
}

/** A damaged blob loses its digest, so that nothing more comes to share it. */
async function isWhole({ reader, writer }: Database, blob: BlobHandle): Promise<boolean> {
  try {
    return (await readBlob(reader, blob)) !== undefined;
  } catch (error) {
    if (!(error instanceof DamagedData)) throw error;
    await writer.updateTable('blobs').set({ digest: null }).where('id', '=', blob.id).execute();
    return false;
  }
}
