import t from 'tap';
import { Asker, PATIENT } from '../../support/asking.js';
import { at, rect } from '../../support/calls.js';
import { draw, drawnMap } from '../../support/drawn-map.js';
import { StepJudge } from '../../support/step-judge.js';

const BAY = ['.....', '##.##'];
const CROSSING = ['#.#', '...', '#.#'];

const trip = (x0, y0, x1, y1, fields) => ({ from: at(x0, y0), to: at(x1, y1), ...fields });
const open = (width, height) => Array(height).fill('.'.repeat(width));
const timed = (...points) => ({ path: points.map(([x, y, t]) => ({ x, y, t })) });
const columnsOf = ({ path }) => path.map(({ x }) => x);
const feature = (name, fields) => ({ name, units: 'cells', active: true, ...fields });

function ask(picture, request, fields = {}, options = PATIENT) {
  return new Asker(drawnMap(picture, fields)).ask('plan', request, options);
}

/** Plans, and has the judge look at whatever is found. */
function plan(picture, request, fields = {}) {
  const answer = ask(picture, request, fields);
  if (answer.status === 'found') new StepJudge({ rows: draw(picture).rows, ...fields }, request).check(answer);
  return answer;
}

/** On every cell of some rows, each bound for the cell opposite. */
function crowd(width, height, rows) {
  return rows.flatMap((y) => Array.from({ length: width }, (_, x) => trip(x, y, width - 1 - x, height - 1 - y)));
}

t.test('two pass by the one bay of a corridor, and without it there is no plan', async (t) => {
  const agents = [trip(0, 0, 4, 0), trip(4, 0, 0, 0)];
  t.match(plan(BAY, { agents }), { cost: 11, lowerBound: 8, makespan: 6, optimal: true });
  const none = plan(['.....'], { agents });
  t.match(none, { status: 'no_plan', cost: null, optimal: false, message: /cannot all get past/ });
  t.same(none.agents, []);
});

t.test('one that is home pays for stepping aside, and an idle one does not', async (t) => {
  t.match(plan(BAY, { agents: [trip(0, 0, 4, 0), trip(2, 0, 2, 0)] }).agents, [{ arrival: 4 }, { arrival: 3 }]);
  const { cost, agents } = plan(BAY, { agents: [trip(0, 0, 4, 0), { from: at(2, 0), name: 'spare' }] });
  t.equal(cost, 4);
  t.match(agents[1], { status: 'idle', arrival: null, name: 'spare' });
});

t.test('an idle agent that is in no way stays, and no agents make an empty plan', async (t) => {
  t.same(plan(open(3, 2), { agents: [trip(0, 0, 2, 0), { from: at(1, 1) }] }).agents[1].path, [{ x: 1, y: 1, t: 0 }]);
  t.match(ask(BAY, { agents: [] }), { status: 'found', cost: 0, makespan: 0, optimal: true });
});

t.test('there is no plan when an idle agent cannot leave the goal of another', async (t) => {
  const zones = [feature('chute', { shape: rect(29, 0), direction: at(1, 0) })];
  const agents = [trip(0, 0, 29, 0), { from: at(29, 0) }];
  for (const robust of [false, true]) t.equal(plan(open(30, 1), { agents, robust }, { zones }).status, 'no_plan');
});

t.test('a full ring may turn, unless the plan is robust', async (t) => {
  const agents = [trip(0, 0, 1, 0), trip(1, 0, 1, 1), trip(1, 1, 0, 1), trip(0, 1, 0, 0)];
  t.equal(plan(open(2, 2), { agents }).cost, 4);
  t.equal(plan(open(2, 2), { agents, robust: true }).status, 'no_plan');
});

t.test('in a robust plan a follower waits for its leader', async (t) => {
  const { agents } = plan(['...'], { agents: [trip(0, 0, 1, 0), trip(1, 0, 2, 0)], robust: true });
  t.same(agents[0].path, [
    { x: 0, y: 0, t: 0 },
    { x: 0, y: 0, t: 1 },
    { x: 1, y: 0, t: 2, after: [{ agent: 1, point: 1 }] },
  ]);
});

t.test('diagonals do not cross, but moves on hexes have nothing to cross', async (t) => {
  const agents = [trip(0, 0, 1, 1), trip(1, 0, 0, 1)];
  t.equal(plan(open(2, 2), { agents, moves: 8 }).cost, 3);
  t.match(plan(open(2, 2), { agents }, { kind: 'hex-odd-r' }), { cost: 3, lowerBound: 3 });
});

t.test('stops are made in order and held, each for its own dwell', async (t) => {
  const via = [{ at: at(3, 0), dwell: 2 }, { ...at(3, 0), dwell: 1 }, at(0, 0)];
  t.same(columnsOf(plan(['....'], { agents: [trip(2, 0, 1, 0, { via })] }).agents[0]), [2, 3, 3, 3, 3, 2, 1, 0, 1]);
});

t.test('a link takes one step whatever it costs, and terrain plays no part', async (t) => {
  const links = [feature('lift', { from: at(1, 0), to: at(3, 0), cost: 50, oneWay: false })];
  const world = { links, symbols: { '~': { name: 'mud', cost: 9 } } };
  t.same(columnsOf(plan(['.~#..'], { agents: [trip(0, 0, 4, 0)] }, world).agents[0]), [0, 1, 3, 4]);
  t.equal(plan(['.~#..'], { agents: [trip(1, 0, 3, 0), trip(3, 0, 1, 0)] }, world).status, 'no_plan');
});

t.test('a one-way aisle sends an agent round', async (t) => {
  const zones = [feature('aisle', { shape: rect(1, 0, 3, 0), direction: at(1, 0) })];
  const { agents } = plan(['.....', '.###.', '.....'], { agents: [trip(0, 0, 4, 0), trip(4, 0, 0, 0)] }, { zones });
  t.match(agents, [{ status: 'found' }, { arrival: 8 }]);
});

t.test('paths in world units are on the centres of cells, and can be reserved as they came', async (t) => {
  const world = { units: 'world', frame: { cellSize: 0.5, origin: at(10, 20), yaw: 0, yAxis: 'down' } };
  const first = plan(CROSSING, { agents: [trip(10.6, 20.1, 10.9, 21.4)] }, world);
  t.same(first.agents[0].path, timed([10.75, 20.25, 0], [10.75, 20.75, 1], [10.75, 21.25, 2]).path);
  const reserved = [{ path: first.agents[0].path }];
  t.match(plan(CROSSING, { agents: [trip(10.1, 20.7, 11.4, 20.7)], reserved }, world), { cost: 3, units: 'world' });
});

t.test('places stand for points, and a door that closes changes the next plan', async (t) => {
  const asker = new Asker(drawnMap(open(5, 1)));
  asker.change({ places: { dock: { at: at(0, 0) }, shelf: { at: at(4, 0) }, desk: { at: at(2, 0) } } });
  const request = { agents: [{ from: 'dock', via: [{ at: 'shelf', dwell: 1 }] }], goals: ['desk'] };
  t.match(asker.ask('plan', request, PATIENT), { cost: 7, agents: [{ goal: 0 }] });
  asker.change({ zones: { door: { shape: rect(3, 0), blocked: true } } });
  t.match(asker.ask('plan', request, PATIENT).agents, [{ status: 'unreachable', message: /`via\[0\]`/ }]);
});

t.test(
  'an agent keeps clear of a reserved path before its first point, and of its goal until that is free',
  async (t) => {
    const across = (...points) => plan(CROSSING, { agents: [trip(0, 1, 2, 1)], reserved: [timed(...points)] });
    t.match(across([1, 1, 5], [1, 2, 6]), { cost: 7, lowerBound: 2, optimal: true });
    t.match(across([1, 1, -3], [1, 2, -2]), { cost: 2 });
    t.match(across([1, 0, 0], [1, 1, 1]), { status: 'no_plan' });
    const visit = timed([3, 0, 8], [2, 0, 9], [3, 0, 10]);
    t.equal(plan(['....'], { agents: [trip(0, 0, 2, 0)], reserved: [visit] }).cost, 10);
  },
);

t.test("one agent's trouble fails no other", async (t) => {
  const agents = [
    trip(0, 0, 4, 0),
    trip(0, 1, 4, 0),
    trip(1, 1, 7, 0),
    trip(2, 1, 6, 0),
    trip(3, 1, 9, 9),
    trip(4, 1, 5, 1),
  ];
  const answer = ask(['......#.', '.......#'], { agents, reserved: [timed([5, 1, 0])] });
  t.same(
    answer.agents.map(({ status }) => status),
    ['found', 'goal_taken', 'unreachable', 'goal_blocked', 'goal_outside', 'goal_taken'],
  );
  t.match(answer, { cost: 4, lowerBound: 4 });
  t.ok(answer.agents.slice(1).every(({ arrival, message }) => arrival === null && message));
});

t.test('the first agent that cannot start is named', async (t) => {
  const second = (from, reserved) => ask(BAY, { agents: [trip(0, 0, 1, 0), { from }], reserved });
  t.match(second(at(-1, 0)), { status: 'start_outside', agent: 1, cost: null });
  t.match(second(at(0, 1)), { status: 'start_blocked', agent: 1 });
  t.match(second(at(0, 0)), { status: 'start_taken', agent: 1, message: /agents\[0\]/ });
  t.match(second(at(3, 0), [timed([3, 0, 4])]), { status: 'start_taken', agent: 1, message: /reserved\[0\]/ });
});

t.test('a dense crowd gets through, and the seed decides how', async (t) => {
  const request = { agents: crowd(8, 6, [0, 1, 4, 5]), effortMs: 0 };
  const [one, again, other] = [1, 1, 2].map((seed) => plan(open(8, 6), { ...request, seed }));
  t.equal(one.status, 'found');
  t.strictSame(again.agents.map(columnsOf), one.agents.map(columnsOf));
  t.notSame(other.agents.map(columnsOf), one.agents.map(columnsOf));
});

t.test('on a large map with walls to go round, lone times are exact and few are delayed', async (t) => {
  const picture = open(90, 70).map((row, y) => (y % 20 === 10 ? `${'#'.repeat(y)}.....`.padEnd(90, '#') : row));
  const agents = crowd(90, 70, [0, 69]).filter((_, agent) => agent % 13 === 0);
  const { cost, lowerBound } = plan(picture, { agents, effortMs: 0 });
  t.ok(cost <= 1.05 * lowerBound);
});

t.test('more effort than there is time gives the best plan so far', async (t) => {
  const request = { agents: crowd(8, 6, [0, 5]), effortMs: 0 };
  const first = plan(open(8, 6), request);
  // The clock goes by the work that is done. The first spend only asks for a thread.
  let now = 0;
  const spend = (units) => {
    now += units === Number.MAX_SAFE_INTEGER ? 0 : units / 10;
  };
  performance.now = () => now;
  t.teardown(() => Reflect.deleteProperty(performance, 'now'));
  const queryMs = 25_000;
  const best = ask(open(8, 6), { ...request, effortMs: 1e9 }, {}, { queryMs, meter: { spend, reserve() {} } });
  new StepJudge({ rows: open(8, 6) }, request).check(best);
  t.ok(best.cost < first.cost && now < queryMs);
});

t.test('a search without end gives `limit_reached`, and keeps within its memory', async (t) => {
  // Two cannot pass in their corridor, and the others have too many ways to stand for that to be proved.
  const picture = [...open(8, 6), '########', '........'];
  const agents = [...crowd(8, 6, [0, 5]), trip(0, 7, 7, 7), trip(7, 7, 0, 7)];
  const searchBytes = 2 ** 21;
  let most = 0;
  const reserve = (bytes) => {
    most = Math.max(most, bytes);
  };
  const answer = ask(picture, { agents, timeoutMs: 200 }, {}, { searchBytes, meter: { spend() {}, reserve } });
  t.match(answer, { status: 'limit_reached', cost: null, optimal: false, message: /may exist/ });
  t.ok(most <= searchBytes);
});

t.test('refusals name the field and the cure', async (t) => {
  const one = (fields) => ({ agents: [trip(0, 0, 1, 0, fields)] });
  const round = (...points) => ({ ...one(), reserved: [timed(...points)] });
  const invalid = [
    [{ ...one(), size: 2 }, /no `size`/],
    [{ ...one(), moves: 'any' }, /no `"moves":"any"`/],
    [{ ...one(), speed: 2 }, /`speed` is for discs/],
    [one({ speed: 2 }), /`agents\[0\].speed` is for discs/],
    [{ ...one(), reserved: [{ ...timed([4, 0, 0]), radius: 1 }] }, /`reserved\[0\].radius` is for discs/],
    [one({ from: at(0.5, 0) }), /`agents\[0\].from`.*whole numbers/],
    [one({ via: [{ at: at(2, 0), dwell: 0.5 }] }), /`agents\[0\].via\[0\].dwell`.*whole numbers/],
    [one({ via: [{ dwell: 1 }] }), /either `x` and `y`, or `at`/],
    [one({ via: [{ ...at(2, 0), at: at(2, 0) }] }), /either `x` and `y`, or `at`/],
    [{ ...one(), goals: [at(0.5, 0)] }, /`goals\[0\]`/],
    [round([4, 0, 0.5]), /`reserved\[0\].path\[0\].t`.*whole numbers/],
    [round([4, 0, 1], [3, 0, 1]), /must be later/],
    [round([4, 0, 0], [3, 0, 2]), /List each step between/],
  ];
  for (const [request, message] of invalid) t.throws(() => ask(BAY, request), { code: 'INVALID_REQUEST', message });
  t.throws(() => ask(BAY, one({ to: 'nowhere' })), { message: /agents\[0\].to.*nowhere/ });

  const idle = { agents: [{ from: at(0, 0) }, { from: at(1, 0) }] };
  const tooMuch = [
    [round([4, 0, 0]), { agents: 1 }, /PATHBAKE_MAX_AGENTS/],
    [one({ via: [at(2, 0), at(3, 0)] }), { via: 1 }, /PATHBAKE_MAX_VIA/],
    [{ ...idle, goals: [at(3, 0), at(4, 0)] }, { matrixEntries: 3 }, /PATHBAKE_MAX_MATRIX_ENTRIES/],
    [one({ via: [{ at: at(2, 0), dwell: 1e9 }] }), {}, /PATHBAKE_MAX_LISTED_CELLS/],
    [round([1, 0, 1e9 - 1], [2, 0, 1e9]), {}, /PATHBAKE_MAX_LISTED_CELLS/],
    [{ agents: [trip(0, 0, 4, 0), trip(4, 0, 0, 0)] }, { listedCells: 11 }, /PATHBAKE_MAX_LISTED_CELLS/],
  ];
  for (const [request, limits, message] of tooMuch)
    t.throws(() => ask(BAY, request, {}, { ...PATIENT, ...limits }), { code: 'LIMIT_EXCEEDED', message });
});
