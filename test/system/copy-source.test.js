import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { backUp, copyStore } from '#src/store/copy-store.js';
import { ROWS_PER_STATEMENT } from '#src/store/database.js';
import { FORMATS, STORE_FORMAT, storedFormat } from '#src/store/migrations.js';
import { openSource } from '#src/store/open-store.js';
import { contentsOf, fill, gridChange, loadWhole, putZone, sqlitePlace, zone } from '../store/places.js';

/** The `-shm` file is left out: it is shared memory, in which readers too leave their marks. */
const filesIn = (folder) =>
  readdirSync(folder).map((name) => [name, name.endsWith('-shm') || readFileSync(join(folder, name), 'base64')]);

async function formatOf({ options }) {
  const { reader, engine, close } = await openSource(options);
  return storedFormat(reader, engine).finally(close);
}

t.test('a copy knows of every table', async (t) => {
  const made = await (await sqlitePlace(t).sql()).introspection.getTables();
  const known = [...Object.keys(FORMATS.at(-1).tables), 'blobs', 'chunks', 'notices', 'store_format'];
  t.same(made.map(({ name }) => name).sort(), known.sort());
});

for (let format = 1; format <= STORE_FORMAT; format++) {
  t.test(`format ${format} is read as it lies: a backup keeps the format, and a copy upgrades it`, async (t) => {
    const [source, backup, copy] = [sqlitePlace(t), sqlitePlace(t), sqlitePlace(t)];
    const fixture = readFileSync(new URL(`../fixtures/store-${format}/pathbake.db.gz`, import.meta.url));
    writeFileSync(join(source.options.dataDir, 'pathbake.db'), gunzipSync(fixture));
    const before = filesIn(source.options.dataDir);
    const whole = format === 1 ? { maps: 2, sites: 0, damage: [] } : { maps: 4, sites: 1, damage: [] };
    t.has(await backUp(source.options, backup.options.dataDir), whole);
    t.has(await copyStore(backup.options, copy.options), whole);
    t.same(filesIn(source.options.dataDir), before);
    t.same([await formatOf(backup), await formatOf(copy)], [format, STORE_FORMAT]);
    const [copied, original] = [
      await loadWhole(await copy.open(), 'town'),
      await loadWhole(await source.open(), 'town'),
    ];
    for (const part of ['head', 'features', 'grid', 'cells']) t.same(copied[part], original[part]);
  });
}

t.test('what a crash left in the log is backed up, and stays in the log', async (t) => {
  const [live, backup] = [sqlitePlace(t), sqlitePlace(t)];
  const store = await live.open();
  await fill(store);
  const dataDir = join(sqlitePlace(t).options.dataDir, 'crashed #1 at 100%');
  cpSync(live.options.dataDir, dataDir, { recursive: true });
  const before = filesIn(dataDir);
  await backUp({ dataDir }, backup.options.dataDir);
  t.same(filesIn(dataDir), before);
  t.same(await contentsOf(await backup.open()), await contentsOf(store));
});

t.test('a store at rest that changes while it is read is not trusted', async (t) => {
  const place = sqlitePlace(t);
  await (await place.open()).close();
  const source = await openSource(place.options);
  t.teardown(() => source.close());
  await t.resolves(source.ensureSteady());
  const store = await place.open();
  await fill(store);
  await store.close();
  await t.rejects(source.ensureSteady(), /Run the command again/);
});

t.test('an empty file is no store, and stays empty', async (t) => {
  const dataDir = join(sqlitePlace(t).options.dataDir, 'empty');
  mkdirSync(dataDir);
  writeFileSync(join(dataDir, 'pathbake.db'), '');
  await t.rejects(backUp({ dataDir }, join(dataDir, 'out')), { message: /^Cannot open.*never stored anything/ });
  t.same(filesIn(dataDir), [['pathbake.db', '']]);
});

t.test('tables longer than a batch are copied whole', async (t) => {
  const [source, backup] = [sqlitePlace(t), sqlitePlace(t)];
  const store = await source.open();
  const features = Array.from({ length: ROWS_PER_STATEMENT + 1 }, (_, at) => zone(`door-${at}`));
  await store.commit('a', 0, gridChange(undefined, { features }));
  await store.commit('b', 0, gridChange());
  await store.commit('b', 1, putZone('arch'));
  await backUp(source.options, backup.options.dataDir);
  const restored = await backup.open();
  for (const id of ['a', 'b']) t.same((await restored.load(id)).features, (await store.load(id)).features);
});
