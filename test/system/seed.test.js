import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { buildApp } from '#src/index.js';
import { callsTo, rect } from '../support/calls.js';

t.test('the maps folder is baked at the start, but never over what someone has changed', async (t) => {
  const drawings = Object.fromEntries(
    ['same', 'redrawn', 'zoned', 'deleted', 'removed'].map((id) => [`${id}.txt`, '..']),
  );
  const root = t.testdir({
    maps: { ...drawings, 'broken.txt': '###', 3: { '12.txt': '..', '12.options': 'moves=8' } },
  });
  const env = { PATHBAKE_DATA: join(root, 'data'), PATHBAKE_MAPS: join(root, 'maps'), PATHBAKE_LOG_LEVEL: 'silent' };
  const mapsAfterStart = async (then) => {
    const app = await buildApp({ env });
    const call = callsTo(app);
    const { maps } = (await call('GET', '/v1/maps')).body;
    await then?.(call);
    await app.close();
    return maps.map(({ id, revision, width, moves }) => `${id} r${revision} w${width} m${moves}`);
  };

  const first = await mapsAfterStart(async (call) => {
    await call('PUT', 'zoned/zones/door', { shape: rect(0, 0), blocked: true });
    await call('DELETE', 'deleted');
  });
  t.same(first, ['3.12 r1 w2 m8', ...['deleted', 'redrawn', 'removed', 'same', 'zoned'].map((id) => `${id} r1 w2 m4`)]);

  for (const id of ['redrawn', 'zoned', 'deleted']) writeFileSync(join(root, 'maps', `${id}.txt`), '...');
  writeFileSync(join(root, 'maps/3/12.options'), 'moves=4');
  rmSync(join(root, 'maps/removed.txt'));
  t.same(await mapsAfterStart(), [
    '3.12 r2 w2 m4',
    'redrawn r2 w3 m4',
    'removed r1 w2 m4',
    'same r1 w2 m4',
    'zoned r2 w2 m4',
  ]);
});
