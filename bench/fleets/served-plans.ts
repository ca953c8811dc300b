import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ratio, targetOver } from '../engine/targets.js';
import type { Section } from '../section.js';
import { withPathbake } from '../service/server.js';
import { LATENCY_MS, latenciesOf } from '../service/stress.js';
import { median } from '../service/timing.js';
import { checkPlan, instancesOf, requestFor, withRandomAgents } from './instances.js';
import { solveWith } from './solvers.js';

const AGENTS = 10_000;
const SECONDS = 120;
const LONG_TIMEOUT = { PATHBAKE_QUERY_TIMEOUT_MS: `${1000 * SECONDS}` };
const NOTHING = { rows: [], targets: [] };

export const largeFleet: Section = {
  name: 'large-fleet',
  title: '10,000 agents that step',
  method:
    'A new service is asked for a first plan, and timed until all of its answer has come. Its search memory is the default; ' +
    '`PATHBAKE_MAX_LISTED_CELLS` and `PATHBAKE_QUERY_TIMEOUT_MS` are raised.',
  async run(setup) {
    const { value: warehouse } = await instancesOf([['warehouse-20-40-10-2-2', AGENTS]], setup).next();
    if (warehouse === undefined) return NOTHING;
    const instance = withRandomAgents(warehouse, AGENTS);
    const env = { ...LONG_TIMEOUT, PATHBAKE_MAX_LISTED_CELLS: '5000000' };
    const { ms, text } = await withPathbake(join(setup.scratch, 'large-fleet'), env, async (server) => {
      await server.put('map', instance.map);
      const start = performance.now();
      const text = await server.send('POST', 'map/plan', JSON.stringify(requestFor(instance, 0)));
      return { ms: performance.now() - start, text };
    });
    const { cost, lowerBound } = checkPlan(instance, JSON.parse(text));
    const lacam0 = await solveWith('lacam0', instance, setup, { seconds: SECONDS });
    const row = {
      Map: instance.name,
      Seconds: ms / 1000,
      'lacam0, s': ratio(lacam0?.ms, 1000) ?? null,
      'Cost ÷ bound': cost / lowerBound,
      "lacam0's": ratio(lacam0?.cost, lowerBound) ?? null,
      'Answer, MB': text.length / 1e6,
    };
    return { rows: [row], targets: targetOver([ratio(ms, lacam0?.ms)], 'most', "Times lacam0's time", { atMost: 5 }) };
  },
};

/** For the plan to be under way before the routes start, and still so when they end. */
const OVERLAP_MS = 1000;

export const besidePlan: Section = {
  name: 'beside-plan',
  title: 'Indexed routes beside a long plan',
  method: "A running service's latency is taken alone, and while it lowers the cost of a plan for 1,000 agents.",
  async run(setup) {
    const { value: instance } = await instancesOf([['den520d', 1000]], setup).next();
    if (instance === undefined) return NOTHING;
    return withPathbake(join(setup.scratch, 'beside-plan'), LONG_TIMEOUT, async (server) => {
      await server.put('map', instance.map);
      await latenciesOf(server, instance);
      const alone = median(await latenciesOf(server, instance));
      const [text, times] = await Promise.all([
        server.send('POST', 'map/plan', JSON.stringify(requestFor(instance, LATENCY_MS + 2 * OVERLAP_MS))),
        sleep(OVERLAP_MS).then(() => latenciesOf(server, instance)),
      ]);
      checkPlan(instance, JSON.parse(text));
      return {
        rows: [{ Map: instance.name, 'Median alone, ms': alone, 'Beside the plan, ms': median(times) }],
        targets: [{ what: 'Times the median alone', measured: median(times) / alone, atMost: 1.5 }],
      };
    });
  },
};
