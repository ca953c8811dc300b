import t from 'tap';
import { answerJson } from '#src/questions/answer-json.js';
import { Asker } from '../support/asking.js';
import { at, rect } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const ANY = { moves: 'any' };
const askerOf = (picture, fields) => new Asker(drawnMap(picture.split('/'), fields));
const link = (from, to, cost) => ({ name: 'lift', from, to, cost, oneWay: true, active: true, units: 'cells' });

t.test('a line grazes a row of corners, and lists only its bends', async (t) => {
  const asker = askerOf('......./.#.#.#./.......');
  const request = { from: at(0, 1), to: at(6, 1), avoid: [rect(0, 2, 6, 2)], ...ANY };
  t.same(asker.ask('route', request).path, [at(0, 1), at(0.5, 0.5), at(5.5, 0.5), at(6, 1)]);
});

t.test('a line far from the origin is as at the origin, and passes `check` with its spacing', async (t) => {
  const frame = { cellSize: 0.05, origin: at(500_000, 5_400_000), yaw: 0.3, yAxis: 'down' };
  const asker = askerOf('..#.../..#.../......', { frame });
  const [from, to] = asker.ask('locate', { points: [at(0, 0), at(5, 0)] }).points.map(({ world }) => world);
  for (const radius of [undefined, 0.02]) {
    const traveller = { ...ANY, units: 'world', radius };
    const { cost, path } = asker.ask('route', { from, to, spacing: 0.01, ...traveller });
    const inCells = asker.ask('route', { from: at(0, 0), to: at(5, 0), ...ANY, radius: radius && radius / 0.05 });
    t.ok(Math.abs(cost / 0.05 - inCells.cost) < 1e-6);
    t.match(asker.ask('check', { points: path, ...traveller }), { clear: true });
  }
});

t.test('a disc passes a slanting gap that is only just wide enough', async (t) => {
  const asker = askerOf('###..../###..../......./....###/....###/....###');
  const wide = new Asker(
    drawnMap([
      '####.......',
      '####.......',
      '####.......',
      '####.......',
      '...........',
      '...........',
      '.....######',
      '.....######',
      '.....######',
      '.....######',
    ]),
  );
  const statusFor = (radius) => wide.ask('route', { from: at(8, 2), to: at(2, 7), radius, ...ANY }).status;
  t.same([Math.sqrt(5) / 2 - 1e-6, Math.sqrt(5) / 2 + 1e-6].map(statusFor), ['found', 'unreachable']);
  t.match(asker.ask('route', { from: at(3, 0), to: at(5, 1), radius: 0.6, ...ANY }), {
    status: 'start_blocked',
    message: /radius/,
  });
});

t.test('a bend may not slip between two walls that touch, even on a line from before a door closed', async (t) => {
  const asker = askerOf('.../#../#..');
  const request = { from: at(0, 0), to: at(1, 2), ...ANY };
  const { path } = asker.ask('route', request);
  asker.index().change({ zones: { door: { shape: rect(1, 0), blocked: true } } });
  t.match(asker.ask('route', request), { status: 'unreachable' });
  t.match(asker.ask('check', { points: path, ...ANY }), { clear: false, segment: 1 });
});

t.test('the best order, the nearest target and a pair of a batch at any angle', async (t) => {
  const asker = askerOf('........./........./.........');
  const via = [at(6, 0), at(3, 0.5)];
  t.match(asker.ask('route', { from: at(0, 0), to: at(8, 0), via, viaOrder: 'best', ...ANY }), { order: [1, 0] });
  const nearest = asker.ask('nearest', { from: at(0, 0), targets: [at(9, 0), ...via], count: 5, ...ANY });
  t.match(nearest, { exact: true, routes: [{ target: 2 }, { target: 1, cost: 6 }], unusable: [{ index: 0 }] });
  const pairs = [
    { from: at(0, 0), to: at(2, 1.5), ...ANY },
    { from: at(0, 0), to: at(2, 1) },
  ];
  t.match(asker.ask('routes', { pairs, pathStyle: 'none' }).routes, [{ cost: 2.5, path: [] }, { cost: 3 }]);
});

t.test('spacing leaves links alone, and headings follow the path', async (t) => {
  const asker = askerOf('....#./####..', { links: [link(at(3, 0), at(5, 0), 1)] });
  const answer = asker.ask('route', { from: at(0, 0), to: at(5, 1), spacing: 1.5, headings: true });
  const expected = [
    [0, 0, 0],
    [1.5, 0, 0],
    [3, 0, 0],
    [5, 0, Math.PI / 2],
    [5, 1, Math.PI / 2],
  ];
  t.same(answer.path.map(Object.values), expected);
  t.same(answer.linksUsed, [{ name: 'lift', pathIndex: 2 }]);
  const lone = asker.ask('route', { from: at(0, 0), to: at(0, 0), headings: true });
  t.same(JSON.parse(answerJson('route', lone)).path, [{ x: 0, y: 0, yaw: 0 }]);
  t.throws(() => asker.ask('route', { from: at(0, 0), to: at(3, 0), spacing: 1e-12 }), { code: 'LIMIT_EXCEEDED' });
});

t.test('`inSight` ends where the goal can be seen', async (t) => {
  const asker = askerOf('.w./.w./...', { symbols: { w: { name: 'water', cost: null } } });
  const costOf = (more) => asker.ask('route', { from: at(0, 0), to: at(2, 0), within: 2, inSight: true, ...more }).cost;
  t.same([costOf(), costOf({ seeThrough: ['water'] }), costOf({ ...ANY, seeThrough: ['water'] })], [4, 0, 0]);
  t.ok(Math.abs(costOf(ANY) - 2 * Math.hypot(0.5, 1.5)) < 1e-9);
});

t.test('samples are drawn evenly, and a flow has its costs', async (t) => {
  const asker = askerOf('.......#.');
  const counts = Array(9).fill(0);
  for (let seed = 0; seed < 1000; seed++)
    for (const { x } of asker.ask('sample', { from: at(0, 0), minCost: 2, maxCost: 6, count: 2, seed }).points)
      counts[x]++;
  t.same(
    counts.map((count) => Math.round(count / 100)),
    [0, 0, 4, 4, 4, 4, 4, 0, 0],
  );
  const costs = Buffer.from(asker.ask('flow', { targets: [at(1, 0)], costs: true }).costs, 'base64');
  t.same(
    [0, 6, 7, 8].map((x) => costs.readFloatLE(4 * x)),
    [1, 5, Infinity, Infinity],
  );
});

t.test('a profile has its body in its own units', async (t) => {
  const frame = { cellSize: 0.5, origin: at(0, 0), yaw: 0, yAxis: 'down' };
  const profiles = [{ name: 'robot', units: 'world', keepAway: { distance: 1, cost: 3 }, corners: 'cut' }];
  const asker = askerOf('.../.../...', { frame, profiles });
  const request = { from: at(0, 0), to: at(1, 0), profile: 'robot' };
  t.match(asker.ask('route', request), { cost: 2.5 });
  t.match(asker.ask('route', { ...request, ...ANY }), { cost: 2.5, exact: false });
  t.throws(() => asker.ask('route', { ...request, size: 2 }), /`size` does not go with `keepAway`/);
});

t.test('what has no meaning is refused, by name', async (t) => {
  const [squares, hexes] = [askerOf('.../...'), askerOf('.../...', { kind: 'hex-odd-r' })];
  const ends = { from: at(0, 0), to: at(1, 0) };
  const keepAway = { distance: 1, cost: 2 };
  const cases = [
    ...[
      { turnCost: 0 },
      { corners: 'cut' },
      { trace: true },
      { maxExpanded: 9 },
      { algorithm: 'astar' },
      { pathStyle: 'cells' },
      { size: 2 },
    ].map((field) => [squares, 'route', { ...ends, ...ANY, ...field }, Object.keys(field)[0]]),
    [squares, 'reach', { from: at(0, 0), maxCost: 1, ...ANY }, 'reach'],
    [squares, 'flow', { targets: [], ...ANY }, 'flow'],
    [squares, 'sample', { from: at(0, 0), ...ANY }, 'sample'],
    [squares, 'sample', { from: at(0, 0), minCost: 2, maxCost: 1 }, 'minCost'],
    [squares, 'route', { ...ends, size: 2, radius: 1 }, 'radius'],
    [squares, 'route', { ...ends, size: 2, keepAway }, 'keepAway'],
    [squares, 'route', { ...ends, inSight: true }, 'within'],
    [squares, 'route', { ...ends, seeThrough: ['wall'] }, 'inSight'],
    [squares, 'visible', { from: at(0, 0) }, 'range'],
    [squares, 'visible', { pairs: [], range: 1 }, 'either'],
    [squares, 'visible', { pairs: [], seeThrough: ['wal'] }, 'Did you mean "wall"'],
    [squares, 'visible', { pairs: [{ from: at(0.5, 0), to: at(0, 0) }] }, 'pairs[0].from'],
    ...[ANY, { size: 2 }, { keepAway }].map((field) => [hexes, 'route', { ...ends, ...field }, Object.keys(field)[0]]),
  ];
  for (const [asker, kind, request, word] of cases)
    t.throws(() => asker.ask(kind, request), { code: 'INVALID_REQUEST', message: word }, word);
  t.match(squares.ask('visible', { from: at(9, 9), range: 3 }), { status: 'start_outside', count: 0 });
  t.same(squares.ask('visible', { pairs: [{ from: at(9, 9), to: at(0, 0) }] }).visible, [false]);
});

t.test('neither a stop nor a repeated point takes a line between walls that touch', async (t) => {
  const asker = askerOf('.#/#.');
  const [from, pinch, to] = [at(0, 0), at(0.5, 0.5), at(1, 1)];
  t.match(asker.ask('route', { from, to, via: [pinch, pinch], ...ANY }), { status: 'unreachable', leg: 2 });
  t.match(asker.ask('route', { from, to: from, via: [pinch], ...ANY }), { status: 'found' });
  t.match(asker.ask('check', { points: [from, pinch, pinch, to], ...ANY }), { clear: false, segment: 2 });
});

t.test('a line leaves a pinch, and comes to one, by either side', async (t) => {
  const pinch = at(1.5, 1.5);
  for (const corner of ['.', '~']) {
    const asker = askerOf(`${corner}.##/..##/##../##..`, { symbols: { '~': { name: 'mud', cost: 3 } } });
    const ask = (request) => asker.ask('route', { ...request, ...ANY });
    for (const end of [at(1, 0), at(2, 3)]) {
      const costs = [ask({ from: pinch, to: end }), ask({ from: end, to: pinch })].map(({ cost }) => cost?.toFixed(6));
      t.same(costs, Array(2).fill(Math.hypot(0.5, 1.5).toFixed(6)));
      t.has(ask({ from: pinch, to: end, within: 0.1 }), { status: 'found', path: [pinch, end] });
    }
    t.same(
      [at(1, -9), at(2, 9)].map((to) => ask({ from: pinch, to, partial: true }).path.at(-1)),
      [at(1, 0), at(2, 3)],
    );
  }
});

t.test('from a stop at a pinch, a line goes round rather than through', async (t) => {
  for (const corner of ['.', '~']) {
    const asker = askerOf(`...${corner}/..#./.#../....`, { symbols: { '~': { name: 'mud', cost: 3 } } });
    const { status, path } = asker.ask('route', { from: at(1, 1), via: [at(1.5, 1.5)], to: at(2, 2), ...ANY });
    t.same([status, path[1], asker.ask('check', { points: path, ...ANY }).clear], ['found', at(1.5, 1.5), true]);
  }
});

t.test('a line that starts too near a wall first goes to the centre of its cell', async (t) => {
  const asker = askerOf('......./......./.......');
  const traveller = { ...ANY, radius: 0.4, keepAway: { distance: 1, cost: 2 } };
  const { path } = asker.ask('route', { from: at(-0.3, 1), to: at(4, 1), ...traveller });
  t.same(path.slice(0, 2), [at(-0.3, 1), at(0, 1)]);
  t.match(asker.ask('check', { points: path, ...traveller }), { clear: true });
});

t.test('over several costs, `within` and `partial` take one search', async (t) => {
  const aisle = { name: 'aisle', shape: rect(40, 0, 41, 79), direction: at(-1, 0), active: true, units: 'cells' };
  const asker = new Asker(drawnMap(Array(80).fill('.'.repeat(80)), { zones: [aisle] }));
  let units = 0;
  const meter = {
    spend(more) {
      units += more;
    },
    reserve() {},
  };
  const ask = (more) => asker.ask('route', { from: at(2, 40), to: at(78, 40), ...ANY, ...more }, { meter });
  t.match(ask({ partial: true }), { status: 'partial', path: [at(2, 40), at(39, 40)] });
  t.match(ask({ within: 50, inSight: true }), { status: 'found', cost: 26 });
  t.ok(units < 100 * 80 * 80, `${units} units`);
});

t.test("the goal's own cell counts, a border has one cell, and a link starts at a centre", async (t) => {
  const asker = askerOf('...#.../...#.../......./...#.../...#...', { links: [link(at(2, 0), at(4, 0), 1)] });
  t.match(asker.ask('route', { from: at(1, 3), to: at(1.4, 1), radius: 1.2, within: 0.1, ...ANY }), { cost: 2 });
  t.match(asker.ask('locate', { points: [at(2.5, 0)], ...ANY }).points, [{ cell: at(2, 0), terrain: 'open' }]);
  const isClear = (from) => asker.ask('check', { points: [from, at(4, 0)], ...ANY }).clear;
  t.same([at(2, 0), at(1.7, 0.2)].map(isClear), [true, false]);
  t.doesNotThrow(() => asker.index([{ lines: { radius: 1e9, cost: 1 } }]), 'a disc wider than the map has no bends');
});

t.test('a shortcut keeps all of a block from going against a one-way zone', async (t) => {
  const aisle = { name: 'aisle', shape: rect(3, 1, 4, 1), direction: at(-1, 0), active: true, units: 'cells' };
  const asker = askerOf('......../......../......../........', { zones: [aisle] });
  const [west, east] = [at(0, 0), at(6, 0)];
  const isClear = (points) => asker.ask('check', { points, size: 2 }).clear;
  t.same([isClear([west, east]), isClear([east, west])], [false, true]);
  const { path } = asker.ask('route', { from: west, to: east, size: 2, pathStyle: 'smooth' });
  t.equal(Math.max(...path.map(({ y }) => y)), 2);
});

t.test('a field of view reports its work, however many beams leave the range', async (t) => {
  const asker = new Asker(
    drawnMap(Array.from({ length: 60 }, (_, y) => (y % 7 === 5 ? '.....#.' : '.......').repeat(9))),
  );
  const spent = [];
  const meter = { spend: (units) => spent.push(units), reserve() {} };
  const { count } = asker.ask('visible', { from: at(0, 0), range: 55 }, { meter });
  t.ok(count > 1000, `${count} cells`);
  t.equal(Math.min(...spent, 0), 0, 'no work is taken back');
});
