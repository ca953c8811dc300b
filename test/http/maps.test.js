import t from 'tap';
import { ACROSS_YARD, at, callsTo, problem, rect, YARD } from '../support/calls.js';
import { startApp } from '../support/service.js';

const call = callsTo(await startApp(t));
const costAcross = async (id) => (await call('POST', `${id}/route`, ACROSS_YARD)).body.cost;
const DOOR = { shape: rect(3, 0), blocked: true };
const BREACH = { edits: [{ shape: rect(3, 2), terrain: 'open' }] };

function form(files, fields = {}) {
  const body = new FormData();
  for (const [name, text] of files) body.append('anything', new Blob([text]), name);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return body;
}

t.test('a revision rises with each change, and goes on after a delete', async (t) => {
  t.match(await call('PUT', 'life', YARD), {
    status: 201,
    headers: { etag: '"1"', location: '/v1/maps/life' },
    body: { id: 'life', revision: 1, width: 7, height: 5, walkableCells: 32, regions: 1, edited: false },
  });
  t.match(await call('POST', 'life', '..\n'), { status: 200, body: { revision: 2, width: 2 } });
  t.match(await call('GET', 'life'), { headers: { etag: '"2"' }, body: { width: 2 } });
  t.equal((await call('DELETE', 'life')).status, 204);
  for (const [method, path, body] of [
    ['GET', 'life'],
    ['DELETE', 'life'],
    ['PATCH', 'life', BREACH],
    ['POST', 'life/route', ACROSS_YARD],
    ['PUT', 'life/zones/door', DOOR],
    ...['image', 'baked', 'source', 'links'].map((part) => ['GET', `life/${part}`]),
  ]) {
    t.match(await call(method, path, body), problem(404, 'MAP_NOT_FOUND', /"life"/), `${method} ${path}`);
  }
  t.match(await call('PUT', 'life', YARD), { status: 201, body: { revision: 4 } });
});

t.test('a failed upload leaves the map as it was', async (t) => {
  await call('PUT', 'kept', YARD);
  t.match(await call('PUT', 'kept', '###\n'), problem(422, 'NO_WALKABLE_CELLS'));
  t.match(await call('PUT', 'kept'), problem(400, 'INVALID_REQUEST', /curl -T/));
  t.match(await call('PUT', 'kept?force=maybe', '..\n'), problem(400, 'INVALID_REQUEST', /"force"/));
  t.match(await call('POST', 'kept/route', ACROSS_YARD), { headers: { etag: '"1"' }, body: { cost: 10, revision: 1 } });
});

t.test('writes honour If-Match and If-None-Match', async (t) => {
  const failed = problem(412, 'REVISION_MISMATCH');
  t.match(await call('PUT', 'terms', YARD, { 'if-match': '*' }), failed);
  t.match(await call('PUT', 'terms', YARD, { 'if-none-match': '*' }), { status: 201 });
  t.match(await call('PUT', 'terms', YARD, { 'if-none-match': '*' }), failed);
  t.match(await call('PATCH', 'terms', BREACH, { 'if-match': '"7"' }), failed);
  t.match(await call('DELETE', 'terms', undefined, { 'if-match': '"other"' }), failed);
  t.match(await call('DELETE', 'terms', undefined, { 'if-match': 'one' }), problem(400, 'INVALID_REQUEST', /If-Match/));
  t.match(await call('PUT', 'terms', YARD, { 'if-match': '"7", W/"1"' }), { body: { revision: 2 } });
  const racers = await Promise.all([1, 2, 3].map(() => call('PUT', 'terms', YARD, { 'if-match': '"2"' })));
  t.same(racers.map(({ status }) => status).sort(), [200, 412, 412]);
});

t.test('maps are listed by id, a page at a time', async (t) => {
  for (const id of ['p.b', 'p.a', 'p.c', 'p_d', 'p.gone']) await call('PUT', id, '..\n');
  await call('DELETE', 'p.gone');
  const page = async (query) => {
    const { maps, next } = (await call('GET', `/v1/maps?prefix=p.&${query}`)).body;
    return [maps.map(({ id }) => id), next];
  };
  t.same(await page('limit=2'), [['p.a', 'p.b'], 'p.b']);
  t.same(await page('limit=2&after=p.b'), [['p.c'], null]);
  t.same(await page('limit=3'), [['p.a', 'p.b', 'p.c'], null]);
});

t.test('the source comes back as it was sent, under a harmless name', async (t) => {
  await call('PUT', 'raw', YARD);
  const raw = await call('GET', 'raw/source');
  t.equal(String(raw.bytes), YARD);
  t.match(raw.headers, {
    'x-content-type-options': 'nosniff',
    'content-disposition': 'attachment; filename="raw.txt"',
  });

  const { body } = await call('PUT', 'formed?cellSize=2', form([['a;<b> é.txt', YARD]], { moves: '8', wait: 'index' }));
  t.match(body, {
    moves: 8,
    source: { files: ['a;<b> é.txt'], options: 'cellSize=2&moves=8' },
    index: { state: 'ready' },
  });
  const named = await call('GET', `formed/source?name=${encodeURIComponent(body.source.files[0])}`);
  t.equal(named.headers['content-disposition'], 'attachment; filename="a__b___.txt"');
  t.match(await call('GET', 'formed/source?name=other'), problem(404, 'NOT_FOUND', /a;<b>/));
});

t.test('a form that is broken, or has text for its file, says so', async (t) => {
  t.match(await call('PUT', 'x', form([], { file: 'map.png' })), problem(400, 'INVALID_REQUEST', /file=@/));
  const cutOff = '--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n...';
  for (const type of ['multipart/form-data', 'multipart/form-data; boundary=b']) {
    t.match(await call('PUT', 'x', cutOff, { 'content-type': type }), problem(400, 'INVALID_REQUEST', /curl/), type);
  }
});

t.test('edits are applied in order, all or none', async (t) => {
  await call('PUT', 'edited?terrain=mud:~:4&cellSize=2&units=cells', YARD);
  const refused = await call('PATCH', 'edited', { edits: [...BREACH.edits, { shape: rect(0, 0), terrain: 'lava' }] });
  t.match(refused, problem(400, 'INVALID_REQUEST', /edits\[1\].*open, wall, mud/));
  t.equal(await costAcross('edited'), 10);
  const edits = [...BREACH.edits, { shape: rect(3, 2), terrain: 'mud' }];
  t.match(await call('PATCH', 'edited', { edits }), { body: { revision: 2, walkableCells: 33, edited: true } });
  t.equal(await costAcross('edited'), 9);
  await call('PATCH', 'edited', { units: 'world', edits: [{ shape: rect(6, 0, 8, 10), terrain: 'wall' }] });
  t.match(await call('GET', 'edited'), { body: { walkableCells: 30, regions: 2 } });
  t.equal(String((await call('GET', 'edited/source')).bytes), YARD);
});

t.test('an upload that would lose edits needs force', async (t) => {
  await call('PUT', 'careful', YARD);
  await call('PATCH', 'careful', { edits: [{ shape: rect(0, 0), terrain: 'open' }] });
  t.match(await call('PUT', 'careful', YARD), { status: 200 }, 'an edit that changed nothing is no loss');
  await call('PATCH', 'careful', BREACH);
  t.match(await call('PUT', 'careful', YARD), problem(409, 'WOULD_DISCARD', /edits.*force=true/));
  t.match(await call('PUT', 'careful', (await call('GET', 'careful/baked')).bytes), { status: 200 }, 'its own copy');
  t.equal(await costAcross('careful'), 6);
  t.match(await call('PUT', 'careful?force=true', YARD), { body: { edited: false } });
  t.equal(await costAcross('careful'), 10);
});

t.test('zones and links outlive an upload, unless it would move them or a baked file lacks them', async (t) => {
  await call('PUT', 'furnished', YARD);
  const bare = (await call('GET', 'furnished/baked')).bytes;
  await call('PUT', 'furnished/zones/door', DOOR);
  await call('PUT', 'furnished/links/lift', { from: at(0, 2), to: at(6, 2), cost: 1 });
  const full = (await call('GET', 'furnished/baked')).bytes;

  t.match(await call('PUT', 'furnished?moves=8', YARD), { body: { zones: 1, links: 1 } });
  t.match(await call('PUT', 'furnished', '...\n'), problem(409, 'WOULD_DISCARD', /size/));
  t.match(await call('PUT', 'furnished?yAxis=up', YARD), problem(409, 'WOULD_DISCARD', /frame/));
  t.match(await call('PUT', 'furnished?grid=hex-odd-r', YARD), problem(409, 'WOULD_DISCARD', /grid/));
  t.match(await call('PUT', 'furnished', bare), problem(409, 'WOULD_DISCARD', /zone "door"/));
  t.match(await call('PUT', 'furnished', full), { status: 200 });
  t.match(await call('PUT', 'furnished?force=true', bare), { body: { zones: 0, links: 0 } });
  t.match(await call('PUT', 'copy', full), { body: { zones: 1, links: 1 } });
  t.equal(await costAcross('copy'), 1);
});

t.test('reframe replaces a map of another size and frame, if all that lies on it is in world units', async (t) => {
  const WIDER = '.....\n.....\n';
  const rescan = (query) => call('PUT', `scanned?${query}`, WIDER);
  await call('PUT', 'scanned?cellSize=1', '...\n...\n');
  await call('PUT', 'scanned/zones/door', { shape: rect(1, 0, 2, 1), blocked: true });

  const refused = await rescan('cellSize=1&origin=-2,0&wait=index');
  t.match(refused, problem(409, 'WOULD_DISCARD', /reframe=true/));
  const [{ options }] = refused.body.suggestions;
  t.equal(options, 'wait=index&cellSize=1&origin=-2,0&reframe=true');
  t.match(await rescan(options), { status: 200, body: { width: 5, zones: 1 } });
  const { body } = await call('POST', 'scanned/route', { from: at(0.5, 0.5), to: at(2.5, 0.5) });
  t.equal(body.cost, 4, 'the door is where it was in the world');

  await call('PUT', 'scanned/zones/crate', { ...DOOR, units: 'cells' });
  t.match(await rescan('cellSize=1&reframe=true'), problem(409, 'WOULD_DISCARD', /"crate" is not in world units/));
  t.notOk((await rescan('cellSize=1')).body.suggestions, 'so it is not suggested');
  await call('DELETE', 'scanned/zones/crate');
  await call('PATCH', 'scanned', { edits: [{ shape: rect(0, 0, 1, 1), terrain: 'wall' }] });
  t.match(await rescan('cellSize=1&reframe=true'), problem(409, 'WOULD_DISCARD', /edits/));
});

t.test('a zone is written, read, switched and deleted, and the next question sees each', async (t) => {
  await call('PUT', 'doors?wait=index', '...\n.#.\n...\n');
  const cost = async () => (await call('POST', 'doors/route', { from: at(0, 0), to: at(2, 0) })).body.cost;
  const door = { shape: rect(1, 0), blocked: true };
  const stored = { name: 'north', ...door, active: true, units: 'cells' };
  t.match(await call('PUT', 'doors/zones/north', door), { status: 201, headers: { etag: '"2"' }, body: stored });
  t.equal(await cost(), 6);
  t.match(await call('PUT', 'doors/zones/north', door, { 'if-none-match': '*' }), problem(412, 'REVISION_MISMATCH'));
  t.match(await call('PUT', 'doors/zones/north', door, { 'if-match': '"2"' }), { status: 200, body: { revision: 3 } });
  t.same((await call('GET', 'doors/zones/north')).body, { revision: 3, ...stored });
  t.match(await call('PATCH', 'doors/zones/north', { active: false }), { body: { revision: 4, active: false } });
  t.equal(await cost(), 2);
  t.same((await call('DELETE', 'doors/zones/north')).body, { revision: 5 });
  for (const [method, body] of [['GET'], ['DELETE'], ['PATCH', { active: true }]]) {
    t.match(await call(method, 'doors/zones/north', body), problem(404, 'NOT_FOUND', /zone "north"/), method);
  }
});

t.test('writers that race lose nothing, and lists are by name', async (t) => {
  await call('PUT', 'busy', YARD);
  const names = ['b', 'constructor', 'A', 'a.1', 'a', '9'];
  const writes = names.map((name) => call('PUT', `busy/links/${name}`, { from: at(0, 0), to: at(1, 1), cost: 0 }));
  await Promise.all([...writes, call('PATCH', 'busy', BREACH)]);
  const { revision, links } = (await call('GET', 'busy/links')).body;
  t.same([revision, links.map(({ name }) => name)], [8, names.sort()]);
  t.equal(await costAcross('busy'), 6);
});

t.test('a zone or link that can do nothing is refused', async (t) => {
  await call('PUT', 'strict', YARD);
  const refused = async (path, body, detail) =>
    t.match(await call('PUT', `strict/${path}`, body), problem(400, 'INVALID_REQUEST', detail), String(detail));
  await refused('zones/z', { shape: rect(0, 0) }, /at least one/);
  await refused('zones/z', { shape: rect(0, 0), direction: at(0, 0) }, /direction/);
  await refused('zones/z', { shape: { type: 'star' }, cost: 2 }, /shape.type.*rect, circle/);
  await refused('zones/-z', DOOR, /"name" must be 1 to 128/);
  await refused('links/l', { from: at(0, 0), to: at(7, 0), cost: 1 }, /"to".*off the map/);
  await refused('links/l', { from: at(0.5, 0), to: at(1, 0), cost: 1 }, /"from".*whole/);
  await refused('links/l', { from: at(0, 0), to: at(1, 0), cost: -1 }, /"cost"/);
  t.match(await call('GET', 'strict'), { body: { revision: 1 } });
});
