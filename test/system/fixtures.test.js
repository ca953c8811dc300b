// Stored data opens in every later release. scripts/make-store-fixture.js shows what each fixture holds.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { needsPostgres, query, startPostgres } from '../support/postgres.js';
import { ACROSS, door, newFolder, serve, WALLED } from './running.js';

const fixture = (format, name) =>
  gunzipSync(readFileSync(new URL(`../fixtures/store-${format}/${name}.gz`, import.meta.url)));

async function opensWhole(t, env) {
  const { must, route } = await serve(t, env);
  t.has(await must('GET', 'town?wait=index'), { revision: 4, walkableCells: 31, edited: true });
  t.has(
    await route('town'),
    { cost: 10, algorithm: 'index' },
    'its index works: a new layout needs a new INDEX_FORMAT',
  );
  t.has(await route('town', { ...ACROSS, zones: { gate: true } }), { status: 'unreachable' });
  t.has(await route('town', { ...ACROSS, links: { lift: true } }), { cost: 1 });
  t.equal(String(await must('GET', 'town/source')), WALLED);

  const [west, east] = [11, 17].map((x) => ({ x, y: 21 }));
  t.has(await must('GET', 'marsh'), { grid: 'hex-odd-r', frame: { cellSize: 2, origin: { x: 10, y: 20 } } });
  t.has(await route('marsh', { from: west, to: east }), { units: 'world', cost: 2 * (3 + 1 + 5) });
  t.has(await route('marsh', { from: east, to: west }), { status: 'unreachable' });
  t.equal((await must('GET', 'marsh/source')).length, 600_000);

  t.has(await must('PUT', 'town/zones/new', door(0, 0)), { revision: 5 });
  t.has(await must('PUT', 'gone', WALLED), { revision: 3 });
}

for (let format = 1; format <= STORE_FORMAT; format++) {
  t.test(`format ${format} on SQLite`, async (t) => {
    const folder = newFolder(t);
    writeFileSync(join(folder, 'pathbake.db'), fixture(format, 'pathbake.db'));
    await opensWhole(t, { PATHBAKE_DATA: folder });
  });

  t.test(`format ${format} on PostgreSQL`, needsPostgres(), async (t) => {
    const server = await startPostgres();
    t.teardown(() => server.remove());
    const url = await server.newDatabase();
    await query(url, String(fixture(format, 'postgres.sql')));
    await opensWhole(t, { PATHBAKE_DATABASE_URL: url });
  });
}
