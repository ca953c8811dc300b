import t from 'tap';
import { at, callsTo, problem, rect } from '../support/calls.js';
import { startApp } from '../support/service.js';

t.setTimeout(300_000);

const limits = {
  PATHBAKE_QUERY_TIMEOUT_MS: '300000',
  PATHBAKE_MAX_SITE_MAPS: '4',
  PATHBAKE_MAX_SITE_STOPS: '8',
  PATHBAKE_MAX_MATRIX_ENTRIES: '20',
  PATHBAKE_MAX_VIA: '2',
};
const call = callsTo(await startApp(t, limits));
const on = (map, x, y = 0) => ({ map, x, y });

/** Three corridors of 8 cells, with stairs at their west ends and a lift at their east ends. */
async function hotel(id, query = '') {
  const maps = [1, 2, 3].map((floor) => `${id}.${floor}`);
  for (const map of maps) await call('PUT', `${map}?${query}`, '........\n');
  await call('PATCH', maps[0], {
    units: 'cells',
    places: { lobby: { at: at(2, 0) }, wc: { at: at(6, 0) }, lift: { at: at(7, 0) } },
  });
  await call('PATCH', maps[1], { units: 'cells', places: { lift: { at: at(7, 0) } } });
  await call('PATCH', maps[2], {
    units: 'cells',
    places: { bar: { at: at(1, 0) }, 'wc.top': { at: at(0, 0) }, lift: { at: at(7, 0) } },
  });
  const connectors = {
    'stairs.west': { stops: maps.map((map) => on(map, 0)), perStop: 4 },
    lift: { stops: maps.map((map) => ({ map, place: 'lift' })), cost: 10, perStop: 1 },
  };
  const path = `/v1/sites/${id}`;
  const put = (changes, headers) => call('PUT', path, { maps, connectors, ...changes }, headers);
  const post = (kind, request) => call('POST', `${path}/${kind}`, request);
  const route = async (request) => (await post('route', { from: 'lobby', to: 'bar', ...request })).body;
  return { maps, connectors, path, put, post, route, created: await put() };
}

t.test('a site is written, read, listed and deleted as a map is', async (t) => {
  const { maps, path, put, post, created } = await hotel('kept');
  const lift = { cost: 10, perStop: 1, oneWay: false, active: true };
  t.has(created, {
    status: 201,
    headers: { etag: '"1"' },
    body: { id: 'kept', revision: 1, maps, connectors: { lift } },
  });
  t.same((await call('GET', path)).body, created.body);
  t.has(await call('GET', path, undefined, { 'if-none-match': '"1"' }), { status: 304 });
  t.match(await put({}, { 'if-none-match': '*' }), problem(412, 'REVISION_MISMATCH', /site "kept" is at revision 1/));
  t.has(await put({ connectors: null }, { 'if-match': '"1"' }), { status: 200, body: { revision: 2 } });
  t.match(await call('DELETE', path, undefined, { 'if-match': '"1"' }), problem(412, 'REVISION_MISMATCH'));
  t.match(
    await post('route', { from: 'lobby', to: 'bar', revision: 1 }),
    problem(409, 'REVISION_MISMATCH', /site is at 2/),
  );
  t.has(await post('route', { from: 'lobby', to: 'bar', revision: 2 }), { body: { status: 'unreachable', parts: [] } });

  t.has(await call('DELETE', path), { status: 204 });
  for (const reply of [await call('GET', path), await call('DELETE', path), await post('matrix', { sources: [] })])
    t.match(reply, problem(404, 'SITE_NOT_FOUND'));
  t.has(await put(), { status: 201, body: { revision: 4 } }, 'a revision never repeats');

  const written = await Promise.all(
    Array.from({ length: 40 }, (_, n) => call('PUT', `/v1/sites/kept.${10 + (n >> 1) * 2 + (n & 1)}`, { maps })),
  );
  const ids = written.map(({ body }) => body.id);
  const page = async (query) => (await call('GET', `/v1/sites?${query}`)).body;
  t.same(
    (await page('prefix=kept.')).sites.map(({ id }) => id),
    ids,
  );
  t.match(await page('prefix=kept.&limit=2&after=kept.10'), {
    sites: [{ id: 'kept.11' }, { id: 'kept.12' }],
    next: 'kept.12',
  });
  t.has(await page('prefix=kept.&limit=40'), { next: null });
  t.same(
    (await call('GET', '/v1/maps')).body.maps.map(({ id }) => id),
    maps,
    'sites are no maps',
  );
  t.has(await call('PUT', 'kept', '..\n'), { status: 201, body: { revision: 1 } }, 'a map may have the same id');
});

t.test('writes that race each get a revision', async (t) => {
  const { put } = await hotel('raced');
  const replies = await Promise.all([put(), put(), put(), put()]);
  t.same(replies.map(({ body }) => body.revision).sort(), [2, 3, 4, 5]);
  const guarded = await Promise.all([1, 2, 3].map(() => put({}, { 'if-match': '"5"' })));
  t.same(guarded.map(({ status }) => status).sort(), [200, 412, 412]);
});

t.test('a route has a part for each walk and ride', async (t) => {
  const { maps, route, post } = await hotel('inn');
  const { algorithm, ...answer } = await route({ connectors: { stairs: false } });
  t.match(algorithm, /^(astar|index)$/, 'the floors may be indexed by now');
  t.strictSame(answer, {
    ...{ status: 'found', cost: 23, length: 11, units: 'cells', revision: 1 },
    parts: [
      { map: maps[0], revision: 2, cost: 5, length: 5, path: [at(2, 0), at(7, 0)] },
      { connector: 'lift', fromStop: 0, toStop: 2, cost: 12 },
      { map: maps[2], revision: 2, cost: 6, length: 6, path: [at(7, 0), at(1, 0)] },
    ],
  });
  t.has(await route({ from: on(maps[2], 0), to: on(maps[1], 0) }), {
    parts: [{ path: [at(0, 0)] }, { connector: 'stairs.west', fromStop: 2, toStop: 1, cost: 4 }, { cost: 0 }],
  });
  t.has(await route({ via: [{ map: maps[1], place: 'lift' }] }), { cost: 13 + 12, legs: [13, 12] });
  t.has(await route({ via: [on(maps[1], 9)] }), { status: 'goal_outside', leg: 0, parts: [] });
  t.has(await route({ to: on(maps[2], 1, 2), snap: 2 }), { cost: 11, snapped: { to: at(1, 0) } });
  t.has(await route({ maxCost: 9, partial: true }), { status: 'partial', cost: 2, parts: { length: 1 } });

  const { body: matrix } = await post('matrix', { sources: ['lobby', on(maps[1], 8)], targets: 'wc' });
  t.has(matrix, {
    costs: [
      [4, 10],
      [null, null],
    ],
    targetPlaces: ['wc', 'wc.top'],
    unusable: [{ list: 'sources', index: 1, reason: 'outside' }],
  });
  t.has((await post('nearest', { from: 'bar', targets: 'wc', count: 5 })).body, {
    routes: [
      { target: 1, place: 'wc.top', cost: 1 },
      { target: 0, place: 'wc', cost: 15 },
    ],
  });
  t.has((await post('nearest', { from: on(maps[0], 8), targets: 'wc' })).body, { status: 'start_outside', routes: [] });
});

t.test('directions call a connector and a stop by their labels, unless those are blank', async (t) => {
  const { maps, put, route } = await hotel('told');
  const rideWith = async (label) => {
    await put({ connectors: { lift: { label, stops: maps.map((map) => ({ ...on(map, 2), label })) } } });
    return (await route({ directions: true })).directions[1].text;
  };
  t.equal(await rideWith('<b>$&</b>'), 'Take <b>$&</b> to <b>$&</b>, and go 1 cell.');
  t.equal(await rideWith(' '), 'Take lift to told.3, and go 1 cell.');
});

t.test("a site's maps must fit in memory with their places, in the cache or beside it", async (t) => {
  const places = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`p${n}`, { at: at(0, 0), data: n }]));
  const matrixWith = async (cacheMb) => {
    const small = callsTo(await startApp(t, { ...limits, PATHBAKE_CACHE_MB: cacheMb, PATHBAKE_SEARCH_MB: '1' }));
    for (const map of ['a', 'b']) {
      await small('PUT', map, '..\n');
      await small('PATCH', map, { places });
    }
    await small('PUT', '/v1/sites/full', { maps: ['a', 'b'] });
    return small('POST', '/v1/sites/full/matrix', { sources: [on('a', 0), on('a', 1)], targets: [on('a', 1)] });
  };
  t.match(await matrixWith('1'), problem(413, 'LIMIT_EXCEEDED', /site's maps take/));
  t.has(await matrixWith('8'), { body: { costs: [[1], [0]] } });
});

t.test('a site follows its maps, and keeps its own revision', async (t) => {
  const { maps, route } = await hotel('live');
  t.has(await route({ to: { map: maps[0], place: 'wc' } }), { cost: 4, parts: { length: 1 } });
  await call('PUT', `${maps[0]}/zones/fire`, { shape: rect(4, 0), blocked: true });
  t.has(
    await route({ to: 'wc' }),
    { cost: 2 + 4 + 7 + 11 + 1, revision: 1, parts: [{ revision: 3 }] },
    'by way of another floor',
  );
  t.has(await route({ to: 'wc', zones: { fire: false } }), { cost: 4 });
  t.has(await route({ to: 'wc', avoid: [{ ...rect(3, 0), map: maps[1] }] }), { cost: 2 + 8 + 7 + 12 + 1 });
  await call('PUT', `${maps[1]}/zones/works`, { shape: rect(0, 0), blocked: true });
  t.has(await route(), { cost: 11 }, 'a stop that is closed is passed by');
  t.match(await route({ to: on(maps[1], 3), connectors: { lift: false } }), {
    status: 'unreachable',
    message: /stairs\.west\.stops\[1\]/,
  });
});

for (const [name, guest] of Object.entries({
  cells: { moves: 8 },
  lines: { moves: 'any' },
  disc: { moves: 'any', radius: 0.3 },
})) {
  t.test(`a door that shuts on an indexed floor sends a route to the other lift, by ${name}`, async (t) => {
    const maps = [`hall.${name}`, `loft.${name}`];
    for (const map of maps) {
      await call('PUT', map, `${'.'.repeat(9)}\n`.repeat(3));
      await call('PUT', `${map}/profiles/guest?wait=index`, guest);
    }
    const liftAt = (x) => ({ stops: maps.map((map) => on(map, x, 1)), cost: 1 });
    await call('PUT', `/v1/sites/${maps[0]}`, { maps, connectors: { west: liftAt(0), east: liftAt(8) } });
    const trip = { from: on(maps[0], 3, 1), to: on(maps[1], 3, 1), profile: 'guest' };
    const route = async () => (await call('POST', `/v1/sites/${maps[0]}/route`, trip)).body;
    const shut = (map, shape) => call('PUT', `${map}/zones/door`, { shape, blocked: true });
    const by = (connector, cost) => ({ cost, parts: [{}, { connector }, {}] });

    t.has(await route(), by('west', 7));
    await shut(maps[1], rect(6, 0));
    t.has(await route(), by('west', 7), 'a door elsewhere');
    await shut(maps[0], rect(1, 0, 1, 2));
    t.has(await route(), by('east', 11), 'on the first floor');
    await call('DELETE', `${maps[0]}/zones/door`);
    await shut(maps[1], rect(1, 0, 1, 2));
    t.has(await route(), by('east', 11), 'on the last floor');
  });
}

t.test('a question too long for the event loop is answered on a thread', async (t) => {
  const maps = ['wide.1', 'wide.2'];
  for (const map of maps) await call('PUT', map, `${'.'.repeat(300)}\n`.repeat(300));
  await call('PUT', '/v1/sites/wide', {
    maps,
    connectors: { lift: { stops: maps.map((map) => on(map, 299, 299)), cost: 1 } },
  });
  const ask = async () =>
    (await call('POST', '/v1/sites/wide/route', { from: on(maps[0], 0), to: on(maps[1], 0), turnCost: 5 })).body;
  t.has(await ask(), { cost: 2 * (598 + 5) + 1, algorithm: 'astar' });
  await call('PUT', 'wide.2/links/slide', { from: at(299, 299), to: at(0, 0), cost: 7 });
  t.has(await ask(), { cost: 603 + 1 + 7, parts: [{}, {}, { revision: 2, linksUsed: [{ name: 'slide' }] }] });
});

t.test('a site that makes no sense is refused, and the last stays', async (t) => {
  const { maps, put, route } = await hotel('firm');
  await call('PUT', 'metric?cellSize=0.5', '..\n');
  const lift = (...stops) => ({ connectors: { lift: { stops: [on(maps[0], 0), ...stops] } } });
  for (const [changes, detail] of [
    [{ maps: [] }, /"maps" must list at least 1/],
    [{ maps: [...maps, 'attic'] }, /"attic", but there is no such map/],
    [{ maps: [...maps, maps[0]] }, /"firm.1" twice/],
    [{ maps: [...maps, 'metric'] }, /"metric" has world/],
    [lift(), /must list at least 2/],
    [lift(on('metric', 0)), /stops\[1\]` is on map "metric"/],
    [lift({ map: maps[1], place: 'spa' }), /stops\[1\]` is at place "spa"/],
    [lift({ map: maps[1], x: 1 }), /either `x` and `y`, or `place`/],
    [lift({ ...on(maps[1], 1), place: 'lift' }), /either `x` and `y`, or `place`/],
    [lift(on(maps[1], 0.5)), /whole numbers/],
    [lift(on(maps[1], 8)), /outside map "firm.2"/],
    [{ connectors: { 'a lift': lift(on(maps[1], 0)).connectors.lift } }, /name must be/],
    [{ connectors: { lift: { ...lift(on(maps[1], 0)).connectors.lift, cost: -1 } } }, /connectors.lift.cost/],
  ])
    t.match(await put(changes), problem(400, 'INVALID_REQUEST', detail));
  t.match(await put({ maps: [...maps, 'a', 'b'] }), problem(413, 'LIMIT_EXCEEDED', /PATHBAKE_MAX_SITE_MAPS/));
  t.match(await put(lift(...Array(8).fill(on(maps[1], 0)))), problem(413, 'LIMIT_EXCEEDED', /PATHBAKE_MAX_SITE_STOPS/));
  t.has(await route(), { cost: 11, revision: 1 });
});

t.test('a question that makes no sense is refused', async (t) => {
  const { maps, post, route } = await hotel('strict');
  await call('PUT', `${maps[0]}/profiles/cart`, { moves: 8 });
  await call('PUT', `${maps[0]}/places/lift`, { at: at(7, 0), label: 'Лифт' });
  for (const [fields, detail] of [
    [{ to: 'baz' }, /`to` names "baz".*bar/],
    [{ to: 'лифт' }, /is a label. Give the name of its place: lift/],
    [{ to: 'lift' }, /several maps: strict.1, strict.2, strict.3/],
    [{ to: { map: maps[1], place: 'bar' } }, /On map "strict.2": `to` names "bar"/],
    [{ to: at(1, 0) }, /"to.map" is missing/],
    [{ to: { map: maps[0] } }, /`to` needs either/],
    [{ via: [on('strict.4', 0)] }, /`via\[0\].map` names "strict.4"/],
    [{ from: on(maps[0], 0.5) }, /whole numbers/],
    [{ avoid: [rect(0, 0)] }, /"avoid\[0\].map" is missing/],
    [{ avoid: [{ ...rect(0, 0), map: 'yard' }] }, /`avoid\[0\].map` names "yard".*The site has strict.1/],
    [{ connectors: { stair: false } }, /Did you mean "stairs"/],
    [{ zones: { door: false } }, /`zones` names "door"/],
    [{ links: { slide: false } }, /`links` names "slide"/],
    [{ terrain: { mud: { cost: 2 } } }, /`terrain` names "mud"/],
    [{ profile: 'cart' }, /On map "strict.2": `profile`/],
    [{ units: 'geo' }, /On map "strict.1"/],
    [{ moves: 'any', turnCost: 1 }, /turnCost/],
    [{ trace: true }, /"trace"/],
    [{ maxExpanded: 5 }, /"maxExpanded"/],
    [{ algorithm: 'astar' }, /"algorithm" must be one of auto/],
  ])
    t.match(await route(fields), { status: 400, code: 'INVALID_REQUEST', detail });
  t.match(await post('matrix', { sources: 'spa' }), problem(400, 'INVALID_REQUEST', /`sources` names "spa"/));
  t.match(await post('matrix', { sources: Array(5).fill('bar') }), problem(413, 'LIMIT_EXCEEDED', /MATRIX_ENTRIES/));
  t.match(await post('nearest', { from: 'bar', targets: Array(21).fill('wc') }), problem(413, 'LIMIT_EXCEEDED'));
  t.match(await route({ via: Array(3).fill('wc') }), { code: 'LIMIT_EXCEEDED' });
});

t.test('a site whose maps no longer fit it says what is missing, until that is mended', async (t) => {
  const { maps, route } = await hotel('frail');
  const incomplete = (detail) => ({ status: 409, code: 'SITE_INCOMPLETE', detail });
  t.has(await route(), { cost: 11 });
  await call('DELETE', `${maps[1]}/places/lift`);
  t.match(await route(), incomplete(/place "lift", which map "frail.2" does not have/));
  await call('DELETE', maps[1]);
  t.match(await route(), incomplete(/map "frail.2" has been deleted/));
  await call('PUT', `${maps[1]}?cellSize=2`, '........\n');
  t.match(await route(), incomplete(/"frail.2" has world/));
  await call('PUT', `${maps[1]}?copyOf=${maps[2]}`);
  t.has(await route({ to: { map: maps[2], place: 'bar' } }), { cost: 11 });
});
