// `pathbake serve` answers ordinary questions ahead of Fastify. An embedded app does not, and so is the reference.
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { preloading, spawnService, startApp } from '../support/service.js';

const MAP = '.......\n...#...\n...#...\n.......\n';
const ENV = { PATHBAKE_READ_KEYS: 'reader-key-0123456', PATHBAKE_WRITE_KEYS: 'writer-key-0123456' };
const ACROSS = { from: { x: 0, y: 1 }, to: { x: 6, y: 1 } };
const ROUTE = JSON.stringify(ACROSS);
const READER = { authorization: `Bearer ${ENV.PATHBAKE_READ_KEYS}` };

async function call(url, { method = 'POST', path = 'yard/route', headers = READER, body = ROUTE }) {
  const sent = request(`${url}/v1/maps/${path}`, { method, headers: { ...headers, 'x-request-id': 'same' } });
  const [reply] = await once(sent.end(body), 'response');
  const { date, ...rest } = reply.headers;
  return { status: reply.statusCode, headers: rest, body: await text(reply) };
}

async function withMap(url) {
  const headers = { authorization: `Bearer ${ENV.PATHBAKE_WRITE_KEYS}` };
  await call(url, { method: 'PUT', path: 'yard?wait=index', headers, body: MAP });
  return url;
}

const service = await spawnService(t, { env: ENV });
const served = await withMap(service.url);
const embedded = await withMap(await (await startApp(t, ENV)).listen({ host: '127.0.0.1', port: 0 }));

t.test('every reply is the one that Fastify gives', async (t) => {
  const batch = (length) => ({ path: 'yard/routes', body: JSON.stringify({ pairs: Array(length).fill(ACROSS) }) });
  const cases = [
    [200, {}],
    [200, { body: JSON.stringify({ ...ACROSS, algorithm: 'astar' }) }],
    [200, batch(250)],
    [200, batch(5000)],
    [200, { path: 'y%61rd/route/' }],
    [200, { headers: { ...READER, 'transfer-encoding': 'chunked', 'content-type': 'text/plain' } }],
    [400, { body: '' }],
    [400, { body: '{"from":' }],
    [400, { path: '.yard/route' }],
    [400, { path: 'yard/route?moves=8' }],
    [401, { headers: {} }],
    [401, { headers: { authorization: 'Bearer wrong' } }],
    [403, { headers: { ...READER, origin: 'https://elsewhere.example' } }],
    [404, { path: 'nowhere/route' }],
    [404, { method: 'PUT', headers: { authorization: `Bearer ${ENV.PATHBAKE_WRITE_KEYS}` } }],
    [409, { body: JSON.stringify({ ...ACROSS, revision: 9 }) }],
  ];
  for (const [status, options] of cases) {
    const expected = await call(embedded, options);
    t.equal(expected.status, status);
    t.same(await call(served, options), expected, JSON.stringify(options).slice(0, 80));
  }
  await eventually('the refusal is logged', () =>
    service.logs.some(({ code, path }) => code === 'MAP_NOT_FOUND' && path.includes('nowhere')),
  );
});

t.test('pipelined questions are answered in order, and one whose body comes late too', async (t) => {
  const head = (id, more = '') =>
    `POST /v1/maps/${id}/route HTTP/1.1\r\nhost: localhost\r\nauthorization: ${READER.authorization}\r\n` +
    `content-length: ${ROUTE.length}\r\n${more}\r\n`;
  const socket = connect(new URL(served).port, '127.0.0.1');
  socket.write(`${head('nowhere')}${ROUTE}${head('yard')}${ROUTE}${head('yard', 'connection: close\r\n')}`);
  await once(socket, 'readable');
  socket.write(ROUTE);
  t.same((await text(socket)).match(/(?<=HTTP\/1.1 )\d+/g), ['404', '200', '200']);
});

t.test('a question does not overtake the write before it on its connection', async (t) => {
  const send = (method, path, body, more = '') =>
    `${method} /v1/maps/yard/${path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${ENV.PATHBAKE_WRITE_KEYS}\r\n` +
    `content-length: ${body.length}\r\n${more}\r\n${body}`;
  const wall = JSON.stringify({ shape: { type: 'rect', from: { x: 3, y: 0 }, to: { x: 3, y: 3 } }, blocked: true });
  const socket = connect(new URL(served).port, '127.0.0.1');
  socket.write(send('PUT', 'zones/wall', wall) + send('POST', 'route', ROUTE, 'connection: close\r\n'));
  t.match(await text(socket), /"status":"unreachable"/);
});

t.test('the lane serves every setting, and holds to each', async (t) => {
  const origin = 'https://game.example';
  const settings = { PATHBAKE_CORS_ORIGINS: origin, PATHBAKE_RATE_LIMIT: '2', PATHBAKE_LOG_LEVEL: 'debug' };
  const { url, logs } = await spawnService(t, {
    env: { ...ENV, ...settings, ...preloading('tell-fastify-requests.js') },
  });
  await withMap(url);
  const reply = await call(url, { headers: { ...READER, origin } });
  t.has(reply, { status: 200, headers: { 'access-control-allow-origin': origin, 'x-ratelimit-limit': '2' } });
  await call(url, { path: 'nowhere/route' });
  const throughFastify = () => logs.flatMap((line) => line.throughFastify ?? []);
  await eventually('the refusal has gone through Fastify', () => throughFastify().at(-1)?.includes('nowhere'));
  t.same(throughFastify(), ['/v1/maps/yard?wait=index', '/v1/maps/nowhere/route']);

  const replies = await Promise.all(Array.from({ length: 8 }, () => call(url, {})));
  t.ok(replies.some(({ status }) => status === 429));
});
