import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { serve } from './running.js';

t.setTimeout(600_000);

const COUNTS = /^(pathbake_\w+_(total|bucket|sum|count)|process_cpu_\w+)\b.*/gm;
const NOT_FOUND = 'pathbake_problems_total{code="MAP_NOT_FOUND"}';

/** One lasting connection, and so one of the processes. */
function connectionTo(t, url) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.teardown(() => agent.destroy());
  return async (path) => {
    const [reply] = await once(get(url + path, { agent }), 'response');
    return { status: reply.statusCode, body: await text(reply) };
  };
}

t.test('with --processes, a scrape has the counts of all, the stalled and the dead too', async (t) => {
  const service = await serve(t, {}, ['--processes', '2']);
  const listeners = () => service.logs.filter(({ msg }) => msg.includes('listening at'));
  await eventually('both listen', () => listeners().length === 2);

  async function processBehind(call, name) {
    await call(`/v1/maps/${name}`);
    return (await eventually('it is logged', () => service.logs.find(({ path }) => path?.endsWith(name)))).pid;
  }
  // The supervisor deals out connections in turn.
  const [toSurvivor, toVictim] = [connectionTo(t, service.url), connectionTo(t, service.url)];
  const [survivor, victim] = [await processBehind(toSurvivor, 'one'), await processBehind(toVictim, 'other')];
  t.not(survivor, victim);

  const faults = [];
  let last = new Map();
  async function scrape() {
    const { status, body } = await toSurvivor('/metrics');
    const lines = body.match(COUNTS) ?? [];
    const counts = new Map(lines.map((line) => line.split(' ')).map(([series, value]) => [series, Number(value)]));
    const fallen = [...last].filter(([series, value]) => !(counts.get(series) >= value));
    if (status !== 200 || fallen.length > 0) faults.push({ status, fallen });
    last = counts;
    return counts.get(NOT_FOUND);
  }

  t.equal(await scrape(), 2);
  process.kill(victim, 'SIGSTOP');
  t.equal(await scrape().finally(() => process.kill(victim, 'SIGKILL')), 2);
  await eventually('a third has started', async () => (await scrape()) && listeners().length === 3);
  for (let turn = 0; turn < 4; turn++) await connectionTo(t, service.url)('/v1/maps/missing');
  t.equal(await scrape(), 6);
  t.same(faults, []);
  t.equal(await service.stop(), 0);
});
