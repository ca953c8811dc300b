import { crc32 } from 'node:zlib';
import { sql } from 'kysely';
import { batchesOf, type Database, type Sql } from './database.js';
import { changeHoldings, type Holding, type NewHolding, Overtaken, withBlobsFor } from './holdings.js';
import { headOf, readHead } from './read-maps.js';
import type { Change, FeatureName, Known, MapHead, NewIndex, StoredFeature } from './store.js';
import { CHECKPOINT, type MapRow } from './tables.js';
import type { Notice } from './watchers.js';

/** A checkpoint leaves this many changes in the log, for replicas that are a little behind. */
const KEPT_CHANGES = 32;

/** A change to more features than this is not listed: reading them all is as quick. */
const MOST_LISTED_FEATURES = 256;

const NO_BYTES = new Uint8Array(0);

/** Makes the revision that `notice` names, if it follows on from the latest and no other writer has a lease. */
export function writeRevision(
  database: Database,
  notice: Notice,
  change: Change,
  writer: string,
): Promise<MapHead | undefined> {
  const { id } = notice;
  const { grid, sources = [] } = change.reset ?? {};
  const wanted: NewHolding[] = [
    ...(grid ? [{ role: 'grid', name: '', ...grid } as const] : []),
    ...sources.map((source) => ({ role: 'source', ...source }) as const),
  ];
  return withBlobsFor(database, id, wanted, (holdings, staged) =>
    database.writer.transaction().execute(async (transaction) => {
      const row = await advanceHead(transaction, notice, change, writer);
      if (!row) return undefined;
      // SQLite merges thin pages when a row leaves one, but not when a row shrinks.
      if (row.deleted && database.engine === 'sqlite') await transaction.replaceInto('maps').values(row).execute();
      await writeHoldings(transaction, id, change, holdings, staged);
      await writeFeatures(transaction, id, change);
      await writeLog(transaction, notice, change);
      await database.announce(transaction, notice);
      return headOf(row);
    }),
  );
}

/** Keeps other writers off a map until a time, or until this one has written. False while another has a lease. */
export async function leaseMap(db: Sql, id: string, writer: string, until: number): Promise<boolean> {
  const leased = await unlessLeased(db, id, writer).set({ leased_to: writer, leased_until: until }).executeTakeFirst();
  return leased.numUpdatedRows > 0n || (await readHead(db, id)) === undefined;
}

/** False when the map has another grid by now, or has lost the slot's profile, or there are no bytes to hold. */
export async function writeIndex(database: Database, { id, gridRevision }: Known, index: NewIndex): Promise<boolean> {
  const { slot, key, buffer, note } = index;
  const wanted: NewHolding = { role: 'index', name: slot, digest: key, bytes: buffer && new Uint8Array(buffer), note };
  const written = await withBlobsFor(database, id, [wanted], (gained, staged) =>
    database.writer.transaction().execute(async (transaction) => {
      // An update that changes nothing locks the row: SQLite has no FOR UPDATE.
      const { numUpdatedRows } = await transaction
        .updateTable('maps')
        .set({ grid_revision: gridRevision })
        .where((is) => is.and({ id, grid_revision: gridRevision, deleted: 0 }))
        .executeTakeFirst();
      if (numUpdatedRows === 0n || (slot !== '' && !(await hasProfile(transaction, id, slot)))) return undefined;
      const lost = ({ role, name }: Holding): boolean => role === 'index' && name === gained[0].name;
      await changeHoldings(transaction, id, { lost, gained, staged });
      return true;
    }),
  );
  return written ?? false;
}

async function hasProfile(db: Sql, id: string, name: string): Promise<boolean> {
  const profile = db
    .selectFrom('features')
    .select('name')
    .where((is) => is.and({ map_id: id, kind: 'profile', name }));
  return (await profile.executeTakeFirst()) !== undefined;
}

function unlessLeased(db: Sql, id: string, writer: string) {
  return db
    .updateTable('maps')
    .where('id', '=', id)
    .where((is) => is.or([is('leased_until', '<', Date.now()), is('leased_to', '=', writer)]));
}

/** The compare-and-swap. It also locks the map's row, which puts all writers of one map in line. */
function advanceHead(
  transaction: Sql,
  { id, revision }: Notice,
  change: Change,
  writer: string,
): Promise<MapRow | undefined> {
  const { type, expiresAt = null, seed = null, reset } = change;
  // The row of a deleted id stays for ever.
  const summary = type === 'delete' ? '' : change.summary;
  const fields = {
    ...{ revision, seed, updated_at: new Date().toISOString(), expires_at: expiresAt, leased_to: '', leased_until: 0 },
    deleted: type === 'delete' ? (1 as const) : (0 as const),
  };
  if (revision === 1 && reset && summary !== undefined) {
    const row = { ...fields, id, summary, grid_revision: revision, born_at: revision };
    return transaction
      .insertInto('maps')
      .values(row)
      .onConflict((clash) => clash.doNothing())
      .returningAll()
      .executeTakeFirst();
  }
  return unlessLeased(transaction, id, writer)
    .where('revision', '=', revision - 1)
    .$if(!reset, (query) => query.where('deleted', '=', 0))
    .set({ ...fields, summary, grid_revision: reset && revision })
    .set('born_at', sql`case when deleted = 1 then revision + 1 else born_at end`)
    .returningAll()
    .executeTakeFirst();
}

async function writeHoldings(
  transaction: Sql,
  id: string,
  { type, reset, droppedIndexes = [] }: Change,
  holdings: readonly Holding[],
  staged: readonly string[],
): Promise<void> {
  if (type !== 'delete' && reset === undefined && droppedIndexes.length === 0) return;
  const gained = reset?.copyOf ? await holdingsOfOriginal(transaction, reset.copyOf) : holdings;
  const replacesAll = type === 'delete' || reset?.copyOf !== undefined;
  const lost = ({ role, name }: Holding): boolean => {
    if (replacesAll || gained.some((holding) => holding.role === role)) return true;
    return role === 'index' && (droppedIndexes === 'all' || droppedIndexes.includes(JSON.parse(name)));
  };
  await changeHoldings(transaction, id, { lost, gained, staged });
}

async function holdingsOfOriginal(transaction: Sql, { id, gridRevision }: Known): Promise<Holding[]> {
  const holdings = await transaction
    .selectFrom('holdings')
    .innerJoin('maps', 'maps.id', 'holdings.map_id')
    .innerJoin('blobs', 'blobs.id', 'blob_id')
    .select(['holdings.role', 'holdings.name', 'holdings.position', 'blob_id'])
    .where((is) => is.and({ 'maps.id': id, grid_revision: gridRevision, state: 'live' }))
    .execute();
  if (holdings.length === 0) throw new Overtaken();
  return holdings;
}

async function writeFeatures(transaction: Sql, id: string, change: Change): Promise<void> {
  const { type, reset, written = [], removed = [] } = change;
  const ofMap = transaction.deleteFrom('features').where('map_id', '=', id);
  if (type === 'delete' || reset?.replacesFeatures) await ofMap.execute();
  for (const kind of new Set(removed.map(([kind]) => kind))) {
    const names = removed.filter(([own]) => own === kind).map(([, name]) => name);
    for (const batch of batchesOf(names)) await ofMap.where('kind', '=', kind).where('name', 'in', batch).execute();
  }
  for (const batch of batchesOf<StoredFeature>(written)) {
    await transaction
      .insertInto('features')
      .values(batch.map(({ kind, name, json }) => ({ map_id: id, kind, name, json })))
      .onConflict((clash) =>
        clash.columns(['map_id', 'kind', 'name']).doUpdateSet((row) => ({ json: row.ref('excluded.json') })),
      )
      .execute();
  }
}

async function writeLog(transaction: Sql, { id, revision }: Notice, change: Change): Promise<void> {
  const { type, reset, checkpoint, cells = NO_BYTES, written = [], removed = [], bounds } = change;
  const ofMap = transaction.deleteFrom('changes').where('map_id', '=', id);
  if (type === 'delete' || reset) await ofMap.execute();
  else if (checkpoint) await ofMap.where('revision', '<=', Math.max(revision - KEPT_CHANGES, CHECKPOINT)).execute();
  if (type === 'delete') return;

  const names: FeatureName[] = [...removed, ...written.map(({ kind, name }): FeatureName => [kind, name])];
  const listed = names.length > MOST_LISTED_FEATURES ? null : JSON.stringify(names);
  const rowOf = (own: number, bytes: Uint8Array) => ({
    map_id: id,
    revision: own,
    cells: bytes,
    checksum: crc32(bytes),
    bounds: bounds ?? 'null',
  });
  const rows = [{ ...rowOf(revision, cells), features: listed }];
  if (checkpoint) rows.push({ ...rowOf(CHECKPOINT, checkpoint), features: null });
  await transaction.insertInto('changes').values(rows).execute();
}
