import fc from 'fast-check';
import t from 'tap';
import { at, callsTo, field, metric, rect } from '../support/calls.js';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { startApp } from '../support/service.js';

const call = callsTo(await startApp(t));
const builds = () => metric(call, 'pathbake_index_build_seconds_count');
const route = async (id, fields) =>
  (await call('POST', `${id}/route`, { from: at(2, 2), to: at(17, 2), ...fields })).body;
const wall = (shape) => ({ edits: [{ shape, terrain: 'wall' }] });

t.test('a burst of edits is answered rightly meanwhile, and causes one build', async (t) => {
  await call('PUT', 'burst?wait=index', field(20));
  const before = await builds();
  await Promise.all(Array.from({ length: 8 }, (_, y) => call('PATCH', 'burst', wall(rect(9, y)))));
  t.match(await route('burst'), { cost: 27 });
  t.match(await call('GET', 'burst?wait=index'), { body: { revision: 9, index: { state: 'ready' } } });
  t.match(await route('burst'), { cost: 27, algorithm: 'index' });
  t.equal(await builds(), before + 1);
});

t.test('a door leaves the index as it is, and a link makes a new one', async (t) => {
  await call('PUT', 'doors?wait=index', field(20));
  const before = await builds();
  await call('PUT', 'doors/zones/far', { shape: rect(9, 15), blocked: true });
  t.match(await call('GET', 'doors'), { body: { index: { state: 'ready' } } });
  t.match(await route('doors'), { cost: 15, algorithm: 'index' });
  t.equal(await builds(), before);
  await call('PUT', 'doors/links/portal', { from: at(2, 3), to: at(17, 3), cost: 1 });
  t.match(await route('doors'), { cost: 3 });
  await call('GET', 'doors?wait=index');
  t.match(await route('doors'), { cost: 3, algorithm: 'index' });
});

t.test('a radius that is asked for repeatedly earns an index', async (t) => {
  await call('PUT', 'wide', field(20));
  await call('PATCH', 'wide', wall(rect(9, 0, 9, 7)));
  await call('GET', 'wide?wait=index');
  const { cost, algorithm } = await route('wide', { radius: 1.5 });
  t.equal(algorithm, 'astar');
  await eventually(
    'the radius has its index',
    async () => (await route('wide', { radius: 1.5 })).algorithm === 'index',
  );
  t.match(await route('wide', { radius: 1.5 }), { cost, algorithm: 'index' });
});

t.test('after any sequence of edits, the answers are those of a fresh upload', async (t) => {
  const side = 7;
  const place = fc.nat(side - 1);
  const edit = fc.record({
    x: place,
    y: place,
    width: fc.nat(2),
    symbol: fc.constantFrom('.', '#', '~'),
    settle: fc.boolean(),
  });
  const kinds = fc.constantFrom('moves=4', 'moves=8', 'moves=8&corners=cut', 'grid=hex-odd-r', 'grid=hex-even-q');
  const sources = Array.from({ length: side * side }, (_, cell) => at(cell % side, Math.floor(cell / side)));
  const answersOf = async (id) => {
    const { walkableCells, regions } = (await call('GET', id)).body;
    const { costs } = (await call('POST', `${id}/matrix`, { sources })).body;
    return {
      walkableCells,
      regions,
      costs: costs
        .flat()
        .map((cost) => cost?.toPrecision(9))
        .join(),
    };
  };
  const property = fc.asyncProperty(kinds, fc.array(edit, { minLength: 1, maxLength: 5 }), async (kind, edits) => {
    const options = `${kind}&terrain=mud:~:3&force=true`;
    const rows = Array.from({ length: side }, () => Array(side).fill('.'));
    await call('PUT', `edited?${options}&wait=index`, field(side));
    for (const { x, y, width, symbol, settle } of edits) {
      const terrain = { '.': 'open', '#': 'wall', '~': 'mud' }[symbol];
      await call('PATCH', 'edited', { edits: [{ shape: rect(x, y, x + width, y), terrain }] });
      if (settle) await call('GET', 'edited?wait=index');
      rows[y].fill(symbol, x, x + width + 1);
      await call('PUT', `fresh?${options}`, rows.map((row) => row.join('')).join('\n'));
      t.strictSame(await answersOf('edited'), await answersOf('fresh'));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 20 });
});

t.test('an index that comes back into use is stored again, so that a restart builds nothing', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const [writer, other] = (await Promise.all([startApp(t, env), startApp(t, env)])).map(callsTo);
  const { index } = (await writer('PUT', 'lifts?wait=index', field(20))).body;
  await writer('PUT', 'lifts/links/lift', { from: at(0, 0), to: at(19, 19), cost: 1 });
  await writer('GET', 'lifts?wait=index');
  await writer('PATCH', 'lifts/links/lift', { active: false });
  await eventually('nothing is pending', async () => (await metric(writer, 'pathbake_pending_indexes')) === 0);
  t.match(await other('GET', 'lifts'), { body: { index } });
});
