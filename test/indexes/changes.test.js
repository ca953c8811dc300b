// Long runs of mixed changes, with an index that is never or seldom rebuilt.

import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { flattened } from '#src/grid/live-map.js';
import { allIndexesOf, holdIndexes } from '#src/indexes/cached-indexes.js';
import { findRegions } from '#src/movement/regions.js';
import { Traveller } from '#src/questions/traveller.js';
import { astar } from '#src/search/astar.js';
import { Tally } from '#src/search/tally.js';
import { Asker } from '../support/asking.js';
import { randomChange } from '../support/changing-world.js';
import { drawnMap, surfaceOf } from '../support/drawn-map.js';
import { agree, Judge, patchyWorld, property, usableCells } from '../support/judge.js';

const STOPPED = Symbol('stopped');
const travellerOf = ({ map, cache }, request, meter = UNMETERED) =>
  new Traveller(map, request, { meter, limits: STANDARD_LIMITS, cache });

/** Runs work under a meter that stops it part of the way, as the event loop's does. */
function abandon(random, work) {
  let left = random.int(random.pick([10, 100, 1000]));
  const spend = (units) => {
    left -= units;
    if (left < 0) throw STOPPED;
  };
  try {
    work({ spend, reserve() {} });
  } catch (error) {
    if (error !== STOPPED) throw error;
  }
}

function* faultsOfPlanner(random, asker, request) {
  const traveller = travellerOf(asker, request);
  const judge = new Judge(random.world, traveller.surface.lattice, request);
  const wrongCell = judge.oracle.cells.find(
    ({ x, y, cost }) => traveller.surface.costAt(traveller.surface.lattice.cellAt(x, y)) !== cost,
  );
  if (wrongCell) return yield `cell ${wrongCell.x},${wrongCell.y} has the wrong cost`;
  const targets = [...new Set(usableCells(random, traveller.surface, 8))];
  const sources = targets.slice(0, 2);
  const expected = sources.flatMap((from) => judge.costs(from, targets));
  const planner = traveller.planner(new Tally(), true);
  const [matrix, column] = [targets, targets.slice(-1)].map((some) => planner.costs(sources, some));
  if (!column.every((cost, row) => agree(cost, expected[(row + 1) * targets.length - 1])))
    yield 'a tall matrix disagrees';
  for (const [entry, cost] of expected.entries()) {
    const [from, to] = [sources[Math.floor(entry / targets.length)], targets[entry % targets.length]];
    yield judge.faultIn(planner.route(from, to), from, to, cost);
    if (!agree(matrix[entry], cost)) yield `the matrix says ${matrix[entry]}, not ${cost}`;
  }
  const ranked = expected
    .slice(0, targets.length)
    .filter(Number.isFinite)
    .sort((one, other) => one - other);
  const nearest = sources.length > 0 ? [...planner.nearest(sources[0], targets)] : [];
  if (nearest.length !== ranked.length || !nearest.every(({ cost }, at) => agree(cost, ranked[at])))
    yield 'nearest disagrees';
  if (planner.algorithm !== 'index') yield 'it fell back on A*';
}

property(
  'every answer is that of the oracle, whatever was changed and whichever repair was cut short',
  40,
  function* (random) {
    const world = patchyWorld(random, 20);
    const { rows, ...fields } = world;
    const asker = new Asker(drawnMap(rows, fields));
    const body = world.kind === 'square' ? { units: 'cells', radius: random.pick([0.7, 1.2, 2]) } : {};
    const traitsOf = (request) => ({ ...travellerOf(asker, request).ground.traits, doorsOpen: true });
    const reindex = () => asker.index([{}, body].map(traitsOf), { withLabels: !random.oneIn(4) });
    reindex();
    for (let step = 0; step < 12; step++) {
      const change = randomChange(random);
      asker.change(change);
      if (change.terrains || random.oneIn(10)) reindex();
      const request = {
        ...(random.oneIn(3) && body),
        units: 'cells',
        ...random.maybe(5, { avoid: () => [random.shape('cells')] }),
      };
      const [from, to] = usableCells(random, travellerOf(asker, request).surface, 2);
      if (from !== undefined)
        abandon(random, (meter) => travellerOf(asker, request, meter).planner(new Tally(), true).route(from, to));
      if (!random.oneIn(4)) yield* faultsOfPlanner(random, asker, request);
    }
  },
);

property(
  'on maps wider than the longest stored run, routes and the survey are those of a map baked anew',
  4,
  function* (random) {
    const side = random.pick([60, 300]);
    const world = patchyWorld(random, side);
    const { rows, ...fields } = Object.assign(world, { zones: [], links: [], units: 'cells' });
    const asker = new Asker(drawnMap(rows, fields)).index([{}], { withLabels: false });
    for (let step = 0; step < 40; step++) {
      const from = random.point('cells');
      const to = {
        x: from.x + random.int(random.pick([3, side / 2])),
        y: from.y + random.int(random.pick([3, 3, side / 4])),
      };
      const { base } = asker.map;
      asker.change({ edits: [{ shape: { type: 'rect', from, to }, terrain: random.pick(['wall', 'open']) }] });
      if (asker.map.base !== base) asker.index([{}], { withLabels: false });

      const fresh = surfaceOf(flattened(asker.map));
      const { count, largest } = findRegions(fresh, UNMETERED);
      const { regions, largestRegion, walkableCells } = asker.map.survey;
      const walkable = fresh.codes.reduce((sum, _, cell) => sum + fresh.isUsable(cell), 0);
      yield regions === count && largestRegion === largest && walkableCells === walkable
        ? undefined
        : 'the survey is wrong';
      const planner = travellerOf(asker, {}).planner(new Tally(), true);
      const [start, ...goals] = usableCells(random, fresh, 6);
      for (const goal of goals) {
        const cost = astar(fresh, start, goal, UNMETERED)?.cost ?? Infinity;
        yield agree(planner.route(start, goal).cost ?? Infinity, cost) ? undefined : `A* disagrees at step ${step}`;
      }
    }
  },
);

property(
  'landmarks that many questions have placed mislead none, over mixed ground and links',
  200,
  function* (random) {
    const { rows, ...fields } = patchyWorld(random, 24);
    const asker = new Asker(drawnMap(rows, fields));
    const request = { units: 'cells' };
    for (let step = 0; step < 4; step++) {
      const change = randomChange(random);
      asker.change(change);
      if (step === 0 || change.terrains) asker.index([{}], { withLabels: false });
      const traveller = travellerOf(asker, request);
      const judge = new Judge(random.world, traveller.surface.lattice, request);
      const planner = traveller.planner(new Tally(), true);
      const cells = [...new Set(usableCells(random, traveller.surface, 30))];
      for (const from of cells.slice(0, 5)) {
        for (const [at, cost] of judge.costs(from, cells).entries())
          yield judge.faultIn(planner.route(from, cells[at]), from, cells[at], cost);
      }
    }
  },
  [94, 140],
);

t.test('a short route does not wait for a long repair, and later questions finish it', async (t) => {
  const asker = new Asker(drawnMap(Array(700).fill('.'.repeat(700)))).index([{}], { withLabels: false });
  const pillarAt = (x) => ({ shape: { type: 'rect', from: { x, y: 300 }, to: { x, y: 302 } }, terrain: 'wall' });
  asker.change({ edits: Array.from({ length: 21 }, (_, n) => pillarAt(30 * n + 50)) });
  const ask = () => asker.ask('route', { from: { x: 49, y: 301 }, to: { x: 51, y: 301 } });
  const answers = Array.from({ length: 40 }, ask);
  t.same([...new Set(answers.map(({ algorithm }) => algorithm))], ['astar', 'index']);
  t.same([...new Set(answers.map(({ cost }) => cost))], [6]);
});

t.test('copies that are asked in turn leave the graph alone, and one that is asked on its own gets it', async (t) => {
  const field = drawnMap(Array(200).fill('.'.repeat(200)));
  const wallAt = (x) => ({
    edits: [{ shape: { type: 'rect', from: { x, y: 0 }, to: { x, y: 150 } }, terrain: 'wall' }],
  });
  const first = new Asker(field, 'first');
  const second = new Asker(field, 'second', first.cache);
  first.index([{}], { withLabels: false });
  holdIndexes(first.cache, 'second', allIndexesOf(first.cache, 'first'));
  const methodOf = (asker) => asker.ask('route', { from: { x: 0, y: 0 }, to: { x: 199, y: 0 } }).algorithm;
  const methods = (askers) => [...new Set(askers.map(methodOf))];
  t.same(methods(Array(20).fill(first.change(wallAt(50)))).at(-1), 'index');
  second.change(wallAt(150));
  const third = new Asker(field, 'third', first.cache).change(wallAt(100));
  holdIndexes(first.cache, 'third', allIndexesOf(first.cache, 'first'));
  t.same(methods(Array.from({ length: 200 }, (_, turn) => (turn % 2 ? second : third))), ['astar']);
  t.same(methods([first]), ['index'], 'the first still has it');
  t.same(methods(Array(100).fill(second)), ['astar', 'index']);
});

t.test('`nearest` searches the cells when its targets are dense', async (t) => {
  const asker = new Asker(drawnMap(Array(50).fill('.'.repeat(50)))).index([{}]);
  const targets = Array.from({ length: 1200 }, (_, n) => ({ x: n % 50, y: 26 + Math.floor(n / 50) }));
  const ask = (count) => asker.ask('nearest', { from: { x: 7, y: 0 }, targets: targets.slice(0, count) });
  t.match(ask(1000), { algorithm: 'index', routes: [{ target: 7, cost: 26 }] });
  t.match(ask(1200), { algorithm: 'astar', routes: [{ target: 7, cost: 26 }] });
});
