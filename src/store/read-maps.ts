import { crc32 } from 'node:zlib';
import { damaged, readBlob } from './blobs.js';
import { batchesOf, type Database, inSnapshot, ROWS_PER_STATEMENT, type Sql } from './database.js';
import { prepared } from './prepared.js';
import {
  type FeatureName,
  type Known,
  type MapHead,
  type Page,
  SITE_MARK,
  type Store,
  type StoredFeature,
  type StoredMap,
} from './store.js';
import { type BlobHandle, CHECKPOINT, type HoldingRow, type MapRow } from './tables.js';

export function headOf(row: MapRow): MapHead {
  return {
    id: row.id,
    revision: row.revision,
    gridRevision: row.grid_revision,
    bornAt: row.born_at,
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
    .where('id', '<', withoutNul(prefix) + SITE_MARK)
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

const BLOB_COLUMNS = ['blob_id', 'holdings.role', 'holdings.name', 'digest', 'holders', 'note', 'size'] as const;

function withBlobs(db: Sql, id: string, roles: readonly HoldingRow['role'][]) {
  return db
    .selectFrom('maps')
    .leftJoin('holdings', (join) => join.onRef('holdings.map_id', '=', 'maps.id').on('holdings.role', 'in', roles))
    .leftJoin('blobs', (join) => join.onRef('blobs.id', '=', 'blob_id').on('state', '=', 'live'))
    .selectAll('maps')
    .select(BLOB_COLUMNS)
    .where('maps.id', '=', id)
    .orderBy('position');
}

const selectHeadAndBlobs = prepared((db, id: string) => withBlobs(db, id, ['grid', 'index']));

/** A blob, under the name that a map holds it by. */
export type HeldBlob = BlobHandle & { readonly name: string };

function blobsIn(rows: Awaited<ReturnType<typeof selectHeadAndBlobs>>): HeldBlob[] {
  return rows
    .filter(({ size }) => size !== null)
    .map(({ id, blob_id, role, name, digest, holders, note, size }) => {
      return {
        id: blob_id,
        map_id: id,
        role,
        name: JSON.parse(name as string),
        digest,
        holders,
        note,
        size,
      } as HeldBlob;
    });
}

export async function readHeldIndexes(db: Sql, id: string): Promise<HeldBlob[]> {
  return blobsIn(await selectHeadAndBlobs(db, id)).filter(({ role }) => role === 'index');
}

function featuresOf(db: Sql, id: string, names?: readonly string[]) {
  return db
    .selectFrom('maps')
    .leftJoin('features', (join) => {
      const all = join.onRef('map_id', '=', 'id');
      return names ? all.on('name', 'in', names) : all;
    })
    .select(['revision', 'kind', 'name', 'json'])
    .where('id', '=', id)
    .orderBy('kind')
    .orderBy('name');
}

const selectFeatures = prepared((db, id: string) => featuresOf(db, id));

const selectChanges = prepared((db, id: string, after: number) =>
  db
    .selectFrom('maps')
    .leftJoin('changes', (join) => join.onRef('map_id', '=', 'id').on('changes.revision', '>', after))
    .select(['maps.revision', 'changes.revision as own', 'cells', 'checksum', 'features'])
    .where('id', '=', id)
    .orderBy('changes.revision'),
);

export interface MapRows extends Omit<StoredMap, 'readGrid' | 'indexes'> {
  readonly blobs: readonly HeldBlob[];
}

const TORN = Symbol('a write fell between the queries');

/**
 * A transaction takes five round trips, which is most of what a small map takes to load. So the queries go out without
 * one, and in one only if a write fell between them.
 */
export async function readMap(database: Database, id: string, known?: Known): Promise<MapRows | undefined> {
  const rows = await readRows(database.reader, id, known);
  return rows === TORN ? (inSnapshot(database, (snapshot) => readRows(snapshot, id, known)) as Promise<MapRows>) : rows;
}

async function readRows(db: Sql, id: string, known?: Known): Promise<MapRows | undefined | typeof TORN> {
  const [heads, logged, all] = await Promise.all([
    selectHeadAndBlobs(db, id),
    selectChanges(db, id, known?.revision ?? CHECKPOINT - 1),
    known ? undefined : selectFeatures(db, id),
  ]);
  if (heads[0]?.deleted !== 0) return undefined;
  const head = headOf(heads[0]);
  if (logged[0]?.revision !== head.revision) return TORN;
  const changes = logged.filter(({ own }) => own !== null);
  const changed: FeatureName[] | undefined = known && changes.flatMap(({ features }) => JSON.parse(features ?? '[]'));
  const names = [...new Set(changed?.map(([, name]) => name))];
  if (known) {
    const isLogged =
      changes.length === head.revision - known.revision && changes.every(({ features }) => features !== null);
    if (head.gridRevision !== known.gridRevision || !isLogged || names.length > ROWS_PER_STATEMENT)
      return readRows(db, id);
  }
  const features = all ?? (names.length > 0 ? await featuresOf(db, id, names).execute() : []);
  if (features.some(({ revision }) => revision !== head.revision)) return TORN;
  const cells = changes.map(({ cells: bytes, checksum, own }) => {
    if (bytes === null || crc32(bytes) !== checksum)
      throw damaged({ map_id: id, role: 'grid' }, `edit ${own} fails its checksum`);
    return bytes;
  });
  return {
    head,
    cells,
    changed,
    blobs: blobsIn(heads),
    features: features.flatMap(({ kind, name, json }) =>
      kind === null ? [] : ({ kind, name, json } as StoredFeature),
    ),
  };
}

export async function readBounds(db: Sql, id: string, after: number): ReturnType<Store['boundsSince']> {
  const rows = await db
    .selectFrom('maps')
    .leftJoin('changes', (join) => join.onRef('map_id', '=', 'id').on('changes.revision', '>', after))
    .selectAll('maps')
    .select('bounds')
    .where('id', '=', id)
    .orderBy('changes.revision')
    .execute();
  return { head: rows[0] && headOf(rows[0]), bounds: rows.flatMap(({ bounds }) => bounds ?? []) };
}

const DUE_AT_ONCE = 64;

export function readDueMaps(db: Sql): ReturnType<Store['dueMaps']> {
  return db
    .selectFrom('maps')
    .select(['id', 'expires_at as expiresAt'])
    .where('expires_at', '>', 0)
    .orderBy('expires_at')
    .limit(DUE_AT_ONCE)
    .$narrowType<{ expiresAt: number }>()
    .execute();
}

export async function readSource(database: Database, id: string, name?: string): ReturnType<Store['source']> {
  const rows = await withBlobs(database.reader, id, ['source']).execute();
  if (rows[0]?.deleted !== 0) return undefined;
  const [head, blobs] = [headOf(rows[0]), blobsIn(rows)];
  const names = blobs.map((blob) => blob.name);
  const at = name === undefined ? 0 : names.indexOf(name);
  if (!blobs[at]) return { head, names };
  const bytes = await readBlob(database.reader, blobs[at]);
  return bytes ? { head, names, file: { name: names[at], bytes } } : readSource(database, id, name);
}
