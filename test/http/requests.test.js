import { once } from 'node:events';
import { connect } from 'node:net';
import t from 'tap';
import { ACROSS_YARD, at, callsTo, metric, problem, YARD } from '../support/calls.js';
import { startApp } from '../support/service.js';

const call = callsTo(await startApp(t));
await call('PUT', 'yard?wait=index', YARD);

t.test('a body is JSON whatever its header says', async (t) => {
  for (const type of ['text/plain', 'application/x-www-form-urlencoded', 'multipart/form-data', 'json', '']) {
    t.match(await call('POST', 'yard/route', ACROSS_YARD, { 'content-type': type }), { body: { cost: 10 } }, type);
  }
  t.match(await call('POST', 'yard/route', `\uFEFF${JSON.stringify(ACROSS_YARD)}`), { body: { cost: 10 } }, 'a BOM');
  t.match(await call('PUT', 'json', '[[0,0,1]]', { 'content-type': 'application/json' }), { body: { width: 3 } });
});

t.test('a wrong body names its field, whether it is small or goes to a thread', async (t) => {
  const cases = [
    ['route', { ...ACROSS_YARD, movse: 8 }, /no field "movse". Did you mean "moves"/],
    ['route', { ...ACROSS_YARD, movse: null }, /no field "movse"/],
    ['route', { ...ACROSS_YARD, moves: '8' }, /"moves" must be 8, without quotes, not "8"/],
    ['route', { ...ACROSS_YARD, moves: 5 }, /"moves" must be one of 4, 6, 8, any, not 5/],
    ['route', { from: at(0, 0) }, /"to" is missing/],
    ['route', { from: at(0, 0), to: null }, /"to" must be an object with "x" and "y", or a string, not null/],
    ['route', { form: at(0, 0), to: at(0, 0) }, /no field "form", and "from" is missing. Did you mean "from"/],
    ['route', { from: at(null, 0), to: at(0, 0) }, /"from.x" must be a number, not null/],
    ['routes', { pairs: [ACROSS_YARD, { from: at(0, 0), to: [1, 2] }] }, /"pairs\[1\].to" must be an object/],
    ['route', '{"from":{"x":1e999,"y":0},"to":{"x":0,"y":0}}', /"from.x"/],
    ['route', '{"from":{"x":0,"y":0},"to":{"x":0,"y":0},"__proto__":{}}', /no field "__proto__"/],
    ['route', '[]', /The body must be an object/],
    ['route', "{'from':1}", /not JSON/],
    ['route', '', /is empty/],
  ];
  for (const [kind, body, detail] of cases) {
    for (const padding of ['', ' '.repeat(10_000)]) {
      const text = (typeof body === 'string' ? body : JSON.stringify(body)) + padding;
      t.match(await call('POST', `yard/${kind}`, text), problem(400, 'INVALID_REQUEST', detail), String(detail));
    }
  }
});

t.test('a null optional field counts as absent, at any depth', async (t) => {
  const nulls = { moves: null, via: null, terrain: { wall: { cost: 2, blocked: null }, open: null } };
  t.match(await call('POST', 'yard/route', { ...ACROSS_YARD, ...nulls }), { body: { cost: 7 } });
});

t.test('a wrong URL names its part', async (t) => {
  const invalid = (detail) => problem(400, 'INVALID_REQUEST', detail);
  t.match(await call('GET', '/v1/maps?limt=1'), invalid(/no option "limt". Did you mean "limit"/));
  t.match(await call('GET', '/v1/maps?limit=0'), invalid(/"limit" must be >= 1/));
  t.match(await call('GET', '/v1/maps?limit=1&limit=2'), invalid(/"limit" is given twice/));
  t.match(await call('POST', 'yard/route?moves=8', ACROSS_YARD), invalid(/"moves" is a field of the JSON body/));
  t.match(await call('POST', 'yard/route?pretty=1', ACROSS_YARD), invalid(/no option "pretty"/));
  t.match(await call('GET', 'a%20b'), invalid(/"id" must be 1 to 128/));
  t.match(await call('GET', 'a'.repeat(129)), invalid(/"id" must be 1 to 128/));
  t.match(await call('GET', '%E0%A4%A'), invalid(/url/));
  t.match(await call('PUT', 'a'.repeat(128), YARD), { status: 201 });
  t.match(await call('POST', 'yard/route/', ACROSS_YARD), { status: 200 }, 'a trailing slash is harmless');
  t.match(await call('PUT', 'yard/yard.txt', YARD), problem(404, 'NOT_FOUND', /ends in a slash/));
  t.match(await call('GET', 'yard/route'), problem(404, 'NOT_FOUND', /POST/));
  t.match(await call('POST', '/nowhere', '{}', { 'content-type': 'text/plain' }), problem(404, 'NOT_FOUND'));
});

t.test('a question may name its revision', async (t) => {
  t.match(await call('POST', 'yard/route', { ...ACROSS_YARD, revision: 1 }), { status: 200 });
  for (const revision of [0, 2]) {
    const pairs = Array(1000).fill(ACROSS_YARD);
    t.match(await call('POST', 'yard/route', { ...ACROSS_YARD, revision }), problem(409, 'REVISION_MISMATCH', /at 1/));
    t.match(await call('POST', 'yard/routes', { pairs, revision }), problem(409, 'REVISION_MISMATCH', /at 1/));
  }
});

t.test("a problem carries the caller's request id, if that is plain", async (t) => {
  t.equal((await call('GET', 'none', undefined, { 'x-request-id': 'trace-1' })).body.requestId, 'trace-1');
  t.match((await call('GET', 'none', undefined, { 'x-request-id': '<b>' })).body.requestId, /^\w+-\d+$/);
});

t.test('metrics count by question and algorithm, and name no map', async (t) => {
  const series = 'pathbake_question_seconds_count{question="route",algorithm="index"}';
  const before = await metric(call, series);
  await call('POST', 'yard/route', ACROSS_YARD);
  t.equal(await metric(call, series), before + 1);
  for (const name of ['cache_hits_total', 'cache_bytes', 'bake_seconds_count', 'problems_total{code="NOT_FOUND"}']) {
    t.ok((await metric(call, `pathbake_${name}`)) > 0, name);
  }
  t.notMatch(String((await call('GET', '/metrics')).bytes), /yard/);
});

t.test('the probes and the pages answer', async (t) => {
  for (const path of ['/healthz', '/readyz']) t.match(await call('GET', path), { status: 200, body: { status: 'ok' } });
  t.match(await call('GET', '/docs'), { status: 200, headers: { 'content-type': /html/ } });
  t.match(await call('GET', '/'), { status: 200, headers: { 'content-security-policy': /default-src 'self'/ } });
});

t.test('a sender that stalls, or does not speak HTTP, is told and cut off', async (t) => {
  const app = await startApp(t, { PATHBAKE_RECEIVE_TIMEOUT_MS: '200' });
  await app.listen({ host: '127.0.0.1', port: 0 });
  const send = async (text) => {
    const socket = connect(app.server.address().port, '127.0.0.1');
    const chunks = [];
    socket.on('data', (chunk) => chunks.push(chunk)).write(text);
    await once(socket, 'close');
    return chunks.join('');
  };
  const head = 'PUT /v1/maps/slow HTTP/1.1\r\nhost: localhost\r\n';
  const [midHeaders, midBody, noise] = await Promise.all(
    [head, `${head}content-length: 99\r\n\r\n..`, '\0\r\n'].map(send),
  );
  t.match(midHeaders, /^HTTP\/1.1 408.*"REQUEST_TIMEOUT"/s);
  t.match(midBody, /^HTTP\/1.1 408.*PATHBAKE_RECEIVE_TIMEOUT_MS/s);
  t.match(noise, /^HTTP\/1.1 400.*"INVALID_REQUEST"/s);
  t.match(await callsTo(app)('GET', 'slow'), { status: 404 }, 'half an upload is no map');
});

t.test('a connection that was never used does not hold up a shutdown', async (t) => {
  const app = await startApp(t);
  await app.listen({ host: '127.0.0.1', port: 0 });
  const socket = connect(app.server.address().port, '127.0.0.1');
  await once(app.server, 'connection');
  await Promise.all([app.close(), once(socket, 'close')]);
  t.ok(socket.destroyed);
});
