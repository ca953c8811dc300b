// Long runs of mixed changes through two processes' worth of service on one store, with folds and restarts.
import t from 'tap';
import { encodeBaked } from '#src/baked/baked-map.js';
import { callsTo, field, rect } from '../support/calls.js';
import { randomChange } from '../support/changing-world.js';
import { drawnMap } from '../support/drawn-map.js';
import { agree } from '../support/judge.js';
import { newFolder } from '../support/new-folder.js';
import { Oracle } from '../support/oracle.js';
import { RandomWorld, seeds } from '../support/random-world.js';
import { startApp } from '../support/service.js';

t.test('every replica answers as the oracle does, whoever wrote and whenever it started', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const apps = await Promise.all([startApp(t, env), startApp(t, env)]);
  const faults = [];
  for (const seed of seeds(8)) {
    const random = new RandomWorld(seed);
    // Wide enough that painting it all over folds the edits into a new base.
    const [width, height] = [70, 62];
    Object.assign(random.world, { rows: Array(height).fill('.'.repeat(width)), zones: [], links: [] });
    const { rows, ...fields } = random.world;
    let id = `world${seed}`;
    await callsTo(apps[0])('PUT', id, encodeBaked(drawnMap(rows, fields)));
    for (let step = 1; step <= 12; step++) {
      const write = callsTo(random.pick(apps));
      if (step === 4) {
        await write('PATCH', id, {
          terrains: { sand: { cost: 2 } },
          edits: [{ shape: rect(0, 0, width, height), terrain: 'sand' }],
          units: 'cells',
        });
        Object.assign(random.world, {
          rows: Array(height).fill(':'.repeat(width)),
          symbols: { ...random.world.symbols, ':': { name: 'sand', cost: 2 } },
        });
      }
      if (step === 7) id = (await write('PUT', `${id}.copy?copyOf=${id}`)).body.id;
      const { revision } = (await write('PATCH', id, randomChange(random))).body;
      if (step === 10) apps[1] = await apps[1].close().then(() => startApp(t, env));
      if (step % 3 > 0) continue;
      const oracle = new Oracle(random.world, { units: 'cells' });
      const usable = oracle.cells.filter(({ cost }) => cost > 0);
      // So many that the question goes to a thread.
      const [from, ...targets] = Array.from({ length: step % 2 ? 600 : 6 }, () => random.pick(usable));
      const costs = oracle.costsAfter([from]);
      const request = { sources: [from].map(pointOf), targets: targets.map(pointOf), units: 'cells', revision };
      for (const app of apps) {
        const [row] = (await callsTo(app)('POST', `${id}/matrix`, request)).body.costs;
        faults.push(
          row.every((cost, at) => agree(cost ?? Infinity, costs.get(targets[at]) ?? Infinity))
            ? ''
            : `seed ${seed}, step ${step}`,
        );
      }
    }
  }
  t.same(faults.filter(Boolean), []);
  t.ok(faults.length > 0);
});

t.test(
  'edits outlast the cutting back of their log, and a large one gets through a stream of small ones',
  async (t) => {
    const env = { PATHBAKE_DATA: newFolder(t) };
    const [quick, slow] = (await Promise.all([startApp(t, env), startApp(t, env)])).map(callsTo);
    await quick('PUT', 'field', field(600));
    const wall = (...corners) => ({ edits: [{ shape: rect(...corners), terrain: 'wall' }] });
    let large;
    slow('PATCH', 'field', wall(0, 300, 599, 599)).then((reply) => (large = reply));
    let edits = 0;
    for (; large === undefined || edits < 300; edits++)
      await quick('PATCH', 'field', wall(edits % 600, Math.floor(edits / 600)));
    t.equal(large.status, 200);
    const restarted = callsTo(await startApp(t, env));
    t.has((await restarted('GET', 'field')).body, { revision: edits + 2, walkableCells: 600 * 300 - edits });
    const baked = await Promise.all(
      [quick, slow, restarted].map(async (call) => (await call('GET', 'field/baked')).bytes),
    );
    t.ok(baked.every((bytes) => bytes.equals(baked[0])));
  },
);

function pointOf({ x, y }) {
  return { x, y };
}
