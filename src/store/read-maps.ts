import { damaged, liveBlobs, nameOf, readBlob } from './blobs.js';
import { batchesOf, type Database, inSnapshot, type Sql } from './database.js';
import { prepared } from './prepared.js';
import type { MapHead, Page, Store, StoredFeature, StoredMap } from './store.js';
import type { BlobHandle, MapRow } from './tables.js';

export function headOf(row: MapRow): MapHead {
  return {
    id: row.id,
    revision: row.revision,
    gridRevision: row.grid_revision,
    deleted: row.deleted === 1,
    summary: row.summary,
    seed: row.seed,
    updatedAt: row.updated_at,
  };
}

export async function readHead(db: Sql, id: string): Promise<MapHead | undefined> {
  const row = await db.selectFrom('maps').selectAll().where('id', '=', id).executeTakeFirst();
  return row && headOf(row);
}

/** Sorts after every character of an id. */
const PAST_ASCII = '\x7f';

/** PostgreSQL refuses NUL in text. No id has it or the next character, so the two compare alike. */
function withoutNul(text: string): string {
  return text.replaceAll('\0', '\x01');
}

export async function listHeads(db: Sql, { prefix, after, limit }: Page): Promise<MapHead[]> {
  const rows = await db
    .selectFrom('maps')
    .selectAll()
    .where('deleted', '=', 0)
    .where('id', '>', withoutNul(after))
    .where('id', '>=', withoutNul(prefix))
    .where('id', '<', withoutNul(prefix) + PAST_ASCII)
    .orderBy('id')
    .limit(limit)
    .execute();
  return rows.map(headOf);
}

export async function readRevisions(db: Sql, ids: readonly string[]): Promise<Map<string, number>> {
  const revisions = new Map<string, number>();
  for (const batch of batchesOf(ids)) {
    const rows = await db.selectFrom('maps').select(['id', 'revision']).where('id', 'in', batch).execute();
    for (const { id, revision } of rows) revisions.set(id, revision);
  }
  return revisions;
}

const selectHeadAndBlobs = prepared((db, id: string) =>
  db
    .selectFrom('maps')
    .leftJoin('blobs', (join) =>
      join.onRef('map_id', '=', 'maps.id').on('state', '=', 'live').on('role', '!=', 'source'),
    )
    .selectAll('maps')
    .select(['blobs.id as blob_id', 'role', 'name', 'size'])
    .where('maps.id', '=', id),
);

/** The head of a map that exists, with its grid's and its index's blobs. */
interface HeadAndBlobs {
  readonly head: MapHead;
  readonly blobs: BlobHandle[];
}

async function readHeadAndBlobs(db: Sql, id: string): Promise<HeadAndBlobs | undefined> {
  const rows = await selectHeadAndBlobs(db, id);
  if (rows[0]?.deleted !== 0) return undefined;
  const blobs = rows.map(({ blob_id, role, name, size }) => ({ id: blob_id, map_id: id, role, name, size }));
  return { head: headOf(rows[0]), blobs: blobs.filter((blob): blob is BlobHandle => blob.id !== null) };
}

const selectFeatures = prepared((db, id: string) =>
  db
    .selectFrom('maps')
    .leftJoin('features', 'map_id', 'id')
    .select(['revision', 'kind', 'name', 'json'])
    .where('id', '=', id)
    .orderBy('kind')
    .orderBy('name'),
);

/** The features, and the revision that they belong to. */
interface Features {
  readonly revision: number | undefined;
  readonly features: StoredFeature[];
}

async function readFeatures(db: Sql, id: string): Promise<Features> {
  const rows = await selectFeatures(db, id);
  const features = rows.map(({ revision, ...feature }) => feature);
  return { revision: rows[0]?.revision, features: features.filter((row): row is StoredFeature => row.kind !== null) };
}

function readRows(db: Sql, id: string): Promise<[HeadAndBlobs | undefined, Features]> {
  return Promise.all([readHeadAndBlobs(db, id), readFeatures(db, id)]);
}

/**
 * A transaction takes five round trips, which is most of what a small map takes to load. So both queries go out at once
 * without one, and in one only if a write fell between them.
 */
async function readRowsOfOneRevision(database: Database, id: string): ReturnType<typeof readRows> {
  const [found, features] = await readRows(database.reader, id);
  const isTorn = found !== undefined && found.head.revision !== features.revision;
  return isTorn ? inSnapshot(database, (snapshot) => readRows(snapshot, id)) : [found, features];
}

export async function readMap(
  database: Database,
  id: string,
  knownGrid?: number,
): Promise<(Omit<StoredMap, 'index'> & { index?: BlobHandle }) | undefined> {
  const [found, { features }] = await readRowsOfOneRevision(database, id);
  if (!found) return undefined;
  const { head, blobs } = found;
  const [gridBlob, index] = ['grid', 'index'].map((role) => blobs.find((blob) => blob.role === role));
  if (head.gridRevision === knownGrid) return { head, features, index, grid: undefined };
  if (!gridBlob) throw damaged({ map_id: id, role: 'grid' }, 'it is missing');
  const grid = await readBlob(database.reader, gridBlob);
  return grid ? { head, features, index, grid } : readMap(database, id, knownGrid);
}

export async function readSource(database: Database, id: string, name?: string): ReturnType<Store['source']> {
  const { head, blobs } = await inSnapshot(database, async (snapshot) => ({
    head: await readHead(snapshot, id),
    blobs: await liveBlobs(snapshot, id, 'source'),
  }));
  if (!head || head.deleted) return undefined;
  const names = blobs.map(nameOf);
  const at = name === undefined ? 0 : names.indexOf(name);
  if (!blobs[at]) return { head, names };
  const bytes = await readBlob(database.reader, blobs[at]);
  return bytes ? { head, names, file: { name: names[at], bytes } } : readSource(database, id, name);
}
