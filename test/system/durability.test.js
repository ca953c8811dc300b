import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { openDatabase } from '#src/store/open-store.js';
import { eventually } from '../support/eventually.js';
import { needs } from '../support/needs.js';
import { newFolder } from '../support/new-folder.js';
import { ACROSS, door, furnish, furnishings, openField, passes, pathbake, serve, WALLED } from './running.js';

t.setTimeout(600_000);

async function inTables(dataDir, work) {
  const database = await openDatabase({ dataDir });
  return work(database.writer).finally(() => database.close());
}

/** Flips one bit of a blob where it lies in the database file, as a failing disk would. */
async function flipBit(dataDir, map_id, role) {
  const { bytes } = await inTables(dataDir, (db) =>
    db
      .selectFrom('chunks')
      .innerJoin('blobs', 'blobs.id', 'chunks.blob_id')
      .select('bytes')
      .where((is) => is.and({ map_id, role, state: 'live' }))
      .executeTakeFirstOrThrow(),
  );
  const path = join(dataDir, 'pathbake.db');
  const file = readFileSync(path);
  const start = bytes.subarray(0, 64);
  for (let at = file.indexOf(start); at >= 0; at = file.indexOf(start, at + 1)) file[at + start.length - 1] ^= 1;
  writeFileSync(path, file);
}

t.test('a restart keeps every map and index, and bakes nothing anew', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t), PATHBAKE_MAPS: newFolder(t) };
  writeFileSync(join(env.PATHBAKE_MAPS, 'seeded.txt'), WALLED);
  const first = await serve(t, env);
  await furnish(first);
  await first.must('GET', 'seeded?wait=index');
  const before = await furnishings(first);
  t.equal(await first.stop(), 0);

  const second = await serve(t, env);
  t.has(await second.route('seeded'), { cost: 10, algorithm: 'index' });
  t.same(await furnishings(second), before);
  t.equal(await second.metric('pathbake_bake_seconds_count'), 0);
  t.equal(await second.metric('pathbake_index_build_seconds_count'), 0);
  t.has(await second.must('PUT', 'gone', WALLED), { revision: 3 });
});

t.test('SIGTERM finishes an upload that is still arriving', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const service = await serve(t, env);
  const upload = request(`${service.url}/v1/maps/late`, { method: 'PUT', headers: { expect: '100-continue' } });
  await once(upload, 'continue');
  upload.write(WALLED.slice(0, 9));
  const stopped = service.stop('SIGTERM');
  await eventually('the port is closed', async () => !(await passes(`${service.url}/healthz`)));
  const [reply] = await once(upload.end(WALLED.slice(9)), 'response');
  t.has(await json(reply), { id: 'late', revision: 1 });
  t.equal(await stopped, 0);
  t.has(await (await serve(t, env)).route('late'), { cost: 10 });
});

t.test('a damaged index is rebuilt, and a damaged map is reported and stops no other', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const first = await serve(t, env);
  await first.must('PUT', 'town?wait=index', WALLED);
  await first.must('PUT', 'rotten', openField(9, 9));
  await first.stop();
  await flipBit(env.PATHBAKE_DATA, 'town', 'index');
  await flipBit(env.PATHBAKE_DATA, 'rotten', 'grid');

  const service = await serve(t, env);
  const refused = await service.call('POST', '/v1/maps/rotten/route', ACROSS);
  t.match(refused, { status: 500, body: { code: 'INTERNAL', detail: /damaged.*Upload it again/ } });
  t.has(await service.route('town'), { cost: 10, algorithm: 'astar' });
  await service.must('GET', 'town?wait=index');
  t.has(await service.route('town'), { cost: 10, algorithm: 'index' });
  t.match(JSON.stringify(service.logs), /grid of map \\"rotten\\" is damaged.*dropped a damaged index/);
  t.equal((await service.call('GET', '/v1/maps')).body.maps.length, 2);

  await service.must('PUT', 'rotten', await service.must('GET', 'rotten/source'));
  t.has(await service.route('rotten'), { cost: 6 }, 'the stored source mends it');
});

t.test('a store from a newer release stops the start, and is untouched', async (t) => {
  const dataDir = newFolder(t);
  await inTables(dataDir, (db) => db.updateTable('store_format').set({ version: 999 }).execute());
  const before = readFileSync(join(dataDir, 'pathbake.db'));
  t.match(await pathbake(['serve', '--port', '0', '--data', dataDir]), { status: 1, stderr: /newer release/ });
  t.ok(readFileSync(join(dataDir, 'pathbake.db')).equals(before));
});

t.test('a backup taken during writes restores one moment of the store', async (t) => {
  const [data, backup] = [newFolder(t), join(newFolder(t), 'monday')];
  const service = await serve(t, { PATHBAKE_DATA: data });
  await furnish(service);
  const { list, ...town } = await furnishings(service);
  await service.must('PUT', 'busy', WALLED);
  let outcome;
  pathbake(['backup', '--data', data, '--out', backup]).then((result) => {
    outcome = result;
  });
  for (let count = 0; !outcome; count++) await service.must('PUT', `busy/zones/z${count}`, door(0, 0));
  t.match(outcome, { status: 0, stdout: /^Copied 3 maps and 1 site / });

  const restored = await serve(t, { PATHBAKE_DATA: backup });
  t.has(await furnishings(restored), town);
  const { revision, zones } = await restored.must('GET', 'busy/zones');
  t.equal(zones.length, revision - 1, 'each revision but the first added a zone');
});

const inNewMounts = (...command) => ['unshare', ['--map-root-user', '--mount', ...command]];
const canMount = spawnSync(...inNewMounts('true')).status === 0;

t.test('a full disk gives an error and keeps the old map', needs(canMount, 'Linux mount namespaces'), async (t) => {
  // The disk is mounted where only `holder` and the service, which joins it, can see it. It ends with them.
  const disk = newFolder(t);
  const holder = spawn(...inNewMounts('sh', '-c', 'mount -t tmpfs -o size=16m small "$0" && echo && exec cat', disk));
  t.teardown(() => holder.kill());
  await once(holder.stdout, 'data');
  const through = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  const ballast = `/proc/${holder.pid}/root${disk}/ballast`;
  const service = await serve(t, { PATHBAKE_DATA: disk }, [], through);
  await furnish(service);
  const before = await furnishings(service);
  const full = { status: 503, body: { code: 'STORE_UNAVAILABLE', detail: /disk .* is full/ } };

  t.match(await service.call('PUT', '/v1/maps/town?force=true', openField(3000, 3000)), full, 'too large a map');
  t.same(await furnishings(service), before);

  t.throws(() => writeFileSync(ballast, Buffer.alloc(16 * 2 ** 20)), { code: 'ENOSPC' });
  t.match(await service.call('PUT', '/v1/maps/town?force=true', WALLED), full, 'no byte left');
  t.match(await service.call('PUT', '/v1/maps/town/zones/new', door(1, 1)), full);
  t.match(await service.call('DELETE', '/v1/maps/town'), full);
  t.has(await service.route('town'), before.route);

  rmSync(ballast);
  // Equal files would be stored once.
  let size = 2 ** 20;
  const fits = async (id) => (await service.call('PUT', `/v1/maps/${id}`, '[[0,0]]'.padEnd(size++))).status === 201;
  let fillers = 0;
  while (await fits(`filler.${fillers}`)) fillers++;
  t.ok(fillers > 1, 'uploads work again, until they have filled the disk');
  while (fillers > 0) await service.must('DELETE', `filler.${--fillers}`);
  t.ok(await eventually('deleting has made room', () => fits('last')));
  await service.must('DELETE', 'last');

  await service.stop('SIGKILL');
  t.same(await furnishings(await serve(t, { PATHBAKE_DATA: disk }, [], through)), before);
});

t.test('a zone whose time ran out while the service was down is gone soon after its start', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const first = await serve(t, env);
  await first.must('PUT', 'town', WALLED);
  const { expiresAt } = await first.must('PUT', 'town/zones/spill', { ...door(3, 0), expiresInMs: 1000 });
  await first.stop('SIGKILL');
  await sleep(Date.parse(expiresAt) - Date.now());
  const second = await serve(t, env);
  await eventually('it has expired', async () => (await second.route('town')).revision === 3);
  t.same((await second.must('GET', 'town/zones')).zones, []);
});
