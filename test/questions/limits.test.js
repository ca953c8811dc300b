import t from 'tap';
import { Asker } from '../support/asking.js';
import { drawnMap } from '../support/drawn-map.js';

const P = (x, y) => ({ x, y });
const openMap = (side, fields) => drawnMap(Array(side).fill('.'.repeat(side)), fields);
const ends = { from: P(0, 0), to: P(9, 0) };
const three = [P(0, 0), P(1, 0), P(2, 0)];
const STOPPED = new Error('stopped');

/** Counts work, and stops it past `most` units. */
function counter(most = Infinity) {
  const meter = {
    spent: 0,
    reserved: 0,
    spend(units) {
      meter.spent += units;
      if (meter.spent > most) throw STOPPED;
    },
    reserve(bytes) {
      meter.reserved = Math.max(meter.reserved, bytes);
    },
  };
  return meter;
}

function workOf(asker, kind, request) {
  const meter = counter();
  asker.ask(kind, request, { meter });
  return meter.spent;
}

t.test("a request's size is refused before any work, one past the limit", async (t) => {
  const asker = new Asker(openMap(10));
  const cases = [
    ['route', { ...ends, via: three }, 'via', 3],
    ['route', { ...ends, avoid: three.map((center) => ({ type: 'circle', center, radius: 1 })) }, 'shapes', 3],
    ['reach', { from: P(5, 5), maxCost: 1, avoid: [{ type: 'cells', points: three }] }, 'shapePoints', 3],
    ['routes', { pairs: [ends, ends] }, 'pairs', 2],
    ['routes', { pairs: [ends], via: three }, 'via', 3],
    ['matrix', { sources: three }, 'matrixEntries', 9],
    ['nearest', { from: P(0, 0), targets: three }, 'matrixEntries', 3],
    ['flow', { targets: three }, 'pixels', 100],
  ];
  for (const [kind, request, limit, size] of cases) {
    t.ok(asker.ask(kind, request, { [limit]: size }));
    const refusal = { code: 'LIMIT_EXCEEDED', message: new RegExp(`the limit is ${size - 1} .*PATHBAKE_`) };
    t.throws(() => asker.ask(kind, request, { [limit]: size - 1, meter: counter(0) }), refusal, `${kind}: ${limit}`);
  }
});

t.test('listed cells are counted over a whole answer', async (t) => {
  const asker = new Asker(openMap(10));
  const cases = [
    ['routes', { pairs: [ends, ends], pathStyle: 'cells' }, 20],
    ['routes', { pairs: [ends, ends], pathStyle: 'none', trace: true }, 20],
    ['nearest', { from: P(9, 0), targets: three, count: 3 }, 6],
    ['reach', { from: P(0, 0), maxCost: 99 }, 100],
    ['reach', { from: P(0, 0), maxCost: 99, as: 'outline' }, 4],
    ['locate', { points: three }, 3],
  ];
  for (const [kind, request, listedCells] of cases) {
    t.ok(asker.ask(kind, request, { listedCells }));
    t.throws(() => asker.ask(kind, request, { listedCells: listedCells - 1 }), { code: 'LIMIT_EXCEEDED' }, kind);
  }
});

t.test('a field of view that is too large to list is not worked out whole', async (t) => {
  const meter = counter();
  const request = { from: P(100, 100), range: 1000 };
  const asker = new Asker(openMap(200));
  const whole = workOf(asker, 'visible', request);
  t.throws(() => asker.ask('visible', request, { listedCells: 50, meter }), { code: 'LIMIT_EXCEEDED' });
  t.ok(meter.spent < whole / 100, `${meter.spent} of ${whole}`);
});

t.test('work that is stopped at any point leaves the next answer right', async (t) => {
  const zones = [
    { name: 'z', shape: { type: 'circle', center: P(20, 20), radius: 9 }, blocked: true, active: true, units: 'cells' },
  ];
  const map = openMap(40, { moves: 8, zones });
  const request = {
    from: P(3, 3),
    to: P(36, 36),
    via: [P(3, 30), P(30, 3)],
    viaOrder: 'best',
    radius: 2,
    pathStyle: 'smooth',
  };
  const expected = new Asker(map).ask('route', request);
  const needed = workOf(new Asker(map), 'route', request);
  for (let most = 0; most < needed; most = 1.5 * most + 1) {
    const asker = new Asker(map);
    t.throws(() => asker.ask('route', request, { meter: counter(most) }), STOPPED);
    t.same(asker.ask('route', request), expected);
  }
});

t.test('a small question costs no more on a large map, also just after a door has closed', async (t) => {
  const door = {
    name: 'door',
    shape: { type: 'rect', from: P(5, 0), to: P(5, 3) },
    blocked: true,
    active: true,
    units: 'cells',
  };
  const requests = [
    ['route', ends],
    ['route', { ...ends, to: P(5, 1), partial: true, turnCost: 1 }],
    ['route', { ...ends, to: P(-3, 4), snap: 1e9, pathStyle: 'smooth' }],
    ['nearest', { from: P(9, 0), targets: three }],
    ['reach', { from: P(0, 0), maxCost: 5 }],
  ];
  const [small, large] = [64, 1024].map((side) => {
    const asker = new Asker(openMap(side));
    asker.ask('route', ends);
    const { name, ...zone } = door;
    asker.change({ zones: { [name]: zone } });
    return requests.map(([kind, request]) => workOf(asker, kind, request));
  });
  for (const [index, work] of large.entries()) t.ok(work < 1.5 * small[index], `${work} against ${small[index]}`);
});

t.test('a matrix takes one search for each point of its shorter side, or none with an index', async (t) => {
  const asker = new Asker(openMap(60));
  const many = Array.from({ length: 50 }, (_, i) => P(i, (7 * i) % 60));
  const flood = workOf(asker, 'reach', { from: P(0, 0), maxCost: 999, as: 'outline' });
  t.ok(workOf(asker, 'matrix', { sources: three, targets: many }) < 3 * flood);
  t.ok(workOf(asker, 'matrix', { sources: many, targets: three }) < 3 * flood);
  t.ok(workOf(asker.index([{ doorsOpen: true }]), 'matrix', { sources: many, targets: three }) < flood);
});

t.test('a large search reports its memory, and gives it back', async (t) => {
  const asker = new Asker(openMap(1600));
  for (const round of ['first', 'second']) {
    const meter = counter();
    asker.ask('flow', { targets: three }, { meter });
    t.ok(meter.reserved > 16 * 1600 ** 2 && meter.reserved < 32 * 1600 ** 2, round);
  }
});
