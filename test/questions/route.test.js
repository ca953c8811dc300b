import t from 'tap';
import { Asker } from '../support/asking.js';
import { draw, drawnMap } from '../support/drawn-map.js';

const P = (x, y) => ({ x, y });
const rect = (from, to = from) => ({ type: 'rect', from, to });
const zone = (name, shape, effect) => ({ name, shape, active: true, units: 'cells', ...effect });
const link = (name, from, to, cost, more) => ({
  name,
  from,
  to,
  cost,
  oneWay: false,
  active: true,
  units: 'cells',
  ...more,
});
const frame = (cellSize, origin = P(0, 0)) => ({ frame: { cellSize, origin, yaw: 0, yAxis: 'down' }, units: 'world' });
const SYMBOLS = { '~': { name: 'mud', cost: 9 }, '=': { name: 'road', cost: 0.1 }, w: { name: 'river', cost: null } };
const open = (width, height) => Array(height).fill('.'.repeat(width));

/** `route` goes from A to B, where the drawing has them. `lines` spells a path with the drawing's letters. */
function scene(picture, fields = {}) {
  const { at } = draw(picture);
  const asker = new Asker(drawnMap(picture, { ...(/[~=w]/.test(picture) && { symbols: SYMBOLS }), ...fields }));
  const route = (request = {}, limits = {}) =>
    asker.ask('route', { ...request, from: request.from ?? at('A'), to: request.to ?? at('B') }, limits);
  return { asker, route, at, line: (letters) => [...letters].map(at) };
}

t.test('an answer has the fields of the contract and no others', async (t) => {
  const { asker, route, line } = scene('A.C ##. ..B');
  const found = { status: 'found', cost: 4, length: 4, units: 'cells', revision: 1, path: line('ACB') };
  t.strictSame(route(), { ...found, algorithm: 'astar', expanded: 5 });
  asker.index();
  t.strictSame(route(), { ...found, algorithm: 'index' });
  t.strictSame(route({ pathStyle: 'none' }), { ...found, algorithm: 'index', path: [] });
  t.same(route({ pathStyle: 'cells' }).path, [P(0, 0), P(1, 0), P(2, 0), P(2, 1), P(2, 2)]);
  t.match(route({ to: P(0, 0) }), { cost: 0, length: 0, path: { length: 1 } });
});

t.test('the first reason for no route that applies is given', async (t) => {
  const { route } = scene('A#B');
  const [outside, wall] = [P(-1, 0), P(1, 0)];
  const cases = {
    start_outside: { from: outside, to: outside },
    goal_outside: { from: wall, to: P(1e300, -1e300) },
    start_blocked: { from: wall, to: wall },
    goal_blocked: { to: wall },
    unreachable: { maxCost: 0, maxExpanded: 1 },
  };
  for (const [status, request] of Object.entries(cases)) {
    t.match(route(request), { status, cost: null, length: null, path: { length: 0 }, message: /\w/, expanded: 0 });
  }
});

t.test('the message of a failure names what to look at', async (t) => {
  const { route } = scene('A#B .#.');
  t.match(route().message, '/image?view=regions');
  for (const end of ['from', 'to']) {
    t.match(route({ [end]: P(1, 0) }).message, /by terrain "wall"\. Set `snap` to the distance/);
    t.match(route({ [end]: P(3, 0) }).message, 'x from 0 to 2 and y from 0 to 1 with `"units":"cells"`');
  }
  t.match(route({ to: P(9, 0), snap: 1 }).message, 'or raise `snap`');
  const placed = frame(0.1, P(-1, 2));
  const outside = (fields) => scene('A#B .#.', fields).route().message;
  t.match(outside(placed), 'x from -1 to -0.7 and y from 2 to 2.2 with `"units":"world"`');
  const turned = { ...placed, frame: { ...placed.frame, yaw: Math.PI / 2 } };
  t.match(outside(turned), 'corners near (-1, 2), (-1, 2.3), (-1.2, 2), (-1.2, 2.3)');
});

t.test('on open ground A* expands only its route, whatever the rounding of its costs', async (t) => {
  const grounds = [{ moves: 4 }, { moves: 8 }, { kind: 'hex-even-q' }];
  for (const fields of grounds) {
    const { route } = scene(open(900, 400), fields);
    const request = { from: P(0, 0), to: P(899, 399), terrain: { open: { cost: 0.1 } }, pathStyle: 'cells' };
    const { path, explored } = route({ ...request, trace: true });
    t.equal(JSON.stringify(explored), JSON.stringify(path));
  }
});

t.test('costs', async (t) => {
  t.equal(scene('A~B').route().cost, 10, 'a move costs the cell that it enters');
  t.equal(scene('A...B =====').route().cost, 1.5, 'a road cheaper than 1 is worth a detour');
  const { route } = scene('AwB');
  t.equal(route().status, 'unreachable');
  t.equal(route({ terrain: { river: { cost: 4 } } }).cost, 5);
  t.equal(route({ terrain: { river: { blocked: false } } }).cost, 2);
  t.equal(route({ terrain: { wall: { cost: 1 } }, to: P(3, 0) }).status, 'goal_outside', 'the edge never opens');
});

t.test('zones and links are switched by name and by group', async (t) => {
  const zones = [
    zone('door.east', rect(P(1, 0)), { blocked: true }),
    zone('doorway', rect(P(1, 2)), { blocked: true }),
  ];
  const links = [link('constructor', P(0, 0), P(2, 0), 1.5, { active: false })];
  const { route, line } = scene('A.B .#. ...', { zones, links });
  t.equal(route().status, 'unreachable');
  t.equal(route({ links: {} }).status, 'unreachable', 'a name is not looked up on a prototype');
  t.equal(route({ zones: { door: false } }).cost, 2);
  t.equal(route({ zones: { 'door.east': true, door: false } }).status, 'unreachable', 'the longer name wins');
  t.equal(route({ zones: { doorway: false } }).cost, 6);
  t.match(route({ links: { constructor: true } }), { cost: 1.5, path: line('AB'), linksUsed: [{ pathIndex: 0 }] });
});

t.test('more links than the estimate can hold still give the cheapest route', async (t) => {
  for (const count of [30, 600]) {
    const links = Array.from({ length: count }, (_, i) =>
      link(`l${i}`, P(3 * i, 0), P(3 * i + 3, 0), 0, { oneWay: true }),
    );
    const { cost, linksUsed } = scene(open(2000, 1), { links }).route({ from: P(1, 0), to: P(3 * count + 1, 0) });
    t.same([cost, linksUsed.length], [2, count]);
  }
});

t.test('snap, within and partial', async (t) => {
  const { route, line } = scene('AC.DB#');
  const wall = P(5, 0);
  t.equal(route({ to: wall, snap: 0.9 }).status, 'goal_blocked');
  t.same(route({ to: wall, snap: 1 }).snapped, { to: P(4, 0) });
  t.same(route({ via: [P(1, 0), P(2, -7)], snap: 7 }).snapped, { via: [{ index: 1, point: P(2, 0) }] });
  t.notOk('snapped' in route({ snap: 5 }));
  t.match(route({ to: wall, within: 2 }), { status: 'found', path: line('AD') });
  t.equal(route({ to: wall, within: 0.5 }).status, 'unreachable');
  t.equal(route({ to: P(6, 0), within: 9 }).status, 'goal_outside');
  t.match(route({ within: 1e300 }), { status: 'found', cost: 0 });
  t.match(route({ to: P(50, 3), partial: true }), { status: 'partial', path: line('AB') });
  t.match(route({ to: P(1e308, 1e308), partial: true }), { status: 'partial' });
  t.match(route({ maxCost: 1.9, partial: true }), { status: 'partial', cost: 1, path: line('AC') });
  t.match(route({ maxCost: 4, partial: true }), { status: 'found' });
  t.match(
    scene('.... .#B# C.D. A...').route({ to: P(1, 1), partial: true }),
    { cost: 2 },
    'the cheapest of the nearest',
  );
});

t.test('budgets', async (t) => {
  const { route } = scene('A===B');
  t.equal(route({ to: P(3, 0), maxCost: 0.3 }).status, 'found', 'rounding does not break a budget');
  t.equal(route({ maxCost: 1.29 }).status, 'over_budget');
  t.match(route({ maxExpanded: 5 }), { status: 'found', expanded: 5 });
  t.match(route({ maxExpanded: 4, partial: true }), { status: 'limit_reached', expanded: 4 });
  t.match(route({ maxExpanded: 4, via: [P(2, 0)] }), { status: 'limit_reached', leg: 1 }, 'legs share the limit');
});

t.test('turns are paid for, also at a via point', async (t) => {
  const { route, at, line } = scene('A... .... C.D. ...B');
  t.match(route({ turnCost: 0.5 }), { cost: 6.5, path: { length: 3 } });
  t.match(route({ to: at('D'), via: [at('C')], turnCost: 0.5 }), { cost: 4.5, legs: [2, 2.5] });
  const onward = route({ to: P(3, 2), via: [at('D')], turnCost: 5 });
  t.same([onward.cost, onward.path], [10, [...line('ACD'), P(3, 2)]], 'the first leg arrives facing the second');
  const { explored, expanded } = route({ turnCost: 1, trace: true });
  t.same([explored.length, new Set(explored.map(JSON.stringify)).size], [expanded, expanded], 'a cell counts once');
});

t.test('stops', async (t) => {
  const { route, line } = scene('AD.ECB#F');
  t.match(route({ via: line('CDE') }), { cost: 11, legs: [4, 3, 2, 2], path: line('ACDEB') });
  t.match(route({ via: line('CDE'), viaOrder: 'best' }), { cost: 5, order: [1, 2, 0], legs: [1, 2, 1, 1] });
  t.match(route({ via: line('CF'), viaOrder: 'best' }), { status: 'unreachable', leg: 1 });
  t.match(route({ via: [P(6, 0)] }), { status: 'goal_blocked', leg: 0 });
  t.match(route({ via: line('C'), maxCost: 3, partial: true }), { status: 'over_budget', leg: 0 });
});

t.test('many stops along a one-way aisle are put in the only order that works', async (t) => {
  const { route } = scene(open(50, 1), { zones: [zone('aisle', rect(P(0, 0), P(49, 0)), { direction: P(1, 0) })] });
  const via = Array.from({ length: 40 }, (_, i) => P(((i * 17) % 40) + 1, 0));
  for (const turnCost of [0, 1])
    t.equal(route({ from: P(0, 0), to: P(49, 0), via, viaOrder: 'best', turnCost }).cost, 49);
});

t.test('smoothing', async (t) => {
  const smoothed = (picture, request, fields) => scene(picture, fields).route({ pathStyle: 'smooth', ...request });
  t.match(smoothed('A.... ..... ....B'), { cost: 6, length: Math.hypot(4, 2), path: { length: 2 } });
  t.equal(smoothed('A.. .#B').path.length, 3, 'not through a wall');
  t.equal(smoothed('A#. #B. ...', {}, { moves: 8, corners: 'squeeze' }).path.length, 2, 'a legal move stays');
  t.ok(smoothed('A~~~B .~~~. .....').length > 6, 'not through the mud that the route went round');
  t.same(smoothed('A.... ..... ....B', { via: [P(2, 1)] }).path, [P(0, 0), P(2, 1), P(4, 2)]);
  const taut = ['A.........', '..........', '#######...', '..........', 'B.........'];
  t.ok(smoothed(taut).length <= 2 * Math.hypot(7, 1) + 2 + 1e-9, 'it bends at the corners');
});

t.test("in world units the line ends at the caller's own points", async (t) => {
  const { route } = scene(['....', '###.'], frame(0.1));
  const [from, to] = [P(0.01, 0.09), P(0.39, 0.19)];
  t.same(route({ from, to }).path, [from, P(0.35, 0.05), to]);
  t.same(route({ from, to, radius: 0.05 }).path, [from, P(0.05, 0.05), P(0.35, 0.05), P(0.35, 0.15), to]);
  t.same(route({ from, to: P(0.02, 0.02) }).path, [from, P(0.02, 0.02)]);
  t.match(route({ from, to: from }), { cost: 0, length: 0, path: { length: 1 } });
  t.same(route({ from, to, within: 0.15 }).path, [from, P(0.35, 0.05)], 'an end that moved is a centre');
  t.same(route({ from: P(0.05, 0.14), to, snap: 0.1 }).path[0], P(0.05, 0.05));
});

t.test('a route far from the origin passes its own check', async (t) => {
  const fields = { ...frame(0.05, P(500_000.3, 5_400_000.7)), moves: 8, corners: 'squeeze' };
  const { asker, route } = scene('.#. #.# .#.', fields);
  const { path } = route({ from: P(500_000.31, 5_400_000.71), to: P(500_000.44, 5_400_000.84) });
  t.same([path.length, asker.ask('check', { points: path }).clear], [4, true]);
});

t.test('indexes', async (t) => {
  const zones = [zone('door', rect(P(3, 0)), { blocked: true })];
  const { asker, route } = scene('A.....B .#####. C......', { zones });
  t.equal(route({ algorithm: 'astar' }).cost, 10);
  t.same(asker.takeMisses(), [], 'plain A* wants none');
  t.equal(route().algorithm, 'astar');
  t.match([...asker.misses.values()], [{ hadGraph: false }]);
  asker.index();

  t.match(route({ to: P(0, 2), avoid: [rect(P(6, 1))] }), { algorithm: 'index', cost: 2 });
  t.match(route({ to: P(1, 1), partial: true, zones: { door: false } }), { algorithm: 'index', cost: 1 });
  t.match(route({ radius: 0.5, terrain: { open: { cost: 1 } }, zones: { door: false } }), {
    algorithm: 'index',
    cost: 6,
  });
  t.equal(route({ avoid: [rect(P(3, 2))] }).status, 'unreachable');
  t.same(asker.takeMisses(), [], 'the index with doors open served those');

  t.equal(route().cost, 10, 'a closed door is never passed');
  t.match([...asker.misses.values()], [{ hadGraph: true }]);
  t.match(asker.index().ask('route', { from: P(0, 0), to: P(6, 0) }), { algorithm: 'index', cost: 10 });
  for (const request of [{ trace: true }, { maxExpanded: 99 }, { turnCost: 1 }])
    t.equal(route(request).algorithm, 'astar');
});

t.test('what cannot work is refused, with the field and the cure', async (t) => {
  const square = scene('A~B', { zones: [zone('door.east', rect(P(1, 0)), { blocked: true })] });
  const hex = scene('A.B', { kind: 'hex-odd-r' });
  const cases = [
    [square, { from: P(0.5, 0) }, /`from`.*whole/],
    [square, { via: [P(0, 0), P(0, 0.1)] }, /`via\[1\]`/],
    [square, { moves: 6 }, /`moves` must be 4 or 8/],
    [square, { terrain: { mod: { cost: 1 } } }, /"mod".*Did you mean "mud"/],
    [square, { terrain: { mud: {} } }, /`terrain.mud` needs/],
    [square, { terrain: { mud: { cost: 2, blocked: true } } }, /`terrain.mud` needs/],
    [square, JSON.parse('{ "terrain": { "__proto__": { "cost": 1 } } }'), /"__proto__"/],
    [square, { zones: { constructor: true } }, /"constructor".*The map has door, door.east/],
    [square, { zones: { 'door.e': true } }, /`zones` names "door.e"/],
    [square, { links: { door: true } }, /`links`.*The map has none/],
    [hex, { moves: 8 }, /`moves` must be 6/],
    [hex, { corners: 'cut' }, /`corners`/],
    [hex, { radius: 1 }, /`radius`/],
    [hex, { pathStyle: 'smooth' }, /"smooth"/],
  ];
  for (const [{ route }, request, message] of cases)
    t.throws(() => route(request), { code: 'INVALID_REQUEST', message });
  const pairs = [P(0, 0), P(1.5, 0)].map((to) => ({ from: P(0, 0), to }));
  t.throws(() => square.asker.ask('routes', { pairs }), { code: 'INVALID_REQUEST', message: /`pairs\[1\].to`/ });
});

t.test('a point that is blocked is told by what', async (t) => {
  const zones = [
    zone('door.east', rect(P(2, 0)), { blocked: true }),
    zone('aisle', rect(P(4, 0)), { direction: P(1, 0) }),
  ];
  const { asker, route } = scene('A#....B', { zones });
  t.match(route({ from: P(1, 0) }), { status: 'start_blocked', message: /blocked by terrain "wall"/ });
  t.match(route({ to: P(2, 0) }), { status: 'goal_blocked', message: /blocked by zone "door.east"/ });
  t.match(route({ via: [P(2, 0)] }), { status: 'goal_blocked', message: /"door.east"/ });
  t.match(route({ avoid: [rect(P(6, 0))] }).message, /goal is blocked by `avoid`/);
  t.match(route({ radius: 1 }).message, /start is blocked by `radius`/);
  const blockedBy = (...xs) => asker.ask('check', { points: xs.map((x) => P(x, 0)) }).blockedBy;
  t.same(
    [blockedBy(0, 6), blockedBy(3, 0), blockedBy(6, 3), blockedBy(3, 6), blockedBy(-1, 0)],
    ['terrain "wall"', 'zone "door.east"', 'the direction of zone "aisle"', undefined, "the map's edge"],
  );
});
