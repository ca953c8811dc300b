import { ChangingMap } from '../engine/changing-map.js';
import { ratio, targetOver } from '../engine/targets.js';
import { timed } from '../measure.js';
import type { Row, Section } from '../section.js';
import { median } from '../service/timing.js';
import { checkPlan, instancesOf, leastCostsOf, requestFor, STANDARD } from './instances.js';
import { type Outcome, solveWith } from './solvers.js';

const SEEDS = [0, 1, 2, 3, 4];
const WARM_UP_MS = 1000;
/** No more of a peer's runs are started after this long. */
const PEER_MS = 3000;
const LARGE = 1000;
const SECONDS = 5;

export const firstPlan: Section = {
  name: 'first-plan',
  title: 'Agents that step: the time to a first plan',
  method:
    `The median of ${SEEDS.length} seeds, or of as many as lacam0 starts in 3 s. Ours is the whole question with \`effortMs\` 0, its check and its paths, in a warm process. ` +
    "lacam0's is by its own clock, in whole milliseconds, which leaves out its check and its files.",
  async run(setup) {
    const rows: Row[] = [];
    const leads: { agents: number; lead: number | undefined }[] = [];
    for await (const instance of instancesOf(STANDARD, setup)) {
      const map = new ChangingMap(instance.map);
      const ask = (seed: number) => map.ask('plan', requestFor(instance, 0, seed));
      for (let seed = SEEDS.length, end = performance.now() + WARM_UP_MS; performance.now() < end; seed++) ask(seed);
      const ours = SEEDS.map((seed) => {
        const { ms, result } = timed(() => ask(seed));
        return { ms, ...checkPlan(instance, result) };
      });
      const theirs = [];
      const end = performance.now() + PEER_MS;
      for (const seed of SEEDS)
        if (performance.now() < end) theirs.push(await solveWith('lacam0', instance, setup, { seconds: 30, seed }));
      const [own, peer] = [ours, theirs].map((runs) => medianOf(runs));
      const { length: agents } = instance.pairs;
      leads.push({ agents, lead: ratio(peer?.ms, own?.ms) });
      rows.push({
        Map: instance.name,
        Agents: agents,
        ms: own?.ms ?? null,
        'lacam0, ms': peer?.ms ?? null,
        'Cost ÷ bound': ratio(own?.cost, ours[0].lowerBound) ?? null,
        "lacam0's": ratio(peer?.cost, ours[0].lowerBound) ?? null,
      });
    }
    const leadsFrom = (least: number) => leads.filter(({ agents }) => agents >= least).map(({ lead }) => lead);
    const targets = [
      ...targetOver(leadsFrom(0), 'geometric mean', 'Times as fast as lacam0', { atLeast: 1 }),
      ...targetOver(leadsFrom(LARGE), 'least', 'The same with 1,000 agents', { atLeast: 2 }),
    ];
    return { rows, targets };
  },
};

function medianOf(runs: readonly (Outcome | undefined)[]): Outcome | undefined {
  if (!runs.every((run) => run !== undefined)) return undefined;
  return { ms: median(runs.map(({ ms }) => ms)), cost: median(runs.map(({ cost }) => cost)) };
}

export const planCost: Section = {
  name: 'plan-cost',
  title: `Agents that step: the cost after ${SECONDS} s`,
  method:
    `Each planner has one run of ${SECONDS} s, which for us includes the first plan. One that overruns counts with what it then gives. ` +
    'A cost is the sum of the arrivals, divided by its lower bound. A dash means that a peer gave no plan.',
  async run(setup) {
    const rows: Row[] = [];
    const excesses: (number | undefined)[] = [];
    for await (const instance of instancesOf(STANDARD, setup)) {
      const map = new ChangingMap(instance.map);
      const firstMs = timed(() => map.ask('plan', requestFor(instance, 0))).ms;
      const effortMs = Math.max(Math.floor(1000 * SECONDS - firstMs), 0);
      const { ms, result } = timed(() => map.ask('plan', requestFor(instance, effortMs)));
      const { cost, lowerBound } = checkPlan(instance, result);
      const lacam3 = await solveWith('lacam3', instance, setup, { seconds: SECONDS });
      const lns2 = await solveWith('lns2', instance, setup, { seconds: SECONDS });
      const theirs = [lacam3, lns2].flatMap((outcome) => outcome?.cost ?? []);
      excesses.push(theirs.length > 0 ? cost / Math.min(...theirs) : undefined);
      rows.push({
        Map: instance.name,
        Agents: instance.pairs.length,
        Ours: cost / lowerBound,
        lacam3: ratio(lacam3?.cost, lowerBound) ?? null,
        LNS2: ratio(lns2?.cost, lowerBound) ?? null,
        'Seconds that each took': [ms, lacam3?.ms, lns2?.ms]
          .map((took) => ratio(took, 1000)?.toFixed(1) ?? '–')
          .join(', '),
      });
    }
    const what = 'Times the cost of the better peer';
    const targets = [
      ...targetOver(excesses, 'geometric mean', what, { atMost: 1 }),
      ...targetOver(excesses, 'most', what, { atMost: 1.03 }),
    ];
    return { rows, targets };
  },
};

export const leastCost: Section = {
  name: 'least-cost',
  title: 'Agents that step: the cost after 1 s, where the least is known',
  method: 'Each instance of `least-costs.csv` is planned once, with an `effortMs` of 1,000.',
  async run(setup) {
    const rows: Row[] = [];
    const excesses: number[] = [];
    for (const { map, agents, least } of await leastCostsOf(setup)) {
      for await (const instance of instancesOf([[map, agents]], setup)) {
        const answer = new ChangingMap(instance.map).ask('plan', requestFor(instance, 1000));
        const { cost } = checkPlan(instance, answer);
        if (cost < least || (answer.optimal && cost > least))
          throw new Error(`${agents} agents on ${map} cost ${cost}, which cannot be if the least is ${least}.`);
        excesses.push((100 * (cost - least)) / least);
        rows.push({ Map: map, Agents: agents, Cost: cost, Least: least });
      }
    }
    return { rows, targets: targetOver(excesses, 'most', 'Per cent above the least', { atMost: 1 }) };
  },
};
