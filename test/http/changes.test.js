import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { ACROSS_YARD, at, callsTo, field, metric, problem, rect, YARD } from '../support/calls.js';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { startApp } from '../support/service.js';

const call = callsTo(await startApp(t, { PATHBAKE_MAX_PROFILES: '2' }));
const door = (...corners) => ({ shape: rect(...corners), blocked: true });
const paint = (terrain, ...corners) => ({ edits: [{ shape: rect(...corners), terrain }] });
const route = async (id, more) => (await call('POST', `${id}/route`, { ...ACROSS_YARD, ...more })).body;

t.test('a change of many parts is one revision, or none', async (t) => {
  await call('PUT', 'parts', YARD);
  await call('PUT', 'parts/links/portal', { from: at(0, 2), to: at(6, 2), cost: 1 });
  const change = {
    terrains: { mud: { cost: 3 } },
    ...paint('mud', 3, 2),
    zones: { north: { ...door(3, 0), active: null }, gone: null },
    links: { portal: null },
    profiles: { wader: { terrain: { mud: { cost: 1 } }, zones: { north: false } } },
  };
  const faults = [
    [{ zones: { bad: { shape: rect(0, 0) } } }, /In `zones.bad`: A zone needs/],
    [{ zones: { bad: { shape: rect(0, 0), blocke: true } } }, /"zones.bad.blocke"/],
    [{ zones: { 'a/b': null } }, /"zones" has the name/],
    [{ links: { far: { from: at(0, 0), to: at(99, 0), cost: 1 } } }, /links.far.*off the map/],
    [{ terrains: { wall: { cost: 2 } } }, /cannot be changed/],
    [{ terrains: { mud: { cost: 3 }, ice: null } }, /"terrains.ice" must be an object, not null/],
    [{ terrains: { mud: {} } }, /needs either/],
  ];
  for (const [part, detail] of faults)
    t.match(await call('PATCH', 'parts', { ...change, ...part }), problem(400, 'INVALID_REQUEST', detail));
  for (const empty of [{}, { edits: [] }])
    t.match(await call('PATCH', 'parts', empty), problem(400, 'INVALID_REQUEST', /changes nothing/));
  t.has((await call('PATCH', 'parts', change)).body, {
    revision: 3,
    zones: 1,
    links: 0,
    profiles: 1,
    edited: true,
    walkableCells: 33,
  });
  t.has([await route('parts'), await route('parts', { profile: 'wader' })], [{ cost: 8 }, { cost: 6 }]);
  await call('PATCH', 'parts', { terrains: { mud: { blocked: true } } });
  t.has(await route('parts'), { cost: 10 });
  t.match(await call('PUT', 'parts', YARD), problem(409, 'WOULD_DISCARD'));
});

t.test('a copy shares what it can, and goes its own way', async (t) => {
  const { index } = (await call('PUT', 'original?wait=index', field(300))).body;
  await call('PUT', 'original/zones/gate', door(1, 0));
  await eventually('nothing is being built', async () => (await metric(call, 'pathbake_pending_indexes')) === 0);
  const [builds, bytes] = await Promise.all(
    ['index_build_seconds_count', 'cache_bytes'].map((name) => metric(call, `pathbake_${name}`)),
  );
  t.has(await call('PUT', 'copy?copyOf=original'), { status: 201, body: { revision: 1, zones: 1, index } });
  t.has((await call('PUT', 'twin', field(300))).body, { index });
  t.has((await call('PATCH', 'copy', paint('wall', 3, 0, 3, 9))).body, { index });
  t.ok((await metric(call, 'pathbake_cache_bytes')) - bytes < 100_000);
  t.has([await route('copy'), await route('original')], [{ cost: 22, algorithm: 'index' }, { cost: 6 }]);
  await call('DELETE', 'original');
  t.equal(String((await call('GET', 'copy/source')).bytes), field(300));
  t.equal(await metric(call, 'pathbake_index_build_seconds_count'), builds);

  t.match(await call('PUT', 'copy?copyOf=twin'), problem(409, 'WOULD_DISCARD'));
  t.has(await call('PUT', 'copy?copyOf=twin&force=true'), { status: 200, body: { edited: false, zones: 0 } });
  t.match(await call('PUT', 'copy?copyOf=original'), problem(404, 'MAP_NOT_FOUND', /"original"/));
  t.match(await call('PUT', 'copy?copyOf=twin', YARD), problem(400, 'INVALID_REQUEST', /no body/));
  t.match(await call('PUT', 'copy?copyOf=twin&moves=8'), problem(400, 'INVALID_REQUEST', /"moves"/));
});

t.test('a profile fills in what a question or a pair leaves out', async (t) => {
  await call('PUT', 'yard?cellSize=2&units=cells', YARD);
  await call('PUT', 'yard/zones/north', door(3, 0));
  const written = await call('PUT', 'yard/profiles/ghost?wait=index', {
    terrain: { wall: { cost: 2 } },
    snap: 2,
    units: 'world',
    zones: { north: false },
  });
  t.has(written, { status: 201, body: { name: 'ghost', units: 'world', index: { state: 'ready' } } });
  t.has(await route('yard', { profile: 'ghost' }), { cost: 7, algorithm: 'index' });
  t.has(await route('yard', { profile: 'ghost', terrain: {} }), { cost: 10 });
  t.has(await route('yard', { profile: 'ghost', from: at(-1, 2) }), { cost: 7 }, 'its snap is one cell');
  t.has(await route('yard', { profile: 'ghost', from: at(-2, 2) }), { status: 'start_outside' });

  const pairs = [{}, { profile: 'ghost' }, { maxCost: 3 }, { profile: 'ghost', terrain: { wall: { cost: 1 } } }];
  const batch = (list) =>
    call('POST', 'yard/routes', { pairs: list.map((pair) => ({ ...ACROSS_YARD, ...pair })), maxCost: 20 });
  t.has((await batch(pairs)).body.routes, [{ cost: 10 }, { cost: 7 }, { status: 'over_budget' }, { cost: 6 }]);
  t.match(await batch([{}, { profile: 'gost' }]), problem(400, 'INVALID_REQUEST', /pairs\[1\].*Did you mean "ghost"/));

  await call('DELETE', 'yard/zones/north');
  await call('PUT', 'yard?cellSize=2&units=cells', YARD);
  t.has(
    await route('yard', { profile: 'ghost' }),
    { cost: 7 },
    'it outlasts an upload, and a name that matches nothing',
  );
  await call('PUT', 'yard/profiles/second', {});
  t.match(await call('PUT', 'yard/profiles/third', {}), problem(413, 'LIMIT_EXCEEDED', /PATHBAKE_MAX_PROFILES/));
  await call('PUT', 'restored', (await call('GET', 'yard/baked')).bytes);
  t.match((await call('GET', 'restored/profiles')).body.profiles, [{ name: 'ghost', snap: 2 }, { name: 'second' }]);
});

t.test('a zone expires under a new revision, unless it is written again', async (t) => {
  await call('PUT', 'spills', YARD);
  const spill = (expiresInMs) => ({ ...door(3, 0), expiresInMs });
  const before = Date.now();
  await call('PATCH', 'spills', { zones: { brief: spill(400), renewed: spill(400) } });
  const { expiresAt } = (await call('PUT', 'spills/zones/renewed', spill(60_000))).body;
  t.ok(Date.parse(expiresAt) >= before + 60_000);
  await eventually('one is gone', async () => (await call('GET', 'spills')).body.zones < 2);
  t.ok(Date.now() >= before + 400);
  t.match((await call('GET', 'spills/zones')).body, { revision: 4, zones: [{ name: 'renewed', expiresAt }] });
});

t.test('a zone whose time ran out while the service was down is gone from its first answer', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const first = await startApp(t, env);
  await callsTo(first)('PUT', 'yard', YARD);
  const { expiresAt } = (await callsTo(first)('PUT', 'yard/zones/spill', { ...door(3, 0), expiresInMs: 1000 })).body;
  await first.close();
  await sleep(Date.parse(expiresAt) - Date.now() + 10);
  t.same((await callsTo(await startApp(t, env))('GET', 'yard/zones')).body, { zones: [], revision: 3 });
});

t.test('the reason is given when a map gets no index', async (t) => {
  const tight = callsTo(await startApp(t, { PATHBAKE_MAX_INDEX_MB: '1' }));
  t.match((await tight('PUT', 'wide?wait=index', field(600))).body.index, {
    state: 'none',
    bytes: 0,
    reason: /PATHBAKE_MAX_INDEX_MB/,
  });
  t.has((await tight('POST', 'wide/route', ACROSS_YARD)).body, { cost: 6, algorithm: 'astar' });
});

t.test('a zone of very many points is rasterised once, and does not hold up the next door', async (t) => {
  await call('PUT', 'ringed?wait=index', field(400));
  const points = Array.from({ length: 20_000 }, (_, n) => at(100 + n / 100, n % 2 ? 100 : 300));
  await call('PUT', 'ringed/zones/zigzag', { shape: { type: 'polygon', points }, blocked: true });
  t.has(await route('ringed'), { cost: 6 });
  await call('PUT', 'ringed/zones/door', door(3, 0, 3, 2));
  t.has(
    await route('ringed', { timeoutMs: 1 }),
    { cost: 8 },
    'only the event loop can answer within so short a deadline',
  );
});

t.test('a change that says nothing, and a copy of itself, are refused', async (t) => {
  await call('PUT', 'idle', YARD);
  for (const body of [{ zones: {} }, { terrains: null }, { edits: [], links: {} }])
    t.match(await call('PATCH', 'idle', body), problem(400, 'INVALID_REQUEST', /changes nothing/));
  t.match(await call('PUT', 'idle?copyOf=idle'), problem(400, 'INVALID_REQUEST', /itself/));
  t.match(await call('PUT', 'other?copyof=idle'), problem(400, 'INVALID_REQUEST', /Did you mean "copyOf"/));
  t.match(await call('PATCH', 'idle?wait=index', paint('open', 3, 2)), { body: { index: { state: 'ready' } } });
  await call('PUT', 'idle/zones/door', door(0, 0));
  t.match(await call('PUT', 'idle', field(3)), problem(409, 'WOULD_DISCARD', /edits, and move the map's zones/));
});

t.test('a copy with a link of its own builds no index', async (t) => {
  await call('PUT', 'arena?wait=index', field(23));
  const builds = await metric(call, 'pathbake_index_build_seconds_count');
  await call('PUT', 'match?copyOf=arena');
  await call('PUT', 'match/links/portal', { from: at(0, 2), to: at(6, 2), cost: 1 });
  await eventually('no build is due', async () => (await call('GET', 'match')).body.index.state === 'ready');
  t.match(await route('match'), { cost: 1, algorithm: 'index' });
  t.equal(await metric(call, 'pathbake_index_build_seconds_count'), builds);
});

t.test('a copy of a map that is about to fold has room for edits of its own', async (t) => {
  await call('PUT', 'worn', field(100));
  await call('PATCH', 'worn', paint('wall', 0, 0, 99, 29));
  const { index } = (await call('GET', 'worn?wait=index')).body;
  await call('PUT', 'heir?copyOf=worn');
  await call('PATCH', 'heir', paint('wall', 10, 50, 89, 61));
  t.same((await call('GET', 'heir')).body.index, index, 'it still shares the index');
  await call('PATCH', 'heir', paint('wall', 10, 70, 89, 72));
  t.notSame((await call('GET', 'heir')).body.index, index, 'until it has folded too');
});
