import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { unpackIndex } from '#src/indexes/index-format.js';
import { LabelPlanner } from '#src/planners/label-planners.js';
import { astar } from '#src/search/astar.js';
import { Asker } from '../support/asking.js';
import { draw, drawnMap, labelsOf, surfaceOf } from '../support/drawn-map.js';
import { RandomWorld } from '../support/random-world.js';

const ROOMY = { maxBytes: 2 ** 30 };
const PARTLY_LABELLED = { ...ROOMY, largestCore: 100 };
const metered = ({ hierarchy }, meter) => new LabelPlanner(hierarchy, hierarchy.surface, meter);

function indexed(picture, fields) {
  const surface = surfaceOf(drawnMap(picture, fields));
  const { lattice } = surface;
  const { at } = draw(picture);
  const cell = (letter) => lattice.cellAt(at(letter).x, at(letter).y);
  return { surface, cell, index: labelsOf(surface) };
}

/** One cell in ten is a wall, but not the first or the last. */
function noise(side, fields) {
  const random = new RandomWorld(side);
  const symbolAt = (x, y) => (x % (side - 1) > 0 && y % (side - 1) > 0 && random.oneIn(10) ? '#' : '.');
  const rows = Array.from({ length: side }, (_, y) => Array.from({ length: side }, (_, x) => symbolAt(x, y)).join(''));
  const surface = surfaceOf(drawnMap(rows, { moves: 8, ...fields }));
  return { surface, ends: [surface.lattice.cellAt(0, 0), surface.lattice.cellAt(side - 1, side - 1)] };
}

function counting(limit = Infinity) {
  const meter = {
    spent: 0,
    spend(units) {
      meter.spent += units;
      if (meter.spent > limit) throw new Error('stopped');
    },
    reserve() {},
  };
  return meter;
}

function door(from, to) {
  return { name: 'door', shape: { type: 'rect', from, to }, blocked: true, active: true, units: 'cells' };
}

t.test('a route lists its ends and its turns', async (t) => {
  const { index, cell } = indexed(`
    A#B
    .#.
    C.D
    ###
    E..`);
  t.same(index.route(cell('A'), cell('B')), { cost: 6, waypoints: [...'ACDB'].map(cell), hops: [] });
  t.same(index.route(cell('C'), cell('C')), { cost: 0, waypoints: [cell('C')], hops: [] });
  t.equal(index.route(cell('A'), cell('E')), 'unreachable');
  t.same([...index.costs([...'AE'].map(cell), [...'BE'].map(cell))], [6, Infinity, Infinity, 0]);
});

t.test('a node is seen from any distance, however its run is rounded', async (t) => {
  const length = 2500;
  const { surface, index, cell } = indexed([
    `${'.'.repeat(length)}.`,
    `${'.'.repeat(length)}.`,
    `${'#'.repeat(length)}A`,
  ]);
  const costs = Array.from({ length }, (_, x) => index.cost(surface.lattice.cellAt(x, 0), cell('A')));
  t.same(
    costs,
    Array.from({ length }, (_, x) => length - x + 2),
  );
});

t.test('a free link is taken, and only the way that it goes', async (t) => {
  const lift = { name: 'lift', from: { x: 1, y: 0 }, to: { x: 3, y: 0 }, cost: 0, oneWay: true };
  const { index, cell } = indexed('AB#CD', { links: [{ ...lift, active: true, units: 'cells' }] });
  t.has(index.route(cell('A'), cell('D')), {
    cost: 2,
    waypoints: [...'ABCD'].map(cell),
    hops: [{ at: 1, hop: { name: 'lift' } }],
  });
  t.equal(index.cost(cell('D'), cell('A')), Infinity);
});

t.test('a route past a free link does not go over it and back', async (t) => {
  const portal = { name: 'portal', from: { x: 7, y: 1 }, to: { x: 2, y: 1 }, cost: 0, oneWay: false };
  const { index, cell } = indexed(['.#.#.#A#B', '.....#C.D'], { links: [{ ...portal, active: true, units: 'cells' }] });
  t.same(index.route(cell('A'), cell('B')), { cost: 4, waypoints: [...'ACDB'].map(cell), hops: [] });
});

t.test('a detour does not take a link into a closed cell, however far from its other changes', async (t) => {
  const ends = (name, from, to) => ({ name, from: { x: from, y: 0 }, to: { x: to, y: 0 }, cost: 15, oneWay: true });
  const links = [ends('in', 1, 16), ends('out', 16, 31)].map((link) => ({ ...link, active: true, units: 'cells' }));
  const picture = [`A.${'#'.repeat(14)}.${'#'.repeat(14)}.B`, ...Array(4).fill(`.${'#'.repeat(31)}.`), '.'.repeat(33)];
  const asker = new Asker(drawnMap(picture, { links })).index([{}]);
  const request = { from: { x: 0, y: 0 }, to: { x: 32, y: 0 } };
  t.equal(asker.ask('route', request).cost, 32);
  const avoid = [{ type: 'cells', points: [{ x: 16, y: 0 }] }];
  t.has(asker.ask('route', { ...request, avoid }), { cost: 42, algorithm: 'index' });
});

t.test(
  'a tighter budget gives a smaller index with the same answers, then one with no labels, and then none',
  async (t) => {
    const { surface, ends } = noise(60);
    const within = (maxBytes, meter = UNMETERED) => buildIndex(surface, { maxBytes }, meter);
    const roomy = within(Infinity).buffer.byteLength;
    const tight = within(roomy / 2);
    t.ok(tight.buffer.byteLength <= roomy / 2, `${tight.buffer.byteLength} bytes, from ${roomy}`);
    const cost = labelsOf(surface, { maxBytes: roomy / 2 }).cost(...ends);
    t.equal(cost.toFixed(9), astar(surface, ...ends, UNMETERED).cost.toFixed(9));
    const graphAlone = buildIndex(surface, { ...ROOMY, withLabels: false }, UNMETERED).buffer.byteLength;
    t.match(within(graphAlone + 1000), { buffer: { byteLength: graphAlone }, reason: /PATHBAKE_MAX_INDEX_MB/ });

    const meter = counting();
    t.match(within(1000, meter), { buffer: undefined, reason: /1000 bytes of PATHBAKE_MAX_INDEX_MB/ });
    t.equal(meter.spent, 0, 'a budget below the size of the runs is refused before any work');
  },
);

t.test('a surface gives the same bytes every time', async (t) => {
  const { surface } = noise(40);
  const [one, other] = [0, 1].map(() => Buffer.from(buildIndex(surface, PARTLY_LABELLED, UNMETERED).buffer));
  t.ok(one.equals(other));
});

t.test('a build stops when its meter throws, at any stage', async (t) => {
  const { surface } = noise(40);
  const whole = counting();
  buildIndex(surface, PARTLY_LABELLED, whole);
  for (const share of [0, 0.01, 0.3, 0.95]) {
    t.throws(() => buildIndex(surface, PARTLY_LABELLED, counting(share * whole.spent)), {
      message: 'stopped',
    });
  }
});

t.test('a query that its meter stops leaves the next one right', async (t) => {
  const { surface, ends } = noise(40);
  const index = labelsOf(surface, { largestCore: 100 });
  const queries = [(meter) => metered(index, meter).route(...ends), (meter) => metered(index, meter).costs(ends, ends)];
  for (const query of queries) {
    const expected = query(UNMETERED);
    const whole = counting();
    query(whole);
    for (const share of [0, 0.4, 0.8]) {
      t.throws(() => query(counting(share * whole.spent)), { message: 'stopped' });
      t.same(query(UNMETERED), expected);
    }
  }
});

t.test('a matrix takes memory by its shorter side, and says so first', async (t) => {
  const { surface, ends } = noise(40);
  const index = labelsOf(surface);
  const reservedFor = (sources, targets) => {
    let most = 0;
    const reserve = (bytes) => {
      most = Math.max(most, bytes);
    };
    metered(index, { spend() {}, reserve }).costs(Array(sources).fill(ends[0]), Array(targets).fill(ends[0]));
    return most;
  };
  index.cost(...ends);
  t.ok(reservedFor(1, 1) > 0);
  t.same([reservedFor(1, 50), reservedFor(50, 1), reservedFor(50, 50) / 50], Array(3).fill(reservedFor(1, 1)));
});

t.test('a winding route reports to its meter as its shortcuts are unpacked', async (t) => {
  const length = 6000;
  const wall = (offset) => Array.from({ length }, (_, x) => (x % 4 === offset ? '#' : '.')).join('');
  const surface = surfaceOf(drawnMap([wall(1), wall(3)]));
  const index = labelsOf(surface, { largestCore: 10 });
  const reports = [];
  const meter = { spend: (units) => reports.push(units), reserve() {} };
  const { waypoints } = metered(index, meter).route(
    surface.lattice.cellAt(0, 0),
    surface.lattice.cellAt(length - 1, 0),
  );
  t.ok(waypoints.length >= length, `${waypoints.length} waypoints`);
  t.ok(Math.max(...reports) < 1000, `the largest report is ${Math.max(...reports)}`);
  t.ok(reports.reduce((sum, units) => sum + units) >= waypoints.length / 5);
});

t.test('a change too large to repair is left to a search of the grid', async (t) => {
  const asker = new Asker(drawnMap(Array(200).fill('.'.repeat(200)))).index([{}]);
  const { shape } = door({ x: 0, y: 0 }, { x: 199, y: 199 });
  asker.change({ zones: { road: { shape, cost: 0.5 } } });
  t.has(asker.ask('route', { from: { x: 9, y: 9 }, to: { x: 0, y: 0 } }), { algorithm: 'astar', cost: 9 });
  t.match([...asker.misses.values()], [{ hadGraph: false }]);
});

t.test('a buffer that is cut short, or of another format, does not open', async (t) => {
  const { surface } = noise(10);
  const { buffer } = buildIndex(surface, ROOMY, UNMETERED);
  for (const length of [0, 6, 16, buffer.byteLength - 8]) {
    t.throws(() => unpackIndex(buffer.slice(0, length)), /not a whole index/);
  }
  new Uint32Array(buffer)[1]++;
  t.throws(() => unpackIndex(buffer), /not a whole index/);
});
