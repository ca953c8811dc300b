import t from 'tap';
import { ACROSS_YARD, callsTo, problem, rect, YARD } from '../support/calls.js';
import { spawnService, startApp } from '../support/service.js';

const FORBIDDEN = problem(403, 'FORBIDDEN');
const bearer = (key) => ({ authorization: `Bearer ${key}` });

t.test('with no keys, only a loopback Host and its own pages get in', async (t) => {
  const call = callsTo(await startApp(t));
  const list = (headers) => call('GET', '/v1/maps', undefined, headers);
  for (const host of ['localhost', 'LOCALHOST:80', '127.0.0.1:8080', '[::1]:8080']) {
    t.match(await list({ host }), { status: 200 }, host);
  }
  for (const host of ['maps.example', 'localhost.example', '127.0.0.1.example:8080']) {
    t.match(await list({ host }), FORBIDDEN, host);
  }
  t.match(await list({ host: 'localhost:8080', origin: 'http://localhost:8080' }), { status: 200 });
  for (const origin of ['https://site.example', 'http://localhost:3000', 'null']) {
    t.match(await call('POST', 'yard', YARD, { host: 'localhost:8080', origin }), FORBIDDEN, origin);
  }
  t.same((await list()).body.maps, []);
});

t.test('an open service takes any Host, and the origins that are listed', async (t) => {
  const origin = 'https://app.example';
  const call = callsTo(await startApp(t, { PATHBAKE_OPEN: 'true', PATHBAKE_CORS_ORIGINS: `${origin}/` }));
  t.match(await call('PUT', 'yard', YARD, { host: 'pathbake:8080', origin }), {
    status: 201,
    headers: { 'access-control-allow-origin': origin, 'access-control-expose-headers': /etag/ },
  });
  t.match(await call('GET', 'yard', undefined, { origin: 'https://other.example' }), FORBIDDEN);
});

t.test('with keys, all of /v1 needs one, and a write needs a write key', async (t) => {
  const origin = 'https://app.example';
  const env = { PATHBAKE_READ_KEYS: 'r1, r2', PATHBAKE_WRITE_KEYS: 'w', PATHBAKE_CORS_ORIGINS: origin };
  const call = callsTo(await startApp(t, env));
  t.match(await call('PUT', 'yard', YARD, { ...bearer('w'), host: 'maps.example' }), { status: 201 });
  for (const key of ['r2', 'w']) t.match(await call('POST', 'yard/route', ACROSS_YARD, bearer(key)), { status: 200 });
  for (const headers of [{}, bearer('r'), bearer('r1,r2'), { authorization: 'w' }]) {
    const reply = await call('POST', 'yard/route', ACROSS_YARD, headers);
    t.match(reply, { ...problem(401, 'UNAUTHORIZED'), headers: { 'www-authenticate': 'Bearer' } });
  }
  for (const path of ['/v1/maps', '/%761/maps', '/v1/other']) t.match(await call('GET', path), { status: 401 }, path);
  t.match(await call('HEAD', 'yard/source'), { status: 401 });
  for (const [method, path, body] of [
    ['POST', 'yard', YARD],
    ['DELETE', 'yard'],
    ['PATCH', 'yard', { edits: [{ shape: rect(0, 0), terrain: 'wall' }] }],
    ['PUT', 'yard/zones/door', { shape: rect(0, 0), blocked: true }],
  ]) {
    t.match(await call(method, path, body, bearer('r1')), FORBIDDEN, `${method} ${path}`);
  }
  for (const path of ['/healthz', '/readyz', '/metrics', '/openapi.json'])
    t.match(await call('GET', path), { status: 200 });
  const preflight = await call('OPTIONS', 'yard', undefined, { origin, 'access-control-request-method': 'PUT' });
  t.match(preflight, { status: 204, headers: { 'access-control-allow-methods': /PUT/ } });
});

t.test('the rate limit is for each key, and spares the probes', async (t) => {
  const call = callsTo(await startApp(t, { PATHBAKE_RATE_LIMIT: '2', PATHBAKE_READ_KEYS: 'one,two' }));
  const burst = (path, headers) => Promise.all(Array.from({ length: 20 }, () => call('GET', path, undefined, headers)));
  const limited = (await burst('/v1/maps', bearer('one'))).find(({ status }) => status !== 200);
  t.match(limited, { ...problem(429, 'RATE_LIMITED', /PATHBAKE_RATE_LIMIT/), headers: { 'retry-after': /\d/ } });
  t.match(await call('GET', '/v1/maps', undefined, bearer('two')), { status: 200 });
  t.ok((await burst('/healthz')).every(({ status }) => status === 200));
});

t.test('the log is JSON with request ids, and never holds a key', async (t) => {
  const service = await spawnService(t, { env: { PATHBAKE_WRITE_KEYS: 'secret-1', PATHBAKE_LOG_LEVEL: 'trace' } });
  const call = callsTo(service.url);
  await call('PUT', 'yard', YARD, { ...bearer('secret-1'), 'x-request-id': 'first' });
  await call('POST', 'yard/route', ACROSS_YARD, bearer('secret-1'));
  await call('GET', 'yard?key=secret-1', undefined, bearer('secret-2'));
  t.equal(await service.stop(), 0);
  t.match(
    service.logs.filter(({ path }) => path),
    [
      { reqId: 'first', method: 'PUT', path: '/v1/maps/yard', status: 201, level: 30 },
      { reqId: String, status: 200, level: 20 },
      { reqId: String, status: 401, code: 'UNAUTHORIZED' },
    ],
  );
  t.notMatch(JSON.stringify(service.logs), /secret/);
});
