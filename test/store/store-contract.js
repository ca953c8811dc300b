// What every database must do. sqlite.test.js and postgres.test.js each run all of it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CHUNK_BYTES } from '#src/store/blobs.js';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { eventually } from '../support/eventually.js';
import { gridChange, listenTo, pattern, putZone, sameBytes, sharedPattern, zone } from './places.js';

const LARGE = 2 * CHUNK_BYTES + 17;
const INDEX = { id: 'town', gridRevision: 1, key: '8/avoid' };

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
    const head = await first.commit('town', 0, {
      type: 'grid',
      grid,
      summary: '{"w":1}',
      sources,
      features,
      seed: 's',
    });
    t.has(head, { id: 'town', revision: 1, gridRevision: 1, deleted: false, summary: '{"w":1}', seed: 's' });
    t.equal(new Date(head.updatedAt).toISOString(), head.updatedAt);
    await first.close();
    await t.rejects(first.head('town'), { code: 'STORE_UNAVAILABLE' });

    const store = await place.open();
    const loaded = await store.load('town');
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
    await store.commit('town', 4, { type: 'delete-feature', kind: 'zone', name: 'gate' });
    await store.commit('town', 5, { type: 'delete-feature', kind: 'link', name: 'door' });
    t.same(await blobs(), before, 'zones touch no blob');
    const known = await store.load('town', 1);
    t.equal(known.grid, undefined);
    t.same(known.features, [zone('door', '2')]);

    t.has(await store.commit('town', 6, gridChange(pattern(5, 7))), { revision: 7, gridRevision: 7 });
    const edited = await store.load('town', 1);
    t.ok(sameBytes(edited.grid, pattern(5, 7)));
    t.same(edited.features, [zone('door', '2')]);
    t.same((await store.source('town')).names, ['a']);

    const features = Array.from({ length: 1200 }, (_, at) => zone(`z${1000 + at}`));
    await store.commit('town', 7, gridChange(pattern(1), { sources: [], features }));
    t.equal(JSON.stringify((await store.load('town')).features), JSON.stringify(features));
    t.same((await store.source('town')).names, []);
  });

  t.test('a change that lost a race is tried on a later base with the bytes that it has staged', async (t) => {
    const place = await newPlace(t);
    const [store, sql] = [await place.open(), await place.sql()];
    const blobsThatAre = (state) => sql.selectFrom('blobs').select('id').where('state', '=', state).execute();
    await store.commit('town', 0, gridChange(pattern(4)));
    await store.commit('town', 1, putZone('door'));
    let staged;
    const head = await store.commit('town', 1, gridChange(pattern(LARGE)), async () => {
      staged = await blobsThatAre('staged');
      return 2;
    });
    t.has(head, { revision: 3, gridRevision: 3 });
    t.same(await blobsThatAre('live'), staged);
    const { grid, features } = await store.load('town');
    t.ok(sameBytes(grid, pattern(LARGE)));
    t.same(features, [zone('door')]);
  });

  t.test('a revision never repeats, and a stale base changes nothing', async (t) => {
    const store = await (await newPlace(t)).open();
    t.equal(await store.commit('town', 0, putZone('door')), undefined);
    t.equal(await store.commit('town', 1, gridChange()), undefined);
    await store.commit('town', 0, gridChange(pattern(4), { features: [zone('door')] }));
    t.equal(await store.commit('town', 0, gridChange(pattern(8))), undefined);
    t.equal(await store.commit('town', 2, { type: 'delete' }), undefined);
    t.equal((await store.load('town')).grid.length, 4);
    t.has(await store.commit('town', 1, { type: 'delete' }), { revision: 2, deleted: true });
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
        const { head, features } = await reader.load('town', 1);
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
    await store.saveIndex(INDEX, sharedPattern(LARGE));
    await store.commit('town', 1, putZone('door'));
    const found = await store.findIndex('town', 1);
    for (const stored of [found, (await store.load('town')).index]) {
      t.has(stored, { key: INDEX.key, bytes: LARGE });
      const index = await stored.read();
      t.ok(index instanceof SharedArrayBuffer && sameBytes(index, pattern(LARGE)));
    }
    const other = { ...INDEX, key: '4' };
    await store.saveIndex(other, new SharedArrayBuffer(0));
    const replacement = await store.findIndex('town', 1);
    t.has(replacement, { key: '4', bytes: 0 }, 'a map has one index');
    t.equal((await replacement.read()).byteLength, 0);

    await store.commit('town', 2, gridChange());
    await store.saveIndex(other, sharedPattern(8));
    t.equal(await store.findIndex('town', 1), undefined);
    t.equal((await store.load('town')).index, undefined, 'a late save is not taken for the new grid');
  });

  t.test('a door toggle and a read pass a large save', async (t) => {
    const store = await (await newPlace(t)).open();
    await store.commit('town', 0, gridChange());
    const saving = store.saveIndex(INDEX, new SharedArrayBuffer(64 * CHUNK_BYTES));
    const others = store.commit('town', 1, putZone('door')).then(() => store.load('town'));
    t.has(await Promise.race([saving, others]), { head: { revision: 2 } });
    await saving;
    t.has(await store.findIndex('town', 1), { bytes: 64 * CHUNK_BYTES });
  });

  t.test('one process at a time holds a claim, which ends with it', async (t) => {
    const place = await newPlace(t);
    const [one, other] = [await place.open(), await place.open()];
    const release = await one.claimIndex(INDEX);
    t.equal(await one.claimIndex(INDEX), undefined);
    t.equal(await other.claimIndex(INDEX), undefined);
    t.type(await other.claimIndex({ ...INDEX, gridRevision: 2 }), 'function');
    await release();

    const holder = inProcess(place, `console.log(typeof await store.claimIndex(${JSON.stringify(INDEX)}))`);
    t.teardown(() => holder.kill());
    t.match(String(await once(holder.stdout, 'data')), 'function');
    t.equal(await one.claimIndex(INDEX), undefined);
    holder.kill('SIGKILL');
    t.type(await eventually('the claim is free', () => one.claimIndex(INDEX)), 'function');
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
      const { head, grid, features } = await reader.load('town');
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
    const staged = { state: 'staged', map_id: 'town', role: 'grid', name: '""', position: 0, size: 0 };
    const abandoned = { ...staged, id: 'abandoned', staged_at: '2020-01-01T00:00:00.000Z' };
    const underWay = { ...staged, id: 'under-way', staged_at: new Date().toISOString() };
    await sql.insertInto('blobs').values([abandoned, underWay]).execute();
    await store.commit('town', 0, gridChange(pattern(LARGE), { sources: [{ name: 'a', bytes: pattern(3) }] }));
    await store.saveIndex(INDEX, sharedPattern(8));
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
    for (const id of ['town', 'flipped', 'cut']) await store.commit(id, 0, gridChange(pattern(LARGE)));
    await store.saveIndex(INDEX, sharedPattern(LARGE));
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

    await t.rejects(store.load('flipped'), { name: 'DamagedData', message: /"flipped".*fails its checksum/ });
    await t.rejects(store.load('cut'), { name: 'DamagedData', message: /"cut".*is missing/ });
    t.equal(await (await store.findIndex('town', 1)).read(), undefined);
    t.equal(await store.findIndex('town', 1), undefined, 'the damaged index is dropped');
    t.ok(sameBytes((await store.load('town')).grid, pattern(LARGE)));
    await store.commit('flipped', 1, gridChange());
    t.equal((await store.load('flipped')).grid.length, 10, 'a new upload mends a damaged map');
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
