import t from 'tap';
import { at, callsTo, field, metric, problem } from '../support/calls.js';
import { eventually } from '../support/eventually.js';
import { spawnService } from '../support/service.js';

const SIDE = 12;
/** A hall, and a corridor apart from it. */
const DEPOT = `${field(SIDE)}${'#'.repeat(SIDE)}\n${'.'.repeat(SIDE)}\n`;

const across = (side, y, toY) =>
  Array.from({ length: side }, (_, x) => ({ from: at(x, y), to: at(side - 1 - x, toY) }));
const CROWD = across(SIDE, 0, SIDE - 1);
/** None can pass in the corridor, and the crowd has too many ways to stand for that to be proved. */
const HOPELESS = { agents: [...CROWD, ...across(2, SIDE + 1, SIDE + 1)] };

t.test('plans, in a service with one thread and little search memory', async (t) => {
  const env = { PATHBAKE_WORKERS: '1', PATHBAKE_SEARCH_MB: '8', PATHBAKE_QUERY_TIMEOUT_MS: '600000' };
  const { url } = await spawnService(t, { env });
  const call = callsTo(url);
  await call('PUT', 'depot?wait=index', DEPOT);
  const untilBusy = (threads) =>
    eventually(
      `${threads} threads are busy`,
      async () => (await metric(call, 'pathbake_busy_threads{pool="questions"}')) === threads,
    );

  t.test('a plan runs on a thread, beside routes, until its caller hangs up', async (t) => {
    const hangUp = new AbortController();
    const options = { method: 'POST', body: JSON.stringify(HOPELESS), signal: hangUp.signal };
    const reply = fetch(`${url}/v1/maps/depot/plan`, options);
    await untilBusy(1);
    t.match(await call('POST', 'depot/route', { from: at(0, 0), to: at(1, 0) }), { body: { cost: 1 } });
    hangUp.abort();
    await t.rejects(reply);
    await untilBusy(0);
  });

  t.test('a plan that is out of time is a 200, even if no thread was free for it', async (t) => {
    const hangUp = new AbortController();
    const options = { method: 'POST', body: JSON.stringify(HOPELESS), signal: hangUp.signal };
    const holder = fetch(`${url}/v1/maps/depot/plan`, options);
    await untilBusy(1);
    const body = { status: 'limit_reached', cost: null, revision: 1, agents: [] };
    // The second is too large to be read on the event loop.
    for (const [agents, units] of [[CROWD], [Array(300).fill(CROWD[0]), 'world']]) {
      const reply = await call('POST', 'depot/plan', { agents, units, timeoutMs: 20 });
      t.match(reply, { status: 200, body: { ...body, units: units ?? 'cells' } });
    }
    hangUp.abort();
    await t.rejects(holder);
    await untilBusy(0);
  });

  t.test('a fleet that needs more search memory is refused, and gives back what it took', async (t) => {
    await call('PUT', 'plain', field(500));
    const reply = await call('POST', 'plain/plan', { agents: across(500, 0, 499) });
    t.match(reply, problem(413, 'LIMIT_EXCEEDED', /PATHBAKE_SEARCH_MB/));
    t.match(await call('POST', 'depot/plan', { agents: CROWD, effortMs: 0 }), { body: { status: 'found' } });
  });

  t.test('what the schema forbids is a 400', async (t) => {
    const wrong = [
      { agents: undefined },
      { agents: [{ to: at(0, 0) }] },
      { agents: [{ from: at(0, 0), via: [{ at: at(1, 0), dwell: -1 }] }] },
      { reserved: [{ path: [] }] },
      { reserved: [{ path: [at(5, 5)] }] },
      { effortMs: -1 },
      { seed: 0.5 },
      { effort: 1 },
    ];
    for (const fields of wrong)
      t.match(await call('POST', 'depot/plan', { agents: CROWD, ...fields }), problem(400, 'INVALID_REQUEST'));
  });
});
