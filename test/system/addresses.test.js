import { once } from 'node:events';
import { request } from 'node:http';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { preloading, spawnService } from '../support/service.js';
import { passes, WALLED } from './running.js';

t.test("an upload to localhost's second address is answered through a stop", async (t) => {
  const service = await spawnService(t, { args: ['--host', 'localhost'], env: preloading('two-loopbacks.js') });
  const second = `http://127.0.0.2:${new URL(service.url).port}`;
  await eventually('it listens there', () => passes(`${second}/healthz`));
  const headers = { 'content-length': WALLED.length, expect: '100-continue' };
  const upload = request(`${second}/v1/maps/yard`, { method: 'PUT', headers });
  await once(upload, 'continue');
  upload.write(WALLED.slice(0, 8));

  const stopped = service.stop();
  await eventually('the port is closed', async () => !(await passes(`${service.url}/healthz`)));
  const [reply] = await once(upload.end(WALLED.slice(8)), 'response');
  t.equal(reply.resume().statusCode, 201);
  t.equal(await stopped, 0);
});
