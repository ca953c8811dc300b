import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { buildApp } from '#src/index.js';
import { callsTo, rect } from '../support/calls.js';

/** Starts the service on a folder's `maps` and `data`, and sums up its maps or sites before `then` may change them. */
async function afterStart(root, kind, sumUp, then) {
  const env = { PATHBAKE_DATA: join(root, 'data'), PATHBAKE_MAPS: join(root, 'maps'), PATHBAKE_LOG_LEVEL: 'silent' };
  const app = await buildApp({ env });
  const call = callsTo(app);
  const { body } = await call('GET', `/v1/${kind}`);
  await then?.(call);
  await app.close();
  return body[kind].map(sumUp);
}

t.test('the maps folder is baked at the start, but never over what someone has changed', async (t) => {
  const drawings = Object.fromEntries(
    ['same', 'redrawn', 'zoned', 'deleted', 'removed'].map((id) => [`${id}.txt`, '..']),
  );
  const root = t.testdir({
    maps: { ...drawings, 'broken.txt': '###', 3: { '12.txt': '..', '12.options': 'moves=8' } },
  });
  const mapsAfterStart = (then) =>
    afterStart(root, 'maps', ({ id, revision, width, moves }) => `${id} r${revision} w${width} m${moves}`, then);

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

t.test('a site is seeded as a map is, and after the maps', async (t) => {
  const site = (...maps) => JSON.stringify({ maps });
  const sites = Object.fromEntries(['same', 'rewritten', 'changed', 'deleted'].map((id) => [`${id}.site`, site('x')]));
  const faulty = { 'cut.site': '{"maps":[', 'early.site': site('z') };
  const root = t.testdir({ maps: { ...sites, ...faulty, 'x.txt': '..', 'y.txt': '..' } });
  const sitesAfterStart = (then) =>
    afterStart(root, 'sites', ({ id, revision, maps }) => `${id} r${revision} ${maps}`, then);

  const first = await sitesAfterStart(async (call) => {
    await call('PUT', '/v1/sites/changed', { maps: ['y'] });
    await call('DELETE', '/v1/sites/deleted');
  });
  t.same(first, ['changed r1 x', 'deleted r1 x', 'rewritten r1 x', 'same r1 x']);

  for (const id of ['rewritten', 'changed', 'deleted']) writeFileSync(join(root, 'maps', `${id}.site`), site('x', 'y'));
  writeFileSync(join(root, 'maps/z.txt'), '..');
  t.same(await sitesAfterStart(), ['changed r2 y', 'early r1 z', 'rewritten r2 x,y', 'same r1 x']);
});
