// A backup needs no right but to read.
import { execFile } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { backUp } from '#src/store/copy-store.js';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { contentsOf, fill, postgresPlace, sqlitePlace } from '../store/places.js';
import { freePort } from '../support/free-port.js';
import { needsPostgres, query, startPostgres } from '../support/postgres.js';
import { MAIN } from '../support/service.js';
import { pathbake } from './running.js';

t.setTimeout(600_000);

/** Root obeys a file's mode only without these capabilities. */
const OBEYING_MODES = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];

function setModes(folder, folderMode, fileMode) {
  for (const name of readdirSync(folder)) chmodSync(join(folder, name), fileMode);
  chmodSync(folder, folderMode);
}

for (const state of ['in use', 'at rest']) {
  t.test(`from a read-only folder whose store is ${state}`, async (t) => {
    const [source, backup] = [sqlitePlace(t), sqlitePlace(t)];
    const { dataDir } = source.options;
    const store = await source.open();
    await fill(store);
    const contents = await contentsOf(store);
    if (state === 'at rest') await store.close();
    const run = (...command) => promisify(execFile)('env', [...OBEYING_MODES, ...command], { env: {} });
    setModes(dataDir, 0o555, 0o444);
    try {
      await t.rejects(run('touch', join(dataDir, 'file')), /Permission denied/);
      await run(process.execPath, MAIN, 'backup', '--data', dataDir, '--out', backup.options.dataDir);
    } finally {
      setModes(dataDir, 0o755, 0o644);
    }
    t.same(await contentsOf(await backup.open()), contents);
  });
}

t.test('from PostgreSQL', needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());
  const source = await postgresPlace(t, server);
  const store = await source.open();
  await fill(store);
  const contents = await contentsOf(store);
  const { databaseUrl } = source.options;
  await query(databaseUrl, `create role archivist login password 'archivist' in role pg_read_all_data`);
  const asArchivist = (url) => Object.assign(new URL(url), { username: 'archivist', password: 'archivist' }).href;

  async function backsUpWhole(t, url) {
    const backup = sqlitePlace(t);
    const outcome = await pathbake(['backup', '--out', backup.options.dataDir], { PATHBAKE_DATABASE_URL: url });
    t.has(outcome, { status: 0, stderr: '' });
    t.same(await contentsOf(await backup.open()), contents);
  }

  t.test('as a role that may only read', (t) => backsUpWhole(t, asArchivist(databaseUrl)));

  t.test('on a standby', async (t) => {
    const standby = Object.assign(new URL(databaseUrl), { port: await freePort() });
    await server.tool('pg_basebackup', '-d', databaseUrl, '-D', 'standby', '-R', '--checkpoint=fast', '--no-sync');
    const control = (...args) => server.tool('pg_ctl', '-D', 'standby', '-l', 'standby.log', '--wait', ...args);
    await control('start', '-o', `-p ${standby.port} -h 127.0.0.1 -k '' -c shared_buffers=32MB`);
    t.teardown(() => control('stop', '-m', 'immediate'));
    t.same(await query(standby.href, 'select pg_is_in_recovery() as standby'), [{ standby: true }]);
    await backsUpWhole(t, standby.href);
  });

  for (let format = 1; format <= STORE_FORMAT; format++) {
    t.test(`in format ${format}`, async (t) => {
      const url = await server.newDatabase();
      const dump = readFileSync(new URL(`../fixtures/store-${format}/postgres.sql.gz`, import.meta.url));
      await query(url, String(gunzipSync(dump)));
      const report = await backUp({ databaseUrl: asArchivist(url) }, sqlitePlace(t).options.dataDir);
      const [{ count }] = await query(url, 'select count(*) from maps where deleted = 0');
      t.same([report.maps + report.sites, report.damage], [Number(count), []]);
    });
  }

  t.test('a database without a store is refused, and gets no table', async (t) => {
    const url = await server.newDatabase();
    await t.rejects(backUp({ databaseUrl: url }, sqlitePlace(t).options.dataDir), /never stored anything/);
    t.same(await query(url, `select tablename from pg_tables where schemaname = 'public'`), []);
  });
});
