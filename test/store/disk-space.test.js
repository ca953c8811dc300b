import { statSync } from 'node:fs';
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { sql } from 'kysely';
import Libsql from 'libsql';
import t from 'tap';
import { MIB } from '#src/base/limits.js';
import { backUp } from '#src/store/copy-store.js';
import { openDatabase } from '#src/store/open-store.js';
import { eventually } from '../support/eventually.js';
import { gridChange, loadWhole, pattern, sameBytes, sqlitePlace } from './places.js';

const fileOf = (place) => join(place.options.dataDir, 'pathbake.db');
const mibOf = (place, suffix = '') => statSync(fileOf(place) + suffix).size / MIB;
const KEPT = pattern(2 * MIB, 1);
const never = new AbortController().signal;

/** The map that stays is written last, so its pages have to move. A store first shrinks just after it is opened. */
async function reopenAfterDeleting(place) {
  const store = await place.open();
  await store.commit('large', 0, gridChange(pattern(8 * MIB)));
  await store.commit('kept', 0, gridChange(KEPT));
  await store.commit('large', 1, { type: 'delete' });
  const blobs = (await place.sql()).selectFrom('blobs').select('id');
  await eventually('the sweep is done', async () => (await blobs.execute()).length === 1);
  await store.close();
  return place.open();
}

async function checkShrinks(t, place) {
  const store = await reopenAfterDeleting(place);
  await eventually('the file has shrunk', () => mibOf(place) < 3);
  t.ok(sameBytes((await loadWhole(store, 'kept')).grid, KEPT));
  t.same((await sql`pragma integrity_check`.execute(await place.sql())).rows, [{ integrity_check: 'ok' }]);
}

/** A database with a table of each size in MiB, of which the first has been dropped. */
async function withHole(t, ...sizes) {
  const place = sqlitePlace(t);
  const database = await openDatabase(place.options);
  t.teardown(() => database.close());
  const run = async (text) => (await sql.raw(text).execute(database.writer)).rows[0];
  for (const [at, mib] of sizes.entries()) await run(`create table t${at} as select zeroblob(${mib * MIB})`);
  await run('drop table t0');
  await run('pragma wal_checkpoint(truncate)');
  return { place, database, unusedPages: async () => (await run('pragma freelist_count')).freelist_count };
}

function beginReading(place) {
  const reader = new Libsql(fileOf(place));
  reader.exec('begin; select * from maps');
  return () => {
    reader.exec('rollback');
    reader.close();
  };
}

t.test('the space of a deleted map goes back to the disk', (t) => checkShrinks(t, sqlitePlace(t)));

t.test('a file that was not made to shrink works as it is, and its backup shrinks', async (t) => {
  const [old, backup] = [sqlitePlace(t), sqlitePlace(t)];
  const file = new Libsql(fileOf(old));
  file.exec('create table first (page); drop table first');
  file.close();
  const database = await openDatabase(old.options);
  await backUp(old.options, backup.options.dataDir);
  const store = await reopenAfterDeleting(old);
  await database.shrink(never).finally(() => database.close());
  t.ok(sameBytes((await loadWhole(store, 'kept')).grid, KEPT));
  t.ok(mibOf(old) > 7);
  await checkShrinks(t, backup);
});

t.test('a little unused space is left', async (t) => {
  const { database, unusedPages } = await withHole(t, 1 / 16, 2);
  await database.shrink(never);
  t.ok((await unusedPages()) > 0);
});

t.test('shrinking stops when it is told to', async (t) => {
  const { database, unusedPages } = await withHole(t, 2, 1);
  await database.shrink(AbortSignal.abort());
  t.ok((await unusedPages()) >= 128);
  await database.shrink(never);
  t.equal(await unusedPages(), 0);
});

t.test('under a long read it stops before the log is long, and goes on afterwards', async (t) => {
  const { place, database } = await withHole(t, 10, 10);
  const endReading = beginReading(place);
  await database.shrink(never);
  t.ok(mibOf(place, '-wal') < 4);
  t.ok(mibOf(place) > 20);
  endReading();
  await database.shrink(never);
  t.ok(mibOf(place) < 11);
});

t.test('space that a read has kept in the file counts as room, and is cut off later', async (t) => {
  const { place, database, unusedPages } = await withHole(t, 8);
  const endReading = beginReading(place);
  await database.shrink(never);
  endReading();
  t.equal(await unusedPages(), 0);
  t.teardown(syncBuiltinESMExports);
  t.capture(fs, 'statfs', async () => ({ bavail: 0, bsize: 4096, blocks: 1 }));
  syncBuiltinESMExports();
  await t.resolves(database.ensureRoom(7 * MIB));
  await t.rejects(database.ensureRoom(9 * MIB), { message: /is full/ });
  await database.shrink(never);
  t.ok(mibOf(place) < 1);
});

t.test('a deleted id keeps little of the room that its summary took', async (t) => {
  const [ids, summary] = [200, JSON.stringify('x'.repeat(4000))];
  const place = sqlitePlace(t);
  const store = await place.open();
  const living = 20;
  for (let at = 0; at < ids + living; at++) {
    if (at < ids) await store.commit(`map${at}`, 0, { type: 'site', reset: {}, summary });
    if (at >= living) await store.commit(`map${at - living}`, 1, { type: 'delete' });
  }
  const { rows } = await sql`select sum(pgsize) as bytes from dbstat where name = 'maps'`.execute(await place.sql());
  t.ok(rows[0].bytes < 500 * ids, `${rows[0].bytes} bytes`);
});
