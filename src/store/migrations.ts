import { type ColumnDefinitionBuilder, sql } from 'kysely';
import type { Engine, Sql } from './database.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

/** Text that sorts by its bytes, whatever the database's locale. */
const NAME = { sqlite: sql`text`, postgres: sql`text collate "C"` };

async function createMaps({ schema }: Sql, engine: Engine): Promise<void> {
  await schema
    .createTable('maps')
    .addColumn('id', NAME[engine], (column) => column.notNull().primaryKey())
    .addColumn('revision', 'bigint', required)
    .addColumn('grid_revision', 'bigint', required)
    .addColumn('deleted', 'integer', required)
    .addColumn('summary', 'text', required)
    .addColumn('seed', 'text')
    .addColumn('updated_at', 'text', required)
    .execute();
  await schema
    .createTable('features')
    .addColumn('map_id', NAME[engine], required)
    .addColumn('kind', NAME[engine], required)
    .addColumn('name', NAME[engine], required)
    .addColumn('json', 'text', required)
    .addPrimaryKeyConstraint('features_key', ['map_id', 'kind', 'name'])
    .execute();
}

async function createBlobs({ schema }: Sql, engine: Engine): Promise<void> {
  await schema
    .createTable('blobs')
    .addColumn('id', NAME[engine], (column) => column.notNull().primaryKey())
    .addColumn('state', 'text', required)
    .addColumn('map_id', NAME[engine], required)
    .addColumn('role', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('size', 'bigint', required)
    .addColumn('staged_at', NAME[engine], required)
    .execute();
  await schema.createIndex('blobs_by_state').on('blobs').columns(['state', 'map_id']).execute();
  await schema
    .createTable('chunks')
    .addColumn('blob_id', NAME[engine], (column) => column.notNull().references('blobs.id'))
    .addColumn('position', 'integer', required)
    .addColumn('checksum', 'bigint', required)
    .addColumn('bytes', engine === 'sqlite' ? 'blob' : 'bytea', required)
    .addPrimaryKeyConstraint('chunks_key', ['blob_id', 'position'])
    .execute();
}

async function createNotices({ schema }: Sql): Promise<void> {
  await schema
    .createTable('notices')
    .addColumn('sequence', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('id', 'text', (column) => column.notNull().unique())
    .addColumn('revision', 'bigint', required)
    .addColumn('origin', 'text', required)
    .execute();
}

async function firstFormat(db: Sql, engine: Engine): Promise<void> {
  await createMaps(db, engine);
  await createBlobs(db, engine);
  if (engine === 'sqlite') await createNotices(db);
  // Compressing chunks would cost PostgreSQL more time than writing them.
  else await sql`alter table chunks alter column bytes set storage external`.execute(db);
}

async function createChanges({ schema }: Sql, engine: Engine): Promise<void> {
  await schema
    .createTable('changes')
    .addColumn('map_id', NAME[engine], required)
    .addColumn('revision', 'bigint', required)
    .addColumn('cells', engine === 'sqlite' ? 'blob' : 'bytea', required)
    .addColumn('checksum', 'bigint', required)
    .addColumn('features', 'text')
    .addColumn('bounds', 'text', required)
    .addPrimaryKeyConstraint('changes_key', ['map_id', 'revision'])
    .execute();
  const maps = schema.alterTable('maps');
  await maps.addColumn('born_at', 'bigint', (column) => column.notNull().defaultTo(0)).execute();
  await maps.addColumn('expires_at', 'bigint').execute();
  await maps.addColumn('leased_to', 'text', (column) => column.notNull().defaultTo('')).execute();
  await maps.addColumn('leased_until', 'bigint', (column) => column.notNull().defaultTo(0)).execute();
  await schema.createIndex('maps_by_expiry').on('maps').column('expires_at').execute();
}

/** Each blob had one map. Its id will do for a digest, and its indexes are of a layout that is no longer read. */
async function shareBlobs(db: Sql, engine: Engine): Promise<void> {
  const { schema } = db;
  await schema
    .createTable('holdings')
    .addColumn('map_id', NAME[engine], required)
    .addColumn('role', NAME[engine], required)
    .addColumn('name', NAME[engine], required)
    .addColumn('position', 'integer', required)
    .addColumn('blob_id', NAME[engine], required)
    .addPrimaryKeyConstraint('holdings_key', ['map_id', 'role', 'name'])
    .execute();
  await sql`update blobs set state = 'dead' where role = 'index'`.execute(db);
  await sql`insert into holdings select map_id, role, name, position, id from blobs where state = 'live'`.execute(db);
  const blobs = schema.alterTable('blobs');
  await blobs.addColumn('digest', NAME[engine]).execute();
  await blobs.addColumn('holders', 'integer', (column) => column.notNull().defaultTo(1)).execute();
  await blobs.addColumn('note', 'text', (column) => column.notNull().defaultTo('')).execute();
  for (const column of ['name', 'position']) await blobs.dropColumn(column).execute();
  await sql`update blobs set digest = id`.execute(db);
  await schema.createIndex('blobs_by_digest').on('blobs').column('digest').execute();
}

/** A summary now names its map's base. No code in it is higher than the last terrain's. */
async function nameBases(db: Sql): Promise<void> {
  const grids = await sql<{ id: string; blob_id: string | null }>`
    select id, blob_id from maps left join holdings on map_id = id and role = 'grid' where deleted = 0`.execute(db);
  for (const { id, blob_id } of grids.rows) {
    const { rows } = await sql<{ summary: string }>`select summary from maps where id = ${id}`.execute(db);
    const { editsDigest: _, ...summary } = JSON.parse(rows[0].summary);
    const base = { digest: blob_id ?? `missing-${id}`, highestCode: summary.grid.terrains.length };
    await sql`update maps set summary = ${JSON.stringify({ ...summary, base })} where id = ${id}`.execute(db);
  }
}

async function secondFormat(db: Sql, engine: Engine): Promise<void> {
  await createChanges(db, engine);
  await shareBlobs(db, engine);
  await nameBases(db);
}

export interface Format {
  /** Takes a store of the format before to this one. */
  migration(db: Sql, engine: Engine): Promise<void>;
  /** The tables that a copy carries row for row, each with its key's columns, parents first. Blobs go their own way. */
  readonly tables: Readonly<Record<string, readonly string[]>>;
}

/** From format 1 on. A released one is never edited, and each has a fixture. */
export const FORMATS: readonly Format[] = [
  { migration: firstFormat, tables: { maps: ['id'], features: ['map_id', 'kind', 'name'] } },
  {
    migration: secondFormat,
    tables: {
      maps: ['id'],
      features: ['map_id', 'kind', 'name'],
      changes: ['map_id', 'revision'],
      holdings: ['map_id', 'role', 'name'],
    },
  },
];

export const STORE_FORMAT = FORMATS.length;

/** Readies a store for use, inside a transaction that shuts out other processes that are starting. */
export type Preparation = (transaction: Sql, engine: Engine) => Promise<void>;

const HAS_FORMAT_TABLE = {
  sqlite: sql`select 1 from sqlite_master where name = 'store_format'`,
  postgres: sql`select 1 where to_regclass('store_format') is not null`,
};

/** 0 where nothing has been stored. It only reads. */
export async function storedFormat(db: Sql, engine: Engine): Promise<number> {
  if ((await HAS_FORMAT_TABLE[engine].execute(db)).rows.length === 0) return 0;
  const version = (await db.selectFrom('store_format').select('version').executeTakeFirst())?.version ?? 0;
  if (version <= STORE_FORMAT) return version;
  throw new Error(
    `it has format ${version}, from a newer release, and this release reads up to format ${STORE_FORMAT}. ` +
      'It was left untouched: upgrade pathbake, or restore a backup that this release made',
  );
}

/** Kysely's Migrator would take neither a transaction nor a lock on SQLite, where processes may start together. */
export async function migrate(transaction: Sql, engine: Engine, format = STORE_FORMAT): Promise<void> {
  await transaction.schema
    .createTable('store_format')
    .ifNotExists()
    .addColumn('version', 'integer', required)
    .execute();
  const version = await storedFormat(transaction, engine);
  if (version >= format) return;
  for (const { migration } of FORMATS.slice(version, format)) await migration(transaction, engine);
  await transaction.deleteFrom('store_format').execute();
  await transaction.insertInto('store_format').values({ version: format }).execute();
}
