import t from 'tap';
import { Semaphore } from '#src/base/semaphore.js';
import { at, callsTo, problem, serpentine } from '../support/calls.js';
import { startApp } from '../support/service.js';

t.test('questions that wait too long behind slow ones are told so, and not to lengthen the queue', async (t) => {
  const env = { PATHBAKE_QUEUE: '10000', PATHBAKE_WORKERS: '1', PATHBAKE_QUERY_TIMEOUT_MS: '600' };
  const call = callsTo(await startApp(t, env));
  await call('PUT', 'winding', serpentine(301));
  const pairs = Array(1000).fill({ from: at(0, 0), to: at(300, 300) });
  const ask = () => call('POST', 'winding/routes', { pairs, algorithm: 'astar', pathStyle: 'none' });
  const last = (await Promise.all(Array.from({ length: 16 }, ask))).at(-1);
  t.match(last, problem(503, 'OVERLOADED', /1 at a time.*300 ms.*PATHBAKE_WORKERS.*PATHBAKE_QUERY_TIMEOUT_MS/));
  t.notMatch(last.body.detail, /PATHBAKE_QUEUE/);
});

t.test('a full queue names its setting, if it has one', async (t) => {
  for (const [queueSetting, message] of [
    ['PATHBAKE_QUEUE', /Too many tasks.*raise PATHBAKE_QUEUE\.$/],
    [undefined, /Too many tasks.*Try again shortly\.$/],
  ]) {
    const semaphore = new Semaphore({ places: 0, queue: 0, patienceMs: 1, of: 'tasks', queueSetting });
    await t.rejects(semaphore.pass(Date.now), { code: 'OVERLOADED', message });
  }
});
