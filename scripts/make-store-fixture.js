// Records the current store format in test/fixtures, for both databases. Run it once for each new format.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { STORE_FORMAT } from '#src/store/migrations.js';
import { startPostgres } from '../test/support/postgres.js';
import { cell, door, furnish, newFolder, pathbake, serve } from '../test/system/running.js';

const fixture = `test/fixtures/store-${STORE_FORMAT}`;
// This fails for a format that has its fixture: one that was released is never rewritten.
mkdirSync(fixture);

t.test(fixture, { timeout: 300_000 }, async (t) => {
  const data = newFolder(t);
  const service = await serve(t, { PATHBAKE_DATA: data });
  await furnish(service);
  // Padded, so that its source takes two chunks.
  const marsh = '[[0,7,0,0],[1,1,1,1]]'.padEnd(600_000);
  await service.must('PUT', 'marsh?grid=hex-odd-r&cellSize=2&origin=10,20&terrain=mud:7:3', marsh);
  const shape = { type: 'circle', center: { x: 17, y: 21 }, radius: 0.5 };
  await service.must('PUT', 'marsh/zones/slope', { shape, cost: 5, direction: { x: 1, y: 0 } });
  await service.must('PUT', 'twin?copyOf=town');
  const spill = { ...door(6, 4), expiresInMs: 1500 };
  const edits = [{ shape: cell(1, 2), terrain: 'ice' }];
  await service.must('PATCH', 'twin', { terrains: { ice: { cost: 3 } }, edits, profiles: { skater: { moves: 8 } } });
  await service.must('GET', 'twin/profiles/skater?wait=index');
  await service.must('PUT', 'twin/zones/spill', spill);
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
