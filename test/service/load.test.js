import t from 'tap';
import { ACROSS_YARD, at, callsTo, field, metric, problem, serpentine, YARD } from '../support/calls.js';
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

  t.test('past the queue comes 503, while indexed routes and uploads go on', async (t) => {
    startEndless();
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
  for (const [n, id] of ids.entries()) await call('PUT', `${id}?wait=index&cellSize=${n + 1}`, field(200));
  for (const [n, id] of ids.entries()) {
    const { body } = await call('POST', `${id}/route`, { from: at(0, 0), to: at(9 * (n + 1), 0) });
    t.match(body, { cost: 9 * (n + 1), algorithm: 'index' });
    t.ok((await metric(call, 'pathbake_cache_bytes')) <= 2 ** 20);
  }
  t.ok((await metric(call, 'pathbake_cache_evictions_total')) > 0);
  t.equal(await metric(call, 'pathbake_index_build_seconds_count'), ids.length);
});
