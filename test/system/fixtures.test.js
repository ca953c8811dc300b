// Stored data opens in every later release. scripts/make-store-fixture.js shows what each fixture holds.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { needsPostgres, query, startPostgres } from '../support/postgres.js';
import { ACROSS, cell, door, serve, WALLED } from './running.js';

const fixture = (format, name) =>
  gunzipSync(readFileSync(new URL(`../fixtures/store-${format}/${name}.gz`, import.meta.url)));

async function opensWhole(t, env, format) {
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

  if (format >= 2) {
    await eventually('the zone that expired meanwhile is gone', async () => (await must('GET', 'twin')).revision === 4);
    t.match((await must('GET', 'twin')).terrains, [{ cells: 30 }, { cells: 4 }, { name: 'ice', cells: 1 }]);
    t.has(await must('GET', 'twin/profiles/skater?wait=index'), { moves: 8, index: { state: 'ready' } });
    t.equal(String(await must('GET', 'twin/source')), WALLED);

    t.has(await must('GET', 'attic/places/hatch'), { yaw: 1, label: 'La trappe', data: { steps: 12 } });
    const { points } = await must('POST', 'attic/locate', { points: [{ x: 8.0001, y: 47 }], units: 'geo' });
    t.has(points, [{ cell: { x: 6, y: 0 } }]);
    const climb = { from: { map: 'town', ...ACROSS.from }, to: 'hatch', directions: true };
    const { cost, directions } = await must('POST', '/v1/sites/house/route', climb);
    t.same([cost, directions.at(-2).text], [10 + 5 + 2, 'Take the ladder to the top.']);
    t.has(await must('POST', '/v1/sites/house/route', { from: climb.to, to: climb.from }), { status: 'unreachable' });
    t.has(await must('PUT', '/v1/sites/gone', { maps: ['town'] }), { revision: 3 });
  }
  t.has(await must('PUT', 'copy?copyOf=town'), { walkableCells: 31, zones: 1, links: 1 });
  t.has(await must('PATCH', 'copy', { edits: [{ shape: cell(3, 2), terrain: 'open' }] }), { walkableCells: 32 });
  t.has([await route('copy'), await route('town')], [{ cost: 6 }, { cost: 10 }]);

  t.has(await must('PUT', 'town/zones/new', door(0, 0)), { revision: 5 });
  t.has(await must('PUT', 'gone', WALLED), { revision: 3 });
}

for (let format = 1; format <= STORE_FORMAT; format++) {
  t.test(`format ${format} on SQLite`, async (t) => {
    const folder = newFolder(t);
    writeFileSync(join(folder, 'pathbake.db'), fixture(format, 'pathbake.db'));
    await opensWhole(t, { PATHBAKE_DATA: folder }, format);
  });

  t.test(`format ${format} on PostgreSQL`, needsPostgres(), async (t) => {
    const server = await startPostgres();
    t.teardown(() => server.remove());
    const url = await server.newDatabase();
    await query(url, String(fixture(format, 'postgres.sql')));
    await opensWhole(t, { PATHBAKE_DATABASE_URL: url }, format);
  });
}
