// Records the current store format in test/fixtures, for both databases. Run it once for each new format.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { startPostgres } from '../test/support/postgres.js';
import { ACROSS, cell, door, newFolder, pathbake, serve, WALLED } from '../test/system/running.js';

const fixture = `test/fixtures/store-${STORE_FORMAT}`;
// This fails for a format that has its fixture: one that was released is never rewritten.
mkdirSync(fixture);

// Each fixture holds all that the one before it does, so that one test serves for them all.

async function fillAsFormat1({ must }) {
  await must('PUT', 'town', WALLED);
  await must('PATCH', 'town', { edits: [{ shape: cell(3, 0), terrain: 'wall' }] });
  await must('PUT', 'town/zones/gate', { ...door(3, 4), active: false });
  await must('PUT', 'town/links/lift', { ...ACROSS, cost: 1, active: false });
  await must('GET', 'town?wait=index');
  await must('PUT', 'gone', WALLED);
  await must('DELETE', 'gone');
  // Padded, so that its source takes two chunks.
  const marsh = '[[0,7,0,0],[1,1,1,1]]'.padEnd(600_000);
  await must('PUT', 'marsh?grid=hex-odd-r&cellSize=2&origin=10,20&terrain=mud:7:3', marsh);
  const shape = { type: 'circle', center: { x: 17, y: 21 }, radius: 0.5 };
  await must('PUT', 'marsh/zones/slope', { shape, cost: 5, direction: { x: 1, y: 0 } });
}

async function fillAsFormat2({ must }) {
  await must('PUT', 'twin?copyOf=town');
  const edits = [{ shape: cell(1, 2), terrain: 'ice' }];
  await must('PATCH', 'twin', { terrains: { ice: { cost: 3 } }, edits, profiles: { skater: { moves: 8 } } });
  await must('GET', 'twin/profiles/skater?wait=index');

  await must('PUT', 'attic?geo=0,0,8,47&geo=6,0,8.0001,47', WALLED);
  await must('PUT', 'attic/places/hatch', { at: ACROSS.from, yaw: 1, label: 'La trappe', data: { steps: 12 } });
  const stops = [
    { map: 'town', ...ACROSS.to },
    { map: 'attic', place: 'hatch', label: 'the top' },
  ];
  const ladder = { label: 'the ladder', stops, cost: 5, perStop: 2, oneWay: true };
  await must('PUT', '/v1/sites/house', { maps: ['town', 'attic'], connectors: { ladder } });
  await must('PUT', '/v1/sites/gone', { maps: ['town'] });
  await must('DELETE', '/v1/sites/gone');
}

t.setTimeout(300_000);

t.test(fixture, async (t) => {
  const data = newFolder(t);
  const service = await serve(t, { PATHBAKE_DATA: data });
  for (const fill of [fillAsFormat1, fillAsFormat2]) await fill(service);
  // Last, so that it is still there at the stop.
  await service.must('PUT', 'twin/zones/spill', { ...door(6, 4), expiresInMs: 1500 });
  await service.stop();
  writeFileSync(join(fixture, 'pathbake.db.gz'), gzipSync(readFileSync(join(data, 'pathbake.db'))));

  const server = await startPostgres();
  t.teardown(() => server.remove());
  const url = await server.newDatabase();
  t.has(await pathbake(['copy', '--data', data, '--to', url]), { status: 0 });
  const { stdout: dump } = await server.tool('pg_dump', '--inserts', '--no-owner', url);
  // Without comments and psql's own commands, so that any client can run it.
  writeFileSync(join(fixture, 'postgres.sql.gz'), gzipSync(dump.replace(/^(--|\\).*\n/gm, '')));
});
