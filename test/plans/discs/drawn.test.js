import t from 'tap';
import { PlanRequestSchema } from '#src/contract/questions/plans.js';
import { readBody } from '#src/contract/validate.js';
import { Asker, PATIENT } from '../../support/asking.js';
import { at, rect } from '../../support/calls.js';
import { judgeDiscs, positionAt, runLate } from '../../support/disc-judge.js';
import { draw, drawnMap } from '../../support/drawn-map.js';

const MUD = { '~': { name: 'mud', cost: 4 }, '=': { name: 'road', cost: 0.5 } };

const trip = (x0, y0, x1, y1, fields) => ({ from: at(x0, y0), to: at(x1, y1), ...fields });
const near = (value, expected, share = 1e-6) => Math.abs(value - expected) <= share * expected;
const open = (width, height) => Array(height).fill('.'.repeat(width));

/** Plans, and has the judge look at whatever is found. */
function plan(picture, request, fields = {}) {
  const world = { rows: draw(picture).rows, symbols: MUD, ...fields };
  const answer = new Asker(drawnMap(world.rows, world)).ask('plan', { effortMs: 0, ...request }, PATIENT);
  if (answer.status === 'found') judgeDiscs(world, request, answer);
  return answer;
}

t.test('discs that do not meet drive straight, which is proved best', async (t) => {
  const answer = plan(open(9, 9), { radius: 0.5, agents: [trip(0, 0, 3, 4, { speed: 2 }), trip(8, 0.25, 8, 7.25)] });
  t.match(answer, { cost: 9.5, lowerBound: 9.5, makespan: 7, optimal: true });
  t.same(answer.agents[0].path, [
    { x: 0, y: 0, t: 0 },
    { x: 3, y: 4, t: 2.5 },
  ]);
});

t.test('a lone disc takes the shortest line round a wall, but that is not proved', async (t) => {
  const answer = plan(['.......', '.......', '...#...', '...#...', '...#...'], {
    radius: 0.5,
    agents: [trip(0, 4, 6, 4)],
  });
  // A tangent to the circle round each corner, an arc of it, and the wall's end.
  const [span, arc] = [Math.hypot(2.5, 2.5), Math.PI / 4 + Math.asin(0.5 / Math.hypot(2.5, 2.5))];
  t.ok(near(answer.cost, 2 * (Math.sqrt(span ** 2 - 0.25) + 0.5 * arc) + 1, 0.01));
  t.match(answer, { lowerBound: answer.cost, optimal: false });
});

t.test('a disc passes a gap that it just fits, and no narrower one', async (t) => {
  const rooms = [...open(12, 6), '#######..###', ...open(12, 6)];
  t.match(plan(rooms, { agents: [trip(2, 2, 2, 10, { radius: 1 })] }).agents, [{ status: 'found' }]);
  t.match(plan(rooms, { agents: [trip(2, 2, 2, 10, { radius: 1.001 })] }).agents, [{ status: 'unreachable' }]);
  const both = plan(rooms, { radius: 0.99, agents: [trip(2, 2, 2, 10), trip(9, 10, 9, 2)] });
  t.match(both.agents, [{ status: 'found' }, { status: 'found' }]);
});

t.test('two pass side by side in a corridor with little to spare', async (t) => {
  const { cost, lowerBound } = plan(open(30, 4), {
    radius: 0.95,
    agents: [trip(1, 1.5, 28, 1.5), trip(28, 1.5, 1, 1.5)],
  });
  t.ok(cost < 1.1 * lowerBound);
});

const TIGHT_PLACES = [
  ['by a bay in the very middle', ['.........', '####.####'], [trip(0, 0, 8, 0), trip(8, 0, 0, 0)]],
  ['by a bay behind one of them', ['.........', '#.#######'], [trip(4, 0, 8, 0), trip(8, 0, 4, 0)]],
  ['when one is home already', ['.......', '###.###'], [trip(0, 0, 6, 0), trip(3, 0, 3, 0)]],
  [
    'to turn a queue round in a dead end',
    ['...####', '.......', '...####'],
    [trip(4, 1, 6, 1), trip(5, 1, 5, 1), trip(6, 1, 4, 1)],
  ],
];
for (const [how, picture, agents] of TIGHT_PLACES) {
  t.test(`discs get past each other ${how}`, async (t) => {
    for (const robust of [false, true]) {
      const request = { radius: 0.45, agents, robust };
      const answer = plan(picture, request);
      t.match(
        answer.agents,
        agents.map(() => ({ status: 'found' })),
      );
      if (robust) runLate(request, answer, () => 0.5);
    }
  });
}

t.test('an idle disc moves only if it is in the way', async (t) => {
  const { agents, cost } = plan(['.........', '####.###.'], {
    radius: 0.45,
    agents: [trip(0, 0, 7, 0), { from: at(3, 0) }, { from: at(8, 1) }],
  });
  t.match(agents, [{ status: 'found' }, { status: 'idle', arrival: null }, { status: 'idle' }]);
  t.ok(agents[1].path.length > 1);
  t.same([cost, agents[2].path.length], [7, 1]);
});

t.test('a stop is held for its dwell, and others wait or go round', async (t) => {
  const via = [{ at: at(4, 0), dwell: 5 }, at(4, 0), { at: at(2, 0), dwell: 1 }];
  t.match(plan(open(9, 1), { radius: 0.4, agents: [trip(0, 0, 8, 0, { via })] }), { cost: 18, optimal: true });
  const two = plan(open(9, 3), {
    radius: 0.6,
    agents: [0, 8].map((x) =>
      trip(x + 0.2 * Math.sign(4 - x), 1, Math.abs(7 - x), 1, { via: [{ at: at(4, 1), dwell: 3 }] }),
    ),
  });
  t.ok(two.cost > two.lowerBound + 3);
});

t.test('goals are shared out by time, not by distance', async (t) => {
  const agents = [{ from: at(0, 0), speed: 10 }, { from: at(6, 2) }];
  t.match(plan(open(12, 3), { radius: 0.4, agents, goals: [at(4, 2), at(11, 0)] }).agents, [{ goal: 1 }, { goal: 0 }]);
});

t.test('of goals that overlap, one disc gets the nearest, and two get ones that are apart', async (t) => {
  const goals = [at(6.5, 0), at(6, 0), at(11, 2)];
  const agents = [{ from: at(0, 0) }, { from: at(0, 2) }];
  t.match(plan(open(12, 3), { radius: 0.4, agents: [agents[0]], goals }), { cost: 6, agents: [{ goal: 1 }] });
  t.match(plan(open(12, 3), { radius: 0.4, agents, goals }), { cost: 17.5, agents: [{ goal: 0 }, { goal: 2 }] });
});

t.test("a path begins and ends on the caller's own numbers, however near a centre they are", async (t) => {
  const { agents } = plan(open(6, 1), { radius: 0.4, agents: [trip(1 + 1e-12, 0, 4 - 1e-12, 0)] });
  t.same(
    agents[0].path.map(({ x }) => x),
    [1 + 1e-12, 4 - 1e-12],
  );
});

t.test('far from the origin, discs that touch do not overlap by rounding', async (t) => {
  const frame = { cellSize: 0.05, origin: at(448_251, 5_411_932), yaw: 0, yAxis: 'down' };
  const agents = [0, 1, 2, 3, 4].map((row) => ({ from: at(448_251.2, 5_411_932.1234567 + 0.2 * row) }));
  t.equal(plan(open(8, 24), { radius: 0.1, agents }, { frame, units: 'world' }).status, 'found');
});

t.test('far from the origin, a disc that touches a corner gets away, on a map too large for its roadmap', async (t) => {
  const room = ['.......', '.......', '...#...', '...#...', '####...', '.......', '.......'];
  const rows = Array.from({ length: 780 }, (_, y) => (room[y] ?? '').padEnd(780, '#'));
  const frame = { cellSize: 0.03, origin: at(448_251.3, 5_411_932.7), yaw: 0, yAxis: 'down' };
  const agents = [trip(448_251.4319197925, 5_411_932.7536621345, 448_251.345, 5_411_932.88)];
  const asker = new Asker(drawnMap(rows, { frame, units: 'world' }));
  t.match(asker.ask('plan', { radius: 0.0135, agents }, PATIENT).agents, [{ status: 'found' }]);
});

t.test("an answer's agents can be reserved as they came, and keep their own radius", async (t) => {
  const { agents: reserved } = plan(open(9, 7), { radius: 2, agents: [trip(4, 2, 4, 3, { name: 'forklift' })] });
  t.equal(reserved[0].radius, 2);
  const request = { radius: 0.2, agents: [trip(0, 3, 8, 3)], reserved };
  t.ok(plan(open(9, 7), readBody(PlanRequestSchema, Buffer.from(JSON.stringify(request)))).cost > 9);
});

t.test('a new job waits for a reserved disc, even one that set out earlier', async (t) => {
  const crossing = ['##.##', '##.##', '.....', '##.##', '##.##'];
  const path = [
    { x: 2, y: 0, t: -1 },
    { x: 2, y: 4, t: 7 },
  ];
  const { cost, lowerBound } = plan(crossing, { radius: 0.5, agents: [trip(0, 2, 4, 2)], reserved: [{ path }] });
  // The reserved disc is at the crossing at 3 s. The two graze if the other gets there the root of 5 s later.
  t.ok(near(cost, 5 + Math.sqrt(5), 1e-4) && lowerBound === 4, `${cost}`);
});

t.test('a goal is taken for good only once a reserved disc has passed it', async (t) => {
  const path = [
    { x: 0, y: 1, t: 20 },
    { x: 8, y: 1, t: 28 },
  ];
  const { agents } = plan(open(9, 4), { radius: 0.5, agents: [trip(4, 3, 4, 1)], reserved: [{ path }] });
  t.ok(agents[0].arrival > 25 && agents[0].arrival < 27);
});

t.test('there is no plan only when that is proved', async (t) => {
  const charge = (seconds) => [
    {
      path: [
        { x: 0, y: 0, t: 0 },
        { x: 7, y: 0, t: seconds },
      ],
    },
  ];
  const idle = { radius: 0.5, agents: [{ from: at(2, 0) }] };
  t.match(plan(open(8, 3), { ...idle, reserved: charge(1) }), { status: 'no_plan', agents: [], cost: null });
  t.match(plan(open(8, 3), { ...idle, reserved: charge(7) }), { status: 'found' });
  t.match(plan(open(8, 1), { ...idle, reserved: charge(7) }), { status: 'limit_reached' });
  const swap = { radius: 0.45, agents: [trip(0, 0, 7, 0), trip(7, 0, 0, 0)] };
  t.match(new Asker(drawnMap(open(8, 1))).ask('plan', swap, { queryMs: 100 }), { status: 'limit_reached', agents: [] });
});

t.test('a cost above 1 divides the speed, and a lower one does not raise it', async (t) => {
  const { agents, lowerBound } = plan(['..~~==..'], { radius: 0.3, speed: 2, agents: [trip(0, 0, 7, 0)] });
  t.same(
    agents[0].path.map(({ x, t }) => [x, t]),
    [
      [0, 0],
      [1.5, 0.75],
      [3.5, 4.75],
      [7, 6.5],
    ],
  );
  t.equal(lowerBound, 6.5);
  const round = plan(['.........', '...~~~...', '...~~~...'], { radius: 0.3, agents: [trip(0, 2, 8, 2)] });
  t.ok(round.cost < 9.2, 'mud is worth a detour');
});

t.test('on slow ground too, a point is usable by its own distance to the walls', async (t) => {
  t.match(plan(['..~...', '..~...'], { radius: 0.95, agents: [trip(0.5, 0.5, 4.5, 0.5)] }), { cost: 7 });
});

t.test('`keepAway` slows a disc near walls', async (t) => {
  const request = { radius: 0.5, keepAway: { distance: 1, cost: 3 }, agents: [trip(0, 0, 5, 0)] };
  t.match(plan(open(6, 1), request), { cost: 15 });
});

t.test('a one-way aisle is driven one way', async (t) => {
  const ring = ['.......', '.#####.', '.......'];
  const zones = [{ name: 'aisle', shape: rect(2, 0, 4, 0), direction: at(1, 0), active: true, units: 'cells' }];
  const request = { radius: 0.4, agents: [trip(0, 0, 5, 0), trip(6, 0, 1, 0)] };
  const { agents } = plan(ring, request, { zones });
  t.ok(agents[0].arrival < 6 && agents[1].arrival > 9);
  t.match(plan([ring[0]], { ...request, agents: [request.agents[1]] }, { zones }).agents, [{ status: 'unreachable' }]);
  t.match(plan(ring, { ...request, agents: [request.agents[1]], zones: { aisle: false } }, { zones }), { cost: 5 });
});

t.test('links play no part, and `avoid`, doors and profiles do', async (t) => {
  const links = [{ name: 'lift', from: at(0, 0), to: at(4, 0), cost: 1, oneWay: false, active: true, units: 'cells' }];
  const across = { radius: 0.4, agents: [trip(0, 0, 4, 0)] };
  t.match(plan(['..#..'], across, { links }).agents, [{ status: 'unreachable' }]);
  t.ok(plan(open(5, 2), { ...across, avoid: [rect(2, 0)] }).cost > 4.3);

  const profiles = [{ name: 'cart', units: 'cells', moves: 'any', radius: 0.4 }];
  const asker = new Asker(drawnMap(open(5, 3), { profiles }));
  const cost = () => asker.ask('plan', { profile: 'cart', agents: across.agents }, PATIENT).cost;
  const costs = [cost()];
  for (const bottom of [0, 1]) {
    asker.change({ zones: { door: { shape: rect(2, 0, 2, bottom), blocked: true } } });
    costs.push(cost());
  }
  t.ok(costs[0] === 4 && costs[1] > 4.3 && costs[2] > 5.5, `${costs}`);
});

t.test('a disc without a radius is a point, which still keeps out of walls and others', async (t) => {
  const agents = [trip(0, 2, 4, 2, { radius: 0 }), trip(4, 0, 0, 0, { radius: 0.5 })];
  t.match(plan(['.....', '..#..', '..#..'], { agents }).agents, [{ status: 'found' }, { status: 'found' }]);
});

t.test('discs that touch each other and the walls can start and end so', async (t) => {
  const { agents } = plan(open(6, 1), { radius: 0.5, agents: [trip(0, 0, 4, 0), trip(1, 0, 5, 0)] });
  t.ok(positionAt(agents[0].path, 100).x === 4 && agents[0].arrival < 7);
});

t.test('effort lowers the cost', async (t) => {
  // The first plan keeps the start of the one in front free for longer than it needs.
  const request = { radius: 0.5, agents: [trip(0, 0, 5, 0), trip(2, 0, 9, 0)] };
  t.ok(plan(open(10, 1), request).cost > 12.1);
  t.match(plan(open(10, 1), { ...request, effortMs: 20_000 }), { cost: 12, optimal: true });
});

t.test('what makes no sense for discs is refused', async (t) => {
  const agents = [trip(0, 0, 2, 0, { radius: 0.3 })];
  const refusals = [
    [{ agents: [...agents, trip(2, 1, 0, 1)] }, /agents\[1\]\.radius/],
    [{ agents, reserved: [{ path: [{ x: 0, y: 2, t: 0 }] }] }, /reserved\[0\]\.radius/],
    [{ agents, reserved: [{ radius: 1, path: [{ x: 1e100, y: 2, t: 0 }] }] }, /path\[0\]` is too far/],
    [{ agents, moves: 'any' }, /"any"/],
    [{ agents, size: 2 }, /`size`/],
    [{ agents, terrain: { lava: { cost: 2 } } }, /"lava"/],
    [{ agents, zones: { door: false } }, /"door"/],
  ];
  for (const [request, message] of refusals) t.throws(() => plan(open(3, 3), request), message);
  t.throws(() => plan(open(3, 3), { agents }, { kind: 'hex-odd-r' }), /square grids only/);
});
