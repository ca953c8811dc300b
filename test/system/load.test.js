import { readFileSync } from 'node:fs';
import t from 'tap';
import { encodeBaked } from '#src/baked/baked-map.js';
import { ACROSS_YARD, at, callsTo, field, metric, problem, rect, serpentine, YARD } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';
import { eventually } from '../support/eventually.js';
import { spawnService, startApp } from '../support/service.js';

/** Minutes of work, were it not stopped. */
const ENDLESS = {
  pairs: Array(10_000).fill({ from: at(0, 0), to: at(500, 500) }),
  algorithm: 'astar',
  pathStyle: 'none',
};

t.test('with one thread and one place in its queue', async (t) => {
  const env = { PATHBAKE_WORKERS: '1', PATHBAKE_QUEUE: '1', PATHBAKE_QUERY_TIMEOUT_MS: '600000' };
  const { url } = await spawnService(t, { env });
  const call = callsTo(url);
  await call('PUT', 'winding', serpentine(501));
  await call('PUT', 'yard?wait=index', YARD);
  const until = (name, level) =>
    eventually(`${name} is ${level}`, async () => (await metric(call, `pathbake_${name}{pool="questions"}`)) === level);
  const hangUp = new AbortController();
  const startEndless = () =>
    fetch(`${url}/v1/maps/winding/routes`, {
      method: 'POST',
      body: JSON.stringify(ENDLESS),
      signal: hangUp.signal,
    }).catch(() => {});

  t.test('a deadline stops the work itself', async (t) => {
    const small = { ...ENDLESS, pairs: ENDLESS.pairs.slice(0, 150) };
    for (const batch of [small, ENDLESS]) {
      t.match(
        await call('POST', 'winding/routes', { ...batch, timeoutMs: 50 }),
        problem(504, 'DEADLINE_EXCEEDED', /50 ms/),
      );
      await until('busy_threads', 0);
    }
  });

  t.test('a deadline also ends the wait for a thread, and a map with thousands of doors needs none', async (t) => {
    const door = { shape: rect(3, 0), blocked: true, active: true, units: 'cells' };
    const zones = Array.from({ length: 5000 }, (_, n) => ({ name: `door.${1000 + n}`, ...door }));
    await call('PUT', 'doors?wait=index', encodeBaked(drawnMap(YARD, { zones })));
    const step = { from: at(0, 0), to: at(1, 0) };
    await call('POST', 'doors/route', step);
    startEndless();
    await until('busy_threads', 1);
    t.match(await call('POST', 'winding/routes', { ...ENDLESS, timeoutMs: 50 }), problem(504, 'DEADLINE_EXCEEDED'));
    t.match(await call('POST', 'doors/route', step), { body: { cost: 1 } });
  });

  t.test('past the queue comes 503, while indexed routes and uploads go on', async (t) => {
    startEndless();
    await until('queue_depth', 1);
    t.match(await call('POST', 'winding/routes', ENDLESS), {
      ...problem(503, 'OVERLOADED'),
      headers: { 'retry-after': '1' },
    });
    t.match(await call('POST', 'yard/route', ACROSS_YARD), { body: { cost: 10 } });
    t.match(await call('PUT', 'other', YARD), { status: 201 });
  });

  t.test('callers who hang up free the thread and the queue', async (t) => {
    hangUp.abort();
    await until('busy_threads', 0);
    t.equal(await metric(call, 'pathbake_queue_depth{pool="questions"}'), 0);
    t.match(await call('GET', 'yard/image'), { status: 200 });
  });
});

t.test('more maps than the cache holds all answer, from their stored indexes', async (t) => {
  const call = callsTo(await startApp(t, { PATHBAKE_CACHE_MB: '1' }));
  const ids = Array.from({ length: 30 }, (_, n) => `m${n}`);
  for (const [n, id] of ids.entries()) await call('PUT', `${id}?wait=index&cellSize=${n + 1}`, field(200 + n));
  for (const [n, id] of ids.entries()) {
    const { body } = await call('POST', `${id}/route`, { from: at(0, 0), to: at(9 * (n + 1), 0) });
    t.match(body, { cost: 9 * (n + 1), algorithm: 'index' });
    t.ok((await metric(call, 'pathbake_cache_bytes')) <= 2 ** 20);
  }
  t.ok((await metric(call, 'pathbake_cache_evictions_total')) > 0);
  t.equal(await metric(call, 'pathbake_index_build_seconds_count'), ids.length);
});

t.test('downloads that nobody reads hold few files in memory, and free their places when they close', async (t) => {
  const app = await startApp(t, { PATHBAKE_TRANSIT_MB: '128' });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const picture = readFileSync(new URL('../../maps/office.png', import.meta.url));
  await callsTo(url)('PUT', 'large', Buffer.concat([picture, Buffer.alloc(2 ** 25)]));
  const download = () => fetch(`${url}/v1/maps/large/source`);
  const unread = await Promise.all(Array.from({ length: 5 }, download));
  const isWhole = async (reply) => (await reply.arrayBuffer().catch(() => [])).byteLength > 2 ** 25;
  const whole = await Promise.all(unread.map(isWhole));
  t.same(whole.sort(), [false, true, true, true, true], 'one is refused, or dropped to make room for another');
  const cancelled = await Promise.all(Array.from({ length: 4 }, download));
  await Promise.all(cancelled.map(({ body }) => body.cancel()));
  await eventually('a place is free', async () => isWhole(await download()));
});
