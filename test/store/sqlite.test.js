import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import t from 'tap';
import { backUp } from '#src/store/copy-store.js';
import { openStore } from '#src/store/open-store.js';
import { contentsOf, fill, gridChange, loadWhole, pattern, putZone, sqlitePlace } from './places.js';
import { storeContract } from './store-contract.js';

storeContract(t, sqlitePlace);

const fileOf = (place) => join(place.options.dataDir, 'pathbake.db');

t.test('a store in memory is private', async (t) => {
  const [one, other] = [await openStore({ dataDir: ':memory:' }), await openStore({ dataDir: ':memory:' })];
  t.teardown(() => Promise.all([one.close(), other.close()]));
  await one.commit('town', 0, gridChange());
  t.equal((await loadWhole(one, 'town')).grid.length, 10);
  t.equal(await other.head('town'), undefined);
});

t.test('commits are synced to a write-ahead log', async (t) => {
  const db = await sqlitePlace(t).sql();
  const { rows } = await sql`select * from pragma_journal_mode, pragma_synchronous`.execute(db);
  t.same(rows, [{ journal_mode: 'wal', synchronous: 2 }]);
});

t.test('a file that is refused keeps every byte', async (t) => {
  const place = sqlitePlace(t);
  const db = await place.sql();
  await db.updateTable('store_format').set({ version: 99 }).execute();
  await sql`pragma wal_checkpoint(truncate)`.execute(db);
  const foreign = sqlitePlace(t);
  writeFileSync(fileOf(foreign), pattern(5000));
  for (const [each, message] of [
    [place, /newer release/],
    [foreign, /^Cannot open the store in .*not a database/],
  ]) {
    const before = readFileSync(fileOf(each));
    await t.rejects(each.open(), { message });
    t.ok(readFileSync(fileOf(each)).equals(before));
  }
});

t.test('a write waits for another process’s lock without holding up the event loop or a read', async (t) => {
  const place = sqlitePlace(t);
  const store = await place.open();
  await store.commit('town', 0, gridChange());
  const lock = await (await place.sql()).startTransaction().execute();
  const writing = store.commit('town', 1, putZone('door'));
  t.has(await store.load('town'), { head: { revision: 1 } });
  await lock.rollback().execute();
  t.has(await writing, { revision: 2 });
});

t.test('a backup of an open store is one file that keeps everything', async (t) => {
  const [source, target] = [sqlitePlace(t), sqlitePlace(t)];
  const store = await source.open();
  await fill(store);
  t.has(await backUp(source.options, target.options.dataDir), { maps: 1, damage: [] });
  t.same(readdirSync(target.options.dataDir), ['pathbake.db']);
  t.same(await contentsOf(await target.open()), await contentsOf(store));
  await t.rejects(backUp(source.options, target.options.dataDir), { message: /holds a store already/ });
  const misspelt = join(source.options.dataDir, 'misspelt');
  await t.rejects(backUp({ dataDir: misspelt }, misspelt), { message: /no store in/ });
  t.notOk(existsSync(misspelt));
});

t.test('a store that holds no map can be backed up', async (t) => {
  const [source, target] = [sqlitePlace(t), sqlitePlace(t)];
  await source.open();
  t.has(await backUp(source.options, target.options.dataDir), { maps: 0 });
  t.same(await (await target.open()).list({ prefix: '', after: '', limit: 1 }), []);
});

t.test('a backup reports a damaged map and keeps the others', async (t) => {
  const [source, target] = [sqlitePlace(t), sqlitePlace(t)];
  const store = await source.open();
  await store.commit('bad', 0, gridChange());
  await (await source.sql()).updateTable('chunks').set({ checksum: 1 }).execute();
  await fill(store);
  t.match((await backUp(source.options, target.options.dataDir)).damage, [/grid of map "bad" is damaged/]);
  const restored = await target.open();
  t.same(await contentsOf(restored), await contentsOf(store));
  await t.rejects(loadWhole(restored, 'bad'), { name: 'DamagedData' });
});
