import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { promisify } from 'node:util';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { startApp, upload } from '../support/service.js';

const MAP = '....\n.##.\n....\n';
const OPEN = `${'.'.repeat(1000)}\n`.repeat(1000);

t.test('a part of a file does not replace a map', async (t) => {
  const app = await startApp(t);
  await upload(app, 'yard', MAP);
  const headers = { 'content-range': 'bytes 5-14/15' };
  const reply = await app.inject({ method: 'PUT', url: '/v1/maps/yard', headers, payload: MAP.slice(5) });
  t.match(reply.json(), { status: 400, detail: /Content-Range/ });
  t.has((await app.inject('/v1/maps/yard')).json(), { revision: 1, height: 3 });
});

t.test('If-None-Match spares what a revision decides, and never an answer that holds the index', async (t) => {
  const app = await startApp(t);
  await upload(app, 'yard', MAP);
  const statusOf = async (path, tag) =>
    (await app.inject({ url: `/v1/maps/yard${path}`, headers: { 'if-none-match': tag } })).statusCode;
  for (const path of ['/image', '/baked', '/source', '/zones']) {
    t.same(
      [await statusOf(path, '"1"'), await statusOf(path, '"7", W/"1"'), await statusOf(path, '"2"')],
      [304, 304, 200],
      path,
    );
  }
  t.equal(await statusOf('', '"1"'), 200);
});

t.test('a part with no file name is a file, as openapi-python-client sends it', async (t) => {
  const app = await startApp(t);
  const send = (type, content) =>
    app.inject({
      method: 'PUT',
      url: '/v1/maps/yard',
      headers: { 'content-type': 'multipart/form-data; boundary=b' },
      payload: `--b\r\nContent-Disposition: form-data; name="file"\r\n${type}\r\n${content}\r\n--b--\r\n`,
    });
  t.has((await send('', MAP)).json(), { width: 4, height: 3, revision: 1 });
  t.has((await send('Content-Type: application/octet-stream\r\n', MAP + MAP)).json(), { height: 6 });
  t.match((await send('', 'map.png')).json(), { status: 400, detail: /with the @/ });
});

async function listening(t, env) {
  const app = await startApp(t, env);
  await upload(app, 'open', OPEN);
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const post = (kind, options) =>
    request(`${url}/v1/maps/open/${kind}`, { method: 'POST', ...options }).on('error', () => {});
  return { post, server: app.server };
}

t.test('large bodies share a budget, and a stalled one gives way', async (t) => {
  const { post, server } = await listening(t, { PATHBAKE_TRANSIT_MB: '1' });
  const body = JSON.stringify({ points: [{ x: 0, y: 0 }] }).padEnd(2 ** 21);
  const statusOf = async (text) => (await once(post('locate').end(text), 'response'))[0].resume().statusCode;
  t.equal(await statusOf(body), 200, 'a lone one may be larger than the budget');

  const stalled = post('locate', { headers: { 'content-length': body.length }, agent: new Agent() });
  const dropped = new Promise((resolve) => stalled.on('close', resolve));
  stalled.write(body.slice(0, -1));
  // A body that overtook it would have the stalled one refused instead.
  const [socket] = await once(server, 'connection');
  await eventually('the stalled one has arrived', () => socket.bytesRead >= body.length);
  t.equal(await statusOf(body), 503, 'another large one is refused');
  t.equal(await statusOf(body.trim()), 200, 'small ones get through');
  await eventually('the stalled one gives way', async () => (await statusOf(body)) === 200);
  await dropped;
});

t.test('a caller who does not read a large answer is dropped', async (t) => {
  const { post, server } = await listening(t, { PATHBAKE_SEND_TIMEOUT_MS: '100' });
  const [reply] = await once(post('reach').end('{"from":{"x":0,"y":0},"maxCost":2000}'), 'response');
  t.equal(reply.statusCode, 200);
  const connections = promisify(server.getConnections).bind(server);
  await eventually('the service has hung up', async () => (await connections()) === 0);
  await t.rejects(reply.toArray(), /aborted/);
});
