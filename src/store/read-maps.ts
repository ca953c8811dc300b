import { damaged, liveBlobs, nameOf, readBlob } from './blobs.js';
import { batchesOf, type Database, inSnapshot, type Sql } from './database.js';
import type { MapHead, Page, Store, StoredFeature, StoredMap } from './store.js';
import type { MapRow } from './tables.js';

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

function readFeatures(db: Sql, id: string): Promise<StoredFeature[]> {
  const features = db.selectFrom('features').select(['kind', 'name', 'json']).where('map_id', '=', id);
  return features.orderBy('kind').orderBy('name').execute();
}

/** Reads the rest in the same moment as the head of a map that exists. */
function withHead<Rest>(
  database: Database,
  id: string,
  read: (snapshot: Sql) => Promise<Rest>,
): Promise<(Rest & { head: MapHead }) | undefined> {
  return inSnapshot(database, async (snapshot) => {
    const head = await readHead(snapshot, id);
    return head && !head.deleted ? { head, ...(await read(snapshot)) } : undefined;
  });
}

export async function readMap(database: Database, id: string, knownGrid?: number): Promise<StoredMap | undefined> {
  const found = await withHead(database, id, async (snapshot) => ({
    features: await readFeatures(snapshot, id),
    blob: (await liveBlobs(snapshot, id, 'grid')).at(0),
  }));
  if (!found) return undefined;
  const { head, features, blob } = found;
  if (head.gridRevision === knownGrid) return { head, features, grid: undefined };
  if (!blob) throw damaged({ map_id: id, role: 'grid' }, 'it is missing');
  const grid = await readBlob(database.reader, blob);
  return grid ? { head, features, grid } : readMap(database, id, knownGrid);
}

export async function readSource(database: Database, id: string, name?: string): ReturnType<Store['source']> {
  const found = await withHead(database, id, async (snapshot) => ({ blobs: await liveBlobs(snapshot, id, 'source') }));
  if (!found) return undefined;
  const { head, blobs } = found;
  const names = blobs.map(nameOf);
  const at = name === undefined ? 0 : names.indexOf(name);
  if (!blobs[at]) return { head, names };
  const bytes = await readBlob(database.reader, blobs[at]);
  return bytes ? { head, names, file: { name: names[at], bytes } } : readSource(database, id, name);
}
