// What every database must do. sqlite.test.js and postgres.test.js each run all of it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CHUNK_BYTES } from '#src/store/blobs.js';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { eventually } from '../support/eventually.js';
import { gridChange, listenTo, loadWhole, pattern, putZone, sameBytes, sharedPattern, zone } from './places.js';

const LARGE = 2 * CHUNK_BYTES + 17;
const TOWN = { id: 'town', revision: 1, gridRevision: 1 };
const indexOf = (buffer, key = '8/avoid', slot = '') => ({ slot, key, buffer });
const removal = (kind, name) => ({ type: 'delete-feature', removed: [[kind, name]] });
const edit = (byte, more) => ({ type: 'grid', cells: Uint8Array.of(byte), bounds: `${byte}`, ...more });
const firstBytes = ({ cells }) => cells.map((bytes) => bytes[0]).filter(Boolean);

function revisionTests(t, newPlace) {
  t.test('a map comes back whole after a restart', async (t) => {
    const place = await newPlace(t);
    const first = await place.open();
    const grid = pattern(LARGE);
    const sources = [
      { name: 'z "odd"\0 näme.yaml', bytes: pattern(CHUNK_BYTES, 1) },
      { name: 'empty.pgm', bytes: pattern(0) },
    ];
    const features = [zone('b'), zone('B'), { kind: 'link', name: 'stairs', json: '{"cost":2}' }];
    const head = await first.commit('town', 0, gridChange(grid, { summary: '{"w":1}', sources, features, seed: 's' }));
    t.has(head, { id: 'town', revision: 1, gridRevision: 1, deleted: false, summary: '{"w":1}', seed: 's' });
    t.equal(new Date(head.updatedAt).toISOString(), head.updatedAt);
    await first.close();
    await t.rejects(first.head('town'), { code: 'STORE_UNAVAILABLE' });

    const store = await place.open();
    const loaded = await loadWhole(store, 'town');
    t.strictSame(loaded.head, head);
    t.ok(sameBytes(loaded.grid, grid));
    t.same(loaded.features, features.toReversed());
    const source = await store.source('town');
    t.same(source.names, [sources[0].name, 'empty.pgm']);
    t.ok(sameBytes(source.file.bytes, sources[0].bytes));
    t.equal((await store.source('town', 'empty.pgm')).file.bytes.length, 0);
    t.equal((await store.source('town', 'other')).file, undefined);
    t.same(await Promise.all([store.head('no'), store.load('no'), store.source('no')]), Array(3).fill(undefined));
  });

  t.test('each kind of change touches only its own part', async (t) => {
    const place = await newPlace(t);
    const [store, sql] = [await place.open(), await place.sql()];
    const blobs = () => sql.selectFrom('blobs').selectAll().orderBy('id').execute();
    await store.commit('town', 0, gridChange(pattern(9), { sources: [{ name: 'a', bytes: pattern(3) }], seed: 's' }));
    const before = await blobs();
    t.has(await store.commit('town', 1, putZone('door', '1')), { revision: 2, gridRevision: 1, seed: null });
    await store.commit('town', 2, putZone('door', '2'));
    await store.commit('town', 3, putZone('gate'));
    await store.commit('town', 4, removal('zone', 'gate'));
    await store.commit('town', 5, removal('link', 'door'));
    t.same(await blobs(), before, 'zones touch no blob');
    const known = await store.load('town', { ...TOWN, revision: 2 });
    t.same(known.changed.map(String), ['zone,door', 'zone,gate', 'zone,gate', 'link,door']);
    t.same(known.features, [zone('door', '2')]);

    t.has(await store.commit('town', 6, gridChange(pattern(5, 7))), { revision: 7, gridRevision: 7 });
    const edited = await store.load('town', TOWN);
    t.equal(edited.changed, undefined, 'a new grid is read whole');
    t.ok(sameBytes(await edited.readGrid(), pattern(5, 7)));
    t.same(edited.features, [zone('door', '2')]);
    t.same((await store.source('town')).names, ['a']);

    const features = Array.from({ length: 1200 }, (_, at) => zone(`z${1000 + at}`));
    await store.commit('town', 7, gridChange(pattern(1), { sources: [{ name: 'b', bytes: pattern(1) }], features }));
    t.equal(JSON.stringify((await store.load('town')).features), JSON.stringify(features));
    t.same((await store.source('town')).names, ['b']);
  });

  t.test('the log gives a reader what it lacks, and a checkpoint bounds it', async (t) => {
    const store = await (await newPlace(t)).open();
    await store.commit('town', 0, gridChange());
    for (let base = 1; base < 40; base++) await store.commit('town', base, edit(base + 1));
    t.same(firstBytes(await store.load('town', { ...TOWN, revision: 38 })), [39, 40]);
    t.same((await store.boundsSince('town', 38)).bounds, ['39', '40']);
    await store.commit('town', 40, edit(41, { checkpoint: Uint8Array.of(99) }));
    const whole = await store.load('town', { ...TOWN, revision: 5 });
    t.same([whole.changed, firstBytes(whole)], [undefined, [99, ...Array.from({ length: 32 }, (_, at) => 10 + at)]]);
  });

  t.test("a lease holds other writers off until its holder's write, or its time", async (t) => {
    const place = await newPlace(t);
    const [slow, quick] = [await place.open(), await place.open()];
    await slow.commit('town', 0, gridChange());
    t.same([await slow.lease('town', 60_000), await quick.lease('town', 60_000)], [true, false]);
    t.equal(await quick.commit('town', 1, putZone('door')), undefined);
    t.has(await slow.commit('town', 1, edit(1)), { revision: 2 });
    t.has(await quick.commit('town', 2, putZone('door')), { revision: 3 });
    await slow.lease('town', 30);
    t.has(await eventually('the lease is over', () => quick.commit('town', 3, putZone('door'))), { revision: 4 });
  });

  t.test('an index that comes after its profile has gone is not held', async (t) => {
    const store = await (await newPlace(t)).open();
    const index = indexOf(sharedPattern(8), 'key', 'cart');
    await store.commit('town', 0, gridChange());
    await store.commit('town', 1, { type: 'put-feature', written: [{ kind: 'profile', name: 'cart', json: '{}' }] });
    t.equal(await store.holdIndex(TOWN, index), true);
    await store.commit('town', 2, { ...removal('profile', 'cart'), droppedIndexes: ['cart'] });
    t.same([await store.holdIndex(TOWN, index), await store.heldIndex('town', 'cart')], [false, undefined]);
  });

  t.test('maps share their bytes, which go with the last of them', async (t) => {
    const place = await newPlace(t);
    const [store, sql] = [await place.open(), await place.sql()];
    const live = async () => (await sql.selectFrom('blobs').select('id').where('state', '=', 'live').execute()).length;
    const upload = gridChange(pattern(LARGE), { sources: [{ name: 'a', bytes: pattern(3) }] });
    const copy = { type: 'grid', summary: '{}', reset: { copyOf: TOWN } };
    await store.commit('town', 0, upload);
    await store.holdIndex(TOWN, indexOf(sharedPattern(8)));
    await store.commit('twin', 0, upload);
    await store.commit('copy', 0, copy);
    t.has([await live(), await store.heldIndex('copy', '')], [3, { isShared: true }]);
    await store.commit('town', 1, { type: 'delete' });
    t.equal(await store.commit('late', 0, copy), undefined, 'a deleted map is not copied');
    await store.commit('twin', 1, gridChange());
    t.ok(sameBytes((await loadWhole(store, 'copy')).grid, pattern(LARGE)));
    t.same((await store.source('copy')).names, ['a']);
    for (const [id, base] of Object.entries({ copy: 1, twin: 2 })) await store.commit(id, base, { type: 'delete' });
    t.equal(await live(), 0);
  });

  t.test('maps are due in the order of their expiry', async (t) => {
    const store = await (await newPlace(t)).open();
    for (const [id, expiresAt] of [['late', 2e12], ['never'], ['soon', 1e12]])
      await store.commit(id, 0, gridChange(undefined, { expiresAt }));
    t.same(await store.dueMaps(), [
      { id: 'soon', expiresAt: 1e12 },
      { id: 'late', expiresAt: 2e12 },
    ]);
  });

  t.test('a revision never repeats, and a stale base changes nothing', async (t) => {
    const store = await (await newPlace(t)).open();
    t.equal(await store.commit('town', 0, putZone('door')), undefined);
    t.equal(await store.commit('town', 1, gridChange()), undefined);
    await store.commit('town', 0, gridChange(pattern(4), { features: [zone('door')] }));
    t.equal(await store.commit('town', 0, gridChange(pattern(8))), undefined);
    t.equal(await store.commit('town', 2, { type: 'delete' }), undefined);
    t.equal((await loadWhole(store, 'town')).grid.length, 4);
    t.has(await store.commit('town', 1, { type: 'delete' }), { revision: 2, deleted: true, summary: '' });
    t.equal(await store.load('town'), undefined);
    t.equal(await store.commit('town', 2, putZone('door')), undefined);
    t.same(await store.revisions(['town', 'no']), new Map([['town', 2]]));
    t.has(await store.commit('town', 2, gridChange()), { revision: 3, deleted: false });
    t.same((await store.load('town')).features, []);
  });

  t.test('a map that is read amid writes has the features of its revision', async (t) => {
    const place = await newPlace(t);
    const [writer, reader] = [await place.open(), await place.open()];
    await writer.commit('town', 0, gridChange());
    const last = 60;
    const write = async () => {
      for (let base = 1; base < last; base++) await writer.commit('town', base, putZone(`z${base}`));
    };
    const surpluses = new Set();
    const read = async () => {
      for (let revision = 0; revision < last; ) {
        const { head, features } = await reader.load('town');
        revision = head.revision;
        surpluses.add(revision - features.length);
      }
    };
    await Promise.all([write(), read(), read(), read()]);
    t.same([...surpluses], [1]);
  });

  t.test('lists go by the bytes of the id', async (t) => {
    const store = await (await newPlace(t)).open();
    for (const id of ['b', 'a_b', 'aXb', 'a.2', 'a.10', 'B', 'gone']) await store.commit(id, 0, gridChange());
    await store.commit('gone', 1, { type: 'delete' });
    const ids = async (page) => (await store.list({ prefix: '', after: '', limit: 9, ...page })).map(({ id }) => id);
    t.same(await ids(), ['B', 'a.10', 'a.2', 'aXb', 'a_b', 'b']);
    t.same(await ids({ prefix: 'a', after: 'a.10', limit: 2 }), ['a.2', 'aXb']);
    t.same(await ids({ prefix: 'a_' }), ['a_b']);
    t.same(await ids({ prefix: '%' }), []);
    t.same(await ids({ after: 'a_b\0' }), ['b']);
  });
}

function indexTests(t, newPlace) {
  t.test('an index belongs to one grid and one key', async (t) => {
    const store = await (await newPlace(t)).open();
    await store.commit('town', 0, gridChange());
    await store.holdIndex(TOWN, indexOf(sharedPattern(LARGE)));
    await store.commit('town', 1, putZone('door'));
    const found = await store.heldIndex('town', '');
    for (const stored of [found, (await store.load('town')).indexes.get(''), await store.findIndex('8/avoid')]) {
      t.has(stored, { key: '8/avoid', bytes: LARGE });
      const index = await stored.read();
      t.ok(index instanceof SharedArrayBuffer && sameBytes(index, pattern(LARGE)));
    }
    await store.holdIndex(TOWN, indexOf(new SharedArrayBuffer(0), '4'));
    const replacement = await store.heldIndex('town', '');
    t.has(replacement, { key: '4', bytes: 0 }, 'a slot has one index');
    t.equal((await replacement.read()).byteLength, 0);

    await store.commit('town', 2, gridChange());
    t.equal(await store.holdIndex(TOWN, indexOf(sharedPattern(8))), false);
    t.equal(await store.heldIndex('town', ''), undefined);
    t.equal((await store.load('town')).indexes.size, 0, 'a late save is not taken for the new grid');
  });

  t.test('a door toggle and a read pass a large save', async (t) => {
    const store = await (await newPlace(t)).open();
    await store.commit('town', 0, gridChange());
    const saving = store.holdIndex(TOWN, indexOf(new SharedArrayBuffer(64 * CHUNK_BYTES)));
    const others = store.commit('town', 1, putZone('door')).then(() => store.load('town'));
    t.has(await Promise.race([saving, others]), { head: { revision: 2 } });
    await saving;
    t.has(await store.heldIndex('town', ''), { bytes: 64 * CHUNK_BYTES });
  });

  t.test('one process at a time holds a claim, which ends with it', async (t) => {
    const place = await newPlace(t);
    const [one, other] = [await place.open(), await place.open()];
    const release = await one.claimIndex('key');
    t.equal(await one.claimIndex('key'), undefined);
    t.equal(await other.claimIndex('key'), undefined);
    t.type(await other.claimIndex('other'), 'function');
    await release();

    const holder = inProcess(place, `console.log(typeof await store.claimIndex('key'))`);
    t.teardown(() => holder.kill());
    t.match(String(await once(holder.stdout, 'data')), 'function');
    t.equal(await one.claimIndex('key'), undefined);
    holder.kill('SIGKILL');
    t.type(await eventually('the claim is free', () => one.claimIndex('key')), 'function');
  });
}

/** Runs `script` with `store` open, in a process that lives until its input ends. */
function inProcess({ options }, script) {
  const program = `
    import { openStore } from '${new URL('../../dist/store/open-store.js', import.meta.url)}';
    const store = await openStore(${JSON.stringify(options)});
    ${script};
    process.stdin.on('end', () => store.close()).resume();`;
  return spawn(process.execPath, ['--input-type=module', '-e', program], { stdio: ['pipe', 'pipe', 'inherit'] });
}

function sharingTests(t, newPlace) {
  t.test('stores that start together share one migration, and racing writers lose no update', async (t) => {
    const place = await newPlace(t);
    const stores = await Promise.all([place.open(), place.open(), place.open()]);
    const created = await Promise.all(stores.map((store) => store.commit('town', 0, gridChange())));
    t.equal(created.filter(Boolean).length, 1);
    await Promise.all(
      stores.map(async (store, writer) => {
        for (let done = 0; done < 10; ) {
          const { revision } = await store.head('town');
          if (await store.commit('town', revision, putZone(`z${writer}.${done}`))) done++;
        }
      }),
    );
    const { head, features } = await stores[0].load('town');
    t.same([head.revision, features.length], [31, 30]);
  });

  t.test('a store hears of the writes of others, and not of its own', async (t) => {
    const place = await newPlace(t);
    const [one, other] = [await place.open(), await place.open()];
    const heard = listenTo(one);
    await one.commit('mine', 0, gridChange());
    await other.commit('mine', 0, gridChange());
    await other.commit('theirs', 0, gridChange());
    await eventually('the upload is heard of', () => heard.changes.length > 0);
    await other.commit('theirs', 1, { type: 'delete' });
    await eventually('the delete is heard of', () => heard.changes.length > 1);
    t.same(heard.changes.join(' '), 'theirs,1 theirs,2');
  });

  t.test('a reader gets one revision whole while it is overwritten', async (t) => {
    const place = await newPlace(t);
    const [writer, reader] = [await place.open(), await place.open()];
    const gridOf = (revision) => new Uint8Array(LARGE).fill(revision);
    const write = (revision) =>
      writer.commit('town', revision - 1, gridChange(gridOf(revision), { features: [zone(`z${revision}`)] }));
    await write(1);
    const writing = (async () => {
      for (let revision = 2; revision <= 12; revision++) await write(revision);
    })();
    const torn = [];
    for (let revision = 0; revision < 12; ) {
      const { head, grid, features } = await loadWhole(reader, 'town');
      revision = head.revision;
      if (!sameBytes(grid, gridOf(revision)) || features[0].name !== `z${revision}`) torn.push(revision);
    }
    await writing;
    t.same(torn, []);
  });
}

function upkeepTests(t, newPlace) {
  t.test('replaced, refused and abandoned bytes are swept away', async (t) => {
    const place = await newPlace(t);
    const [store, sql] = [await place.open(), await place.sql()];
    const staged = { state: 'staged', map_id: 'town', role: 'grid', size: 0 };
    const abandoned = { ...staged, id: 'abandoned', staged_at: '2020-01-01T00:00:00.000Z' };
    const underWay = { ...staged, id: 'under-way', staged_at: new Date().toISOString() };
    await sql.insertInto('blobs').values([abandoned, underWay]).execute();
    await store.commit('town', 0, gridChange(pattern(LARGE), { sources: [{ name: 'a', bytes: pattern(3) }] }));
    await store.holdIndex(TOWN, indexOf(sharedPattern(8)));
    await store.commit('town', 0, gridChange());
    await store.commit('town', 1, { type: 'delete' });
    const blobs = sql.selectFrom('blobs').select('id');
    await eventually('the sweep is done', async () => (await blobs.execute()).length <= 1);
    t.same(await blobs.execute(), [{ id: 'under-way' }]);
    t.same(await sql.selectFrom('chunks').select('position').execute(), []);
  });

  t.test('damage is found, and stays with its map', async (t) => {
    const place = await newPlace(t);
    const [store, sql] = [await place.open(), await place.sql()];
    for (const [at, id] of ['town', 'flipped', 'cut'].entries())
      await store.commit(id, 0, gridChange(pattern(LARGE + at)));
    await store.holdIndex(TOWN, indexOf(sharedPattern(LARGE)));
    const chunk = (query, map_id, role) =>
      query
        .where('position', '=', 1)
        .where(
          'blob_id',
          'in',
          sql
            .selectFrom('blobs')
            .select('id')
            .where((is) => is.and({ map_id, role })),
        )
        .execute();
    const overwrite = sql.updateTable('chunks').set({ bytes: pattern(CHUNK_BYTES, 3) });
    await chunk(overwrite, 'town', 'index');
    await chunk(overwrite, 'flipped', 'grid');
    await chunk(sql.deleteFrom('chunks'), 'cut', 'grid');

    await t.rejects(loadWhole(store, 'flipped'), { name: 'DamagedData', message: /"flipped".*fails its checksum/ });
    await t.rejects(loadWhole(store, 'cut'), { name: 'DamagedData', message: /"cut".*is missing/ });
    t.equal(await (await store.heldIndex('town', '')).read(), undefined);
    t.equal(await store.heldIndex('town', ''), undefined, 'the damaged index is dropped');
    t.ok(sameBytes((await loadWhole(store, 'town')).grid, pattern(LARGE)));
    await store.commit('flipped', 1, gridChange(pattern(LARGE + 1)));
    t.equal((await loadWhole(store, 'flipped')).grid.length, LARGE + 1, 'the same upload mends a damaged map');
  });

  t.test('a store from a newer release is refused', async (t) => {
    const place = await newPlace(t);
    const sql = await place.sql();
    await sql
      .updateTable('store_format')
      .set({ version: STORE_FORMAT + 1 })
      .execute();
    await t.rejects(place.open(), { code: 'STORE_UNAVAILABLE', message: /newer release.*upgrade pathbake/ });
    t.same(await sql.selectFrom('store_format').selectAll().execute(), [{ version: STORE_FORMAT + 1 }]);
  });
}

export function storeContract(t, newPlace) {
  for (const tests of [revisionTests, indexTests, sharingTests, upkeepTests]) tests(t, newPlace);
}
