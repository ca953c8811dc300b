import Ajv from 'ajv/dist/2020.js';
import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { QUESTIONS } from '#src/contract/questions.js';
import { Lattice } from '#src/grid/lattice.js';
import { sketch } from '#src/questions/sketch.js';
import { Asker } from '../support/asking.js';
import { draw, drawnMap } from '../support/drawn-map.js';

const P = (x, y) => ({ x, y });
const zone = (from, to, effect) => ({
  name: 'z',
  shape: { type: 'rect', from, to },
  active: true,
  units: 'cells',
  ...effect,
});
const asking = (picture, fields) => new Asker(drawnMap(picture, fields));

t.test("each example gets an answer that fits its schema, and the first gets the schema's own", async (t) => {
  const asker = asking('....... ...#... ...#... ...#... .......');
  asker.index([{ doorsOpen: true }]);
  const ajv = new Ajv({ strict: false, removeAdditional: 'all' });
  for (const [kind, { request, answer }] of Object.entries(QUESTIONS)) {
    const answers = request.examples.map((example) => asker.ask(kind, example));
    const described = structuredClone(answers);
    t.ok(described.every(ajv.compile(answer)), kind);
    t.same(described, answers, 'no field is left undescribed');
    t.same(answers[0], answer.examples[0]);
  }
});

t.test('matrix', async (t) => {
  const asker = asking('...#', { zones: [zone(P(1, 0), P(1, 0), { direction: P(1, 0) })] });
  const sources = [P(0, 0), P(2, 0)];
  t.equal(JSON.stringify(asker.ask('matrix', { sources }).costs), '[[0,2],[null,0]]', 'the targets are the sources');
  t.same(asker.ask('matrix', { sources, targets: [] }).costs, [[], []]);
  t.match(asker.ask('matrix', { sources: [P(0, 0)], targets: [P(3, 0), P(9, 9)], snap: 1 }), {
    costs: [[2, null]],
    snapped: [{ list: 'targets', index: 0, point: P(2, 0) }],
    unusable: [{ list: 'targets', index: 1, reason: 'outside' }],
  });
});

t.test('nearest is by route, and an index that a door makes wrong is not believed', async (t) => {
  const { rows, at } = draw('A#B .#. .C.');
  const request = { from: at('A'), targets: [at('B'), P(1, 0), at('C'), at('C')], count: 9 };
  const ranking = ({ routes }) => routes.map(({ target, cost }) => `${target}:${cost}`).join(' ');
  t.equal(ranking(asking(rows).ask('nearest', request)), '2:3 3:3 0:6');
  t.match(asking(rows).ask('nearest', { ...request, targets: [] }), { status: 'unreachable', message: /\w/ });

  const asker = asking('..... .....', { zones: [zone(P(1, 0), P(1, 0), { blocked: true })] });
  asker.index([{ doorsOpen: true }]);
  t.equal(ranking(asker.ask('nearest', { from: P(2, 0), targets: [P(0, 0), P(4, 1), P(3, 0)], count: 2 })), '2:1 1:3');
});

t.test('an outline has a polygon for each piece and a ring for each hole', async (t) => {
  const outlineOf = (picture) =>
    asking(picture, { moves: 8, corners: 'squeeze' }).ask('reach', { from: P(0, 0), maxCost: 99, as: 'outline' });
  const cornerCounts = (picture) =>
    outlineOf(picture).outline.coordinates.map((rings) => rings.map((ring) => ring.length - 1));
  t.equal(
    JSON.stringify(outlineOf('..').outline.coordinates),
    '[[[[-0.5,0.5],[-0.5,-0.5],[1.5,-0.5],[1.5,0.5],[-0.5,0.5]]]]',
  );
  t.same(cornerCounts('.# #.'), [[4], [4]]);
  t.same(cornerCounts('... .#. ..#'), [[6, 4]], 'a hole may touch the outer ring');
  t.match(outlineOf('#.'), { status: 'start_blocked', count: 0, outline: { coordinates: { length: 0 } } });
});

t.test('a flow field says which link to take', async (t) => {
  const links = [{ name: 'lift', from: P(3, 0), to: P(1, 0), cost: 0, oneWay: false, active: true, units: 'cells' }];
  const answer = asking('..#..#.', { links }).ask('flow', { targets: [P(0, 0)] });
  t.same([...Buffer.from(answer.directions, 'base64')], [254, 2, 255, 253, 2, 255, 255]);
  t.same([answer.steps[2], answer.links], [P(-1, 0), [{ name: 'lift', from: P(3, 0), to: P(1, 0) }]]);
});

t.test('check', async (t) => {
  const check = (picture, points, request, fields) => asking(picture, fields).ask('check', { points, ...request });
  const diagonal = [P(0, 0), P(1, 1)];
  t.match(check('... ..# ...', [P(0, 0), P(2, 0), P(2, 2)]), { clear: false, segment: 1, blockedAt: P(2, 1) });
  t.equal(check('.# ..', diagonal).clear, true, 'a line may touch one corner');
  t.equal(check('.# #.', diagonal).clear, false, 'but not slip between two');
  t.equal(check('.# #.', diagonal, { moves: 8, corners: 'squeeze' }).clear, true, 'unless that is a legal move');
  t.match(check('.#', [P(1, 0)]), { clear: false, segment: 0, blockedAt: P(1, 0) });
  t.match(check('..', [P(0, 0), P(1e300, 0)]), { clear: false, blockedAt: P(2, 0) });
  t.match(check('... #.. ...', [P(0, 0), P(2, 1)], { radius: 0.3 }), { clear: false, blockedAt: P(0, 1) });

  const world = { units: 'world' };
  t.equal(check('### ...', [P(0.2, 1), P(2.8, 1)], world).clear, true, 'a border lies in the higher cell');
  t.equal(check('... ###', [P(0.2, 1), P(2.8, 1)], world).clear, false);
  t.match(check('.. .#', [P(0.5, 0.5), P(1.5, 1)], world), { clear: false, blockedAt: P(1.5, 1.5) });
  t.equal(check('.# #.', [P(0.5, 0.5), P(1, 1)], world).clear, false, 'nor end between two');

  const aisle = { zones: [zone(P(0, 0), P(3, 3), { direction: P(1, 3) })] };
  const open = '.... .... .... ....';
  t.equal(check(open, [P(0, 1), P(3, 0)], {}, aisle).clear, true, 'square to a one-way zone');
  t.equal(check(open, [P(0, 1), P(2, 0)], {}, aisle).clear, false, 'a little against it');
});

t.test('locate sees closed doors and the radius', async (t) => {
  const asker = asking('....... ....... .......', { zones: [zone(P(3, 0), P(3, 2), { blocked: true })] });
  const locate = (request) => asker.ask('locate', { points: [P(1, 1), P(4, 1), P(3, 1), P(-2, 0)], ...request }).points;
  t.match(locate(), [
    { usable: true, region: 0, clearance: 1.5 },
    { usable: true, region: 1, clearance: 0.5 },
    { usable: false, region: null, clearance: 0, terrain: 'open', inside: true },
    { usable: false, region: null, clearance: 0, terrain: null, inside: false, cell: P(-2, 0), world: P(-1.5, 0.5) },
  ]);
  t.match(locate({ radius: 1 })[1], { usable: false, clearance: 0.5 });
  t.equal(locate({ zones: { z: false } })[1].region, 0);
});

t.test('a sketch has the route and the explored cells, however many', async (t) => {
  const { map, cache } = asking('...#');
  const context = { meter: UNMETERED, cache, limits: { ...STANDARD_LIMITS, listedCells: 1 } };
  const cells = [0, 1, 2, 3].map((x) => new Lattice(map).cellAt(x, 0));
  const drawn = sketch(map, { from: P(0, 0), to: P(2, 0), explored: true }, context);
  t.same([drawn.route.points, drawn.explored], [[P(0, 0), P(2, 0)], cells.slice(0, 3)]);
  t.match(sketch(map, { from: P(0, 0), to: P(3, 0) }, context), {
    route: undefined,
    start: P(0, 0),
    goal: P(3, 0),
  });
  t.notOk(sketch(map, { radius: 1 }, context).ground.surface.isUsable(cells[0]));
});

t.test('a sketch snaps and smooths as a route does', async (t) => {
  const { map, cache } = asking('#... .... ....');
  const request = { from: P(-1, 1), to: P(3, 2), snap: 1, pathStyle: 'smooth' };
  const drawn = (more) => sketch(map, { ...request, ...more }, { meter: UNMETERED, cache, limits: STANDARD_LIMITS });
  t.match(drawn(), { start: P(0, 1), route: { points: [P(0, 1), P(3, 2)] } });
  t.same(drawn({ moves: 'any', from: P(0, 0.75), to: P(1, 0) }).route.points, [P(0, 0.75), P(0.5, 0.5), P(1, 0)]);
});
