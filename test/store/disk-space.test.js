import { statSync } from 'node:fs';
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
const mibOf = (place) => statSync(fileOf(place)).size / MIB;
const KEPT = pattern(2 * MIB, 1);

/** The map that stays is written last, so its pages have to move. */
async function fillAndDelete(store) {
  await store.commit('large', 0, gridChange(pattern(8 * MIB)));
  await store.commit('kept', 0, gridChange(KEPT));
  await store.commit('large', 1, { type: 'delete' });
}

async function checkShrinks(t, place) {
  const store = await place.open();
  await fillAndDelete(store);
  t.ok(mibOf(place) > 7);
  await eventually('the file has shrunk', () => mibOf(place) < 3);
  t.ok(sameBytes((await loadWhole(store, 'kept')).grid, KEPT));
  t.same((await sql`pragma integrity_check`.execute(await place.sql())).rows, [{ integrity_check: 'ok' }]);
}

t.test('the space of a deleted map goes back to the disk, with no further write', (t) =>
  checkShrinks(t, sqlitePlace(t)),
);

t.test('a file that was not made to shrink works as it is, and its backup shrinks', async (t) => {
  const [old, backup] = [sqlitePlace(t), sqlitePlace(t)];
  const file = new Libsql(fileOf(old));
  file.exec('create table first (page); drop table first');
  file.close();
  const store = await old.open();
  await backUp(old.options, backup.options.dataDir);
  await fillAndDelete(store);
  const blobs = (await old.sql()).selectFrom('blobs').select('id');
  await eventually('the sweep is done', async () => (await blobs.execute()).length === 1);
  t.ok(sameBytes((await loadWhole(store, 'kept')).grid, KEPT));
  t.ok(mibOf(old) > 7);
  await checkShrinks(t, backup);
});

t.test('a little unused space is left, and shrinking stops when it is told to', async (t) => {
  const database = await openDatabase(sqlitePlace(t).options);
  const run = async (text) => (await sql.raw(text).execute(database.writer)).rows[0];
  const unusedAfter = async (signal) => {
    await database.shrink(signal);
    return (await run('pragma freelist_count')).freelist_count;
  };
  const never = new AbortController().signal;
  await run(`create table small as select zeroblob(${MIB / 16})`);
  await run(`create table large as select zeroblob(${2 * MIB})`);
  await run('drop table small');
  t.ok((await unusedAfter(never)) > 0);
  await run('drop table large');
  t.ok((await unusedAfter(AbortSignal.abort())) > 128);
  t.equal(await unusedAfter(never), 0);
  await database.close();
});
