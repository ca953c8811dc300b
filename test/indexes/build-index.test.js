import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { openIndex } from '#src/indexes/open-index.js';
import { astar } from '#src/search/astar.js';
import { draw, drawnMap, surfaceOf } from '../support/drawn-map.js';
import { RandomWorld } from '../support/random-world.js';

const ROOMY = 2 ** 30;

function indexed(picture, fields) {
  const surface = surfaceOf(drawnMap(picture, fields));
  const { lattice } = surface;
  const { at } = draw(picture);
  const cell = (letter) => lattice.cellAt(at(letter).x, at(letter).y);
  return { surface, cell, index: openIndex(buildIndex(surface, ROOMY, UNMETERED), surface) };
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
  t.same(index.route(cell('A'), cell('B'), UNMETERED), { cost: 6, waypoints: [...'ACDB'].map(cell), hops: [] });
  t.same(index.route(cell('C'), cell('C'), UNMETERED), { cost: 0, waypoints: [cell('C')], hops: [] });
  t.equal(index.route(cell('A'), cell('E'), UNMETERED), undefined);
  t.same([...index.costs([...'AE'].map(cell), [...'BE'].map(cell), UNMETERED)], [6, Infinity, Infinity, 0]);
});

t.test('a node is seen from any distance, however its run is rounded', async (t) => {
  const length = 2500;
  const { surface, index, cell } = indexed([
    `${'.'.repeat(length)}.`,
    `${'.'.repeat(length)}.`,
    `${'#'.repeat(length)}A`,
  ]);
  const costs = Array.from({ length }, (_, x) => index.cost(surface.lattice.cellAt(x, 0), cell('A'), UNMETERED));
  t.same(
    costs,
    Array.from({ length }, (_, x) => length - x + 2),
  );
});

t.test('a free link is taken, and only the way that it goes', async (t) => {
  const lift = { name: 'lift', from: { x: 1, y: 0 }, to: { x: 3, y: 0 }, cost: 0, oneWay: true };
  const { index, cell } = indexed('AB#CD', { links: [{ ...lift, active: true, units: 'cells' }] });
  t.has(index.route(cell('A'), cell('D'), UNMETERED), {
    cost: 2,
    waypoints: [...'ABCD'].map(cell),
    hops: [{ at: 1, hop: { name: 'lift' } }],
  });
  t.equal(index.cost(cell('D'), cell('A'), UNMETERED), Infinity);
});

t.test('a route past a free link does not go over it and back', async (t) => {
  const portal = { name: 'portal', from: { x: 7, y: 1 }, to: { x: 2, y: 1 }, cost: 0, oneWay: false };
  const { index, cell } = indexed(['.#.#.#A#B', '.....#C.D'], { links: [{ ...portal, active: true, units: 'cells' }] });
  t.same(index.route(cell('A'), cell('B'), UNMETERED), { cost: 4, waypoints: [...'ACDB'].map(cell), hops: [] });
});

t.test('a detour does not take a link into a closed cell, however far from its other changes', async (t) => {
  const ends = (name, from, to) => ({ name, from: { x: from, y: 0 }, to: { x: to, y: 0 }, cost: 15, oneWay: true });
  const links = [ends('in', 1, 16), ends('out', 16, 31)].map((link) => ({ ...link, active: true, units: 'cells' }));
  const picture = [`A.${'#'.repeat(14)}.${'#'.repeat(14)}.B`, ...Array(4).fill(`.${'#'.repeat(31)}.`), '.'.repeat(33)];
  const { index, cell } = indexed(picture, { links });
  const narrowed = surfaceOf(drawnMap(picture, { links, zones: [door({ x: 16, y: 0 }, { x: 16, y: 0 })] }));
  t.equal(index.cost(cell('A'), cell('B'), UNMETERED), 32);
  t.has(index.detour(narrowed, cell('A'), cell('B'), UNMETERED), { cost: 42, hops: [] });
});

t.test('a tighter budget gives a smaller index with the same answers, and then none', async (t) => {
  const { surface, ends } = noise(60);
  const roomy = buildIndex(surface, ROOMY, UNMETERED).byteLength;
  const tight = buildIndex(surface, roomy / 2, UNMETERED);
  t.ok(tight.byteLength <= roomy / 2, `${tight.byteLength} bytes, from ${roomy}`);
  const cost = openIndex(tight, surface).cost(...ends, UNMETERED);
  t.equal(cost.toFixed(9), astar(surface, ...ends, UNMETERED).cost.toFixed(9));
  t.equal(buildIndex(surface, roomy / 20, UNMETERED), undefined);

  const meter = counting();
  t.equal(buildIndex(surface, 1000, meter), undefined);
  t.equal(meter.spent, 0, 'a budget below the size of the runs is refused before any work');
});

t.test('a surface gives the same bytes every time', async (t) => {
  const { surface } = noise(40);
  const [one, other] = [0, 1].map(() => Buffer.from(buildIndex(surface, ROOMY, UNMETERED, { largestCore: 100 })));
  t.ok(one.equals(other));
});

t.test('a build stops when its meter throws, at any stage', async (t) => {
  const { surface } = noise(40);
  const whole = counting();
  buildIndex(surface, ROOMY, whole, { largestCore: 100 });
  for (const share of [0, 0.01, 0.3, 0.95]) {
    t.throws(() => buildIndex(surface, ROOMY, counting(share * whole.spent), { largestCore: 100 }), {
      message: 'stopped',
    });
  }
});

t.test('a query that its meter stops leaves the next one right', async (t) => {
  const { surface, ends } = noise(40);
  const narrowed = noise(40, { zones: [door({ x: 3, y: 20 }, { x: 39, y: 20 })] }).surface;
  const index = openIndex(buildIndex(surface, ROOMY, UNMETERED, { largestCore: 100 }), surface);
  const queries = [
    (meter) => index.route(...ends, meter),
    (meter) => index.costs(ends, ends, meter),
    (meter) => index.detour(narrowed, ...ends, meter),
  ];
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
  const index = openIndex(buildIndex(surface, ROOMY, UNMETERED), surface);
  const reservedFor = (sources, targets) => {
    let most = 0;
    const reserve = (bytes) => {
      most = Math.max(most, bytes);
    };
    index.costs(Array(sources).fill(ends[0]), Array(targets).fill(ends[0]), { spend() {}, reserve });
    return most;
  };
  index.cost(...ends, UNMETERED);
  t.ok(reservedFor(1, 1) > 0);
  t.same([reservedFor(1, 50), reservedFor(50, 1), reservedFor(50, 50) / 50], Array(3).fill(reservedFor(1, 1)));
});

t.test('a winding route reports to its meter as its shortcuts are unpacked', async (t) => {
  const length = 6000;
  const wall = (offset) => Array.from({ length }, (_, x) => (x % 4 === offset ? '#' : '.')).join('');
  const surface = surfaceOf(drawnMap([wall(1), wall(3)]));
  const index = openIndex(buildIndex(surface, ROOMY, UNMETERED, { largestCore: 10 }), surface);
  const reports = [];
  const meter = { spend: (units) => reports.push(units), reserve() {} };
  const { waypoints } = index.route(surface.lattice.cellAt(0, 0), surface.lattice.cellAt(length - 1, 0), meter);
  t.ok(waypoints.length >= length, `${waypoints.length} waypoints`);
  t.ok(Math.max(...reports) < 1000, `the largest report is ${Math.max(...reports)}`);
  t.ok(reports.reduce((sum, units) => sum + units) >= waypoints.length / 5);
});

t.test('a goal that a door seals off is searched for only once', async (t) => {
  const { surface, ends } = noise(80);
  const index = openIndex(buildIndex(surface, ROOMY, UNMETERED), surface);
  const sealed = noise(80, { zones: [door({ x: 0, y: 77 }, { x: 79, y: 77 })] }).surface;
  const second = counting();
  t.equal(index.detour(sealed, ...ends, UNMETERED), undefined);
  t.equal(index.detour(sealed, ...ends, second), undefined);
  t.equal(second.spent, 0, 'the next question knows at once');
});

t.test('a change too large to patch is left to a search of the grid', async (t) => {
  const rows = Array(200).fill('.'.repeat(200));
  const { blocked, ...area } = door({ x: 0, y: 0 }, { x: 199, y: 199 });
  const oneWay = surfaceOf(drawnMap(rows, { zones: [{ ...area, direction: { x: 1, y: 0 } }] }));
  const { lattice } = oneWay;
  t.equal(indexed(rows).index.detour(oneWay, lattice.cellAt(9, 9), lattice.cellAt(0, 0), UNMETERED), 'unaided');
});

t.test('a buffer that is cut short, or of another format, does not open', async (t) => {
  const { surface } = noise(10);
  const buffer = buildIndex(surface, ROOMY, UNMETERED);
  for (const length of [0, 6, 16, buffer.byteLength - 8]) {
    t.throws(() => openIndex(buffer.slice(0, length), surface), /not a whole index/);
  }
  new Uint32Array(buffer)[1]++;
  t.throws(() => openIndex(buffer, surface), /not a whole index/);
});
