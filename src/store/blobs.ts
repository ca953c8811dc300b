import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { batchesOf, type Database, type Sql, unavailable } from './database.js';
import { prepared } from './prepared.js';
import { DamagedData } from './store.js';
import type { BlobHandle, BlobRow, ChunkRow } from './tables.js';

/** Part of the stored format. A blob holds the event loop or the write lock for one chunk's worth at a time. */
export const CHUNK_BYTES = 2 ** 19;
const CHUNKS_AHEAD = 2;

export interface NewBlob {
  readonly role: BlobRow['role'];
  readonly digest: string;
  readonly note: string;
  readonly bytes: Uint8Array;
}

/**
 * Writes blobs where no reader looks, then lets `publish` make them live in a transaction of its own. Whatever it
 * leaves staged is given up.
 */
export async function withStagedBlobs<Result>(
  database: Database,
  mapId: string,
  blobs: readonly NewBlob[],
  publish: (ids: string[]) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const rows = blobs.map((blob) => stagedRow(mapId, blob));
  if (rows.length === 0) return publish([]);
  const ids = rows.map(({ id }) => id);
  let result: Result | undefined;
  await database.ensureRoom(rows.reduce((sum, { size }) => sum + size, 0));
  for (const batch of batchesOf(rows)) await database.writer.insertInto('blobs').values(batch).execute();
  try {
    for (const [at, { bytes }] of blobs.entries()) await writeChunks(database.writer, ids[at], bytes);
    result = await publish(ids);
    return result;
  } finally {
    // Not awaited, and allowed to fail: the database may be silent, and staged blobs expire anyway.
    if (result === undefined) leaveStaging(database.writer, ids, 'dead').catch(() => {});
  }
}

function stagedRow(mapId: string, { role, digest, note, bytes }: NewBlob): BlobRow {
  return {
    id: randomUUID(),
    state: 'staged',
    map_id: mapId,
    role,
    digest,
    holders: 0,
    note,
    size: bytes.length,
    staged_at: new Date().toISOString(),
  };
}

async function writeChunks(db: Sql, blobId: string, bytes: Uint8Array): Promise<void> {
  for (let position = 0; position * CHUNK_BYTES < bytes.length; position++) {
    // A copy, because a view would take its whole buffer along to the database's thread.
    const chunk = new Uint8Array(bytes.subarray(position * CHUNK_BYTES, (position + 1) * CHUNK_BYTES));
    await db
      .insertInto('chunks')
      .values({ blob_id: blobId, position, checksum: crc32(chunk), bytes: chunk })
      .execute();
  }
}

async function leaveStaging(db: Sql, ids: readonly string[], state: 'live' | 'dead'): Promise<number> {
  let count = 0;
  for (const batch of batchesOf(ids)) {
    const staged = db.updateTable('blobs').where('id', 'in', batch).where('state', '=', 'staged');
    count += Number((await staged.set({ state }).executeTakeFirst()).numUpdatedRows);
  }
  return count;
}

export async function publishBlobs(transaction: Sql, staged: readonly string[]): Promise<void> {
  if ((await leaveStaging(transaction, staged, 'live')) < staged.length) {
    throw unavailable('down', 'a write took so long that its staged bytes expired');
  }
}

export function damaged({ map_id, role }: Pick<BlobRow, 'map_id' | 'role'>, fault: string): DamagedData {
  return new DamagedData(`The stored ${role} of map "${map_id}" is damaged: ${fault}.`);
}

const selectChunk = prepared((db, blobId: string, position: number) =>
  db.selectFrom('chunks').selectAll().where('blob_id', '=', blobId).where('position', '=', position),
);

async function fetchChunk(db: Sql, blob: BlobHandle, position: number): Promise<ChunkRow> {
  const [chunk] = await selectChunk(db, blob.id, position).catch((error) => {
    throw error instanceof DamagedData ? damaged(blob, `chunk ${position} is unreadable`) : error;
  });
  if (!chunk) throw damaged(blob, `chunk ${position} is missing`);
  if (crc32(chunk.bytes) !== chunk.checksum) throw damaged(blob, `chunk ${position} fails its checksum`);
  return chunk;
}

/** Yields a blob's chunks in order, each checked, while the database fetches the next ones. */
export async function* chunksOf(db: Sql, blob: BlobHandle): AsyncGenerator<ChunkRow> {
  const count = Math.ceil(blob.size / CHUNK_BYTES);
  const ahead: Promise<ChunkRow>[] = [];
  for (let position = 0; position < count; position++) {
    const chunk = fetchChunk(db, blob, position);
    // Its failure is thrown in its turn, unless the reader has stopped by then.
    chunk.catch(() => {});
    ahead.push(chunk);
    if (ahead.length > CHUNKS_AHEAD) yield* ahead.splice(0, 1);
  }
  yield* ahead;
}

/** `undefined` when the blob was replaced and swept away meanwhile: look again at what is live. */
export async function readBlob(db: Sql, blob: BlobHandle): Promise<Uint8Array<SharedArrayBuffer> | undefined> {
  const whole = new Uint8Array(new SharedArrayBuffer(blob.size));
  let filled = 0;
  try {
    for await (const { bytes } of chunksOf(db, blob)) {
      whole.set(bytes, filled);
      filled += bytes.length;
    }
    if (filled !== blob.size) throw damaged(blob, 'it is cut short');
    return whole;
  } catch (error) {
    if (error instanceof DamagedData && !(await isLive(db, blob))) return undefined;
    throw error;
  }
}

async function isLive(db: Sql, { id }: BlobHandle): Promise<boolean> {
  const row = await db.selectFrom('blobs').select('state').where('id', '=', id).executeTakeFirst();
  return row?.state === 'live';
}

export async function dropBlob(db: Sql, { id }: BlobHandle): Promise<void> {
  await db.updateTable('blobs').set({ state: 'dead' }).where('id', '=', id).execute();
}
