import t from 'tap';
import { Asker } from '../support/asking.js';
import { at, rect } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';
import { property } from '../support/judge.js';
import { least, Oracle } from '../support/oracle.js';
import { distance } from '../support/oracle-geometry.js';

const refusal = (message) => ({ code: 'INVALID_REQUEST', message });

function harbour() {
  const frame = { cellSize: 0.5, origin: at(10, 20), yaw: 0, yAxis: 'down' };
  return new Asker(drawnMap(['.......', '..#....', '.......'], { frame })).change({
    places: {
      dock: { at: at(0, 2) },
      'dock.2': { at: at(6, 0), label: 'Pier Two' },
      'dock.1': { at: at(11.7, 20.6), units: 'world' },
      dockside: { at: at(1, 0) },
      hall: { shape: rect(1, 0, 3, 2) },
      pillar: { shape: rect(2, 1) },
      moon: { shape: rect(50, 50) },
    },
  });
}

t.test('a name does wherever a point does', async (t) => {
  const asker = harbour();
  const [names, points] = [
    ['dock', 'dock.1', 'dock.2'],
    [at(0, 2), at(3, 1), at(6, 0)],
  ];
  for (const [kind, request] of [
    ['route', ([from, stop, to]) => ({ from, via: [stop], to })],
    [
      'routes',
      ([from, stop, to]) => ({
        pairs: [
          { from, to },
          { from: to, via: [stop], to: from },
        ],
      }),
    ],
    ['matrix', (all) => ({ sources: all, targets: all.slice(1) })],
    ['reach', ([from]) => ({ from, maxCost: 2 })],
    ['sample', ([from]) => ({ from, seed: 1 })],
    ['flow', (targets) => ({ targets })],
    ['check', (all) => ({ points: all })],
    ['visible', ([from, , to]) => ({ pairs: [{ from, to }] })],
    ['visible', ([, from]) => ({ from, range: 2 })],
    ['locate', (all) => ({ points: all })],
  ])
    t.strictSame(asker.ask(kind, request(names)), asker.ask(kind, request(points)), kind);
});

t.test('a place keeps its very point in world units and at any angle', async (t) => {
  const asker = harbour();
  const ends = (fields) => {
    const { path } = asker.ask('route', { from: 'dock.1', to: 'dock.2', ...fields });
    return [path[0], path.at(-1)];
  };
  t.same(ends({ units: 'world' }), [at(11.7, 20.6), at(13.25, 20.25)]);
  t.same(ends({ moves: 'any' }), [at(2.9, 0.7), at(6, 0)]);
});

t.test("a path's last heading is that of the place that it ends at", async (t) => {
  const frame = { cellSize: 1, origin: at(0, 0), yaw: 0.25, yAxis: 'down' };
  const geo = { anchor: at(8, 47), at: at(0, 0), metersPerCell: 2, turn: 0 };
  const asker = new Asker(drawnMap(['......'], { frame, geo })).change({
    places: { start: { at: at(0, 0) }, dock: { at: at(5, 0), yaw: 1 } },
  });
  const yaws = (request) =>
    asker
      .ask('route', { from: 'start', to: 'dock', headings: true, ...request })
      .path.map(({ yaw }) => +yaw.toFixed(4));
  for (const moves of [4, 'any']) {
    t.same(yaws({ moves }), [0, 1]);
    t.same(yaws({ moves, from: 'dock' }), [1]);
    t.same(yaws({ moves, within: 2 }), [0, 0], 'but not where it stops short');
    t.same(yaws({ moves, units: 'world' }), [0.25, 1.25]);
    t.equal(yaws({ moves, units: 'geo' }).at(-1), -1, 'rows run south');
  }
  t.equal(asker.ask('nearest', { from: 'start', targets: 'dock', headings: true }).routes[0].path[1].yaw, 1);
});

t.test('a group is itself and the names under it, in order', async (t) => {
  const asker = harbour();
  const docks = ['dock', 'dock.1', 'dock.2'];
  t.has(asker.ask('matrix', { sources: 'dock' }), {
    sourcePlaces: docks,
    targetPlaces: docks,
    costs: { 0: [0, 4, 8] },
  });
  const { sourcePlaces, targetPlaces } = asker.ask('matrix', { sources: ['hall'], targets: 'dock.2' });
  t.same([sourcePlaces, targetPlaces], [undefined, ['dock.2']]);
  t.same(asker.ask('flow', { targets: 'dock' }).targetPlaces, docks);
  for (const moves of [4, 'any']) {
    const found = (targets) =>
      asker
        .ask('nearest', { from: at(5, 0), targets, count: 2, moves })
        .routes.map(({ target, place }) => [target, place]);
    t.same(found('dock'), [
      [2, 'dock.2'],
      [1, 'dock.1'],
    ]);
    t.same(found([at(5, 1), 'dock']), [
      [0, undefined],
      [1, 'dock'],
    ]);
  }
  t.throws(() => asker.ask('matrix', { sources: 'dock' }, { matrixEntries: 8 }), { code: 'LIMIT_EXCEEDED' });
});

t.test('a shape stands at its usable cell nearest to the middle, and is blocked without one', async (t) => {
  const asker = harbour();
  const to = (place, fields) => asker.ask('route', { from: 'dock', to: place, ...fields });
  t.same(to('hall').path.at(-1), at(2, 0));
  t.same(to('hall', { avoid: [rect(2, 0)] }).path.at(-1), at(1, 1));
  t.same(to('hall', { terrain: { wall: { cost: 9 } } }).path.at(-1), at(2, 1));
  t.match(to('pillar'), { status: 'goal_blocked', message: /terrain "wall"/ });
  t.has(to('pillar', { snap: 1 }), { status: 'found', snapped: { to: at(2, 0) } });
  for (const moves of [4, 'any']) {
    t.equal(to('pillar', { within: 1, moves }).status, 'found');
    t.equal(to('moon', { moves }).status, 'goal_blocked');
    t.equal(to('moon', { within: 1, moves }).status, 'unreachable');
    t.equal(to('moon', { partial: true, moves }).status, 'partial');
  }
  t.match(asker.ask('locate', { points: ['moon'] }).points, [{ inside: false, usable: false }]);
  t.equal(asker.ask('check', { points: ['dock', 'moon'] }).clear, false);
});

t.test('an unknown name is refused with the likeliest ones first', async (t) => {
  const asker = harbour();
  for (const [to, message] of [
    ['dock.3', /`to` names "dock.3", which is no place. The nearest names are dock.1, dock.2/],
    ['HALL', /are hall/],
    ['pilar', /are pillar/],
    ['pier two', /is a label. Give the name of its place: dock.2\./],
    ['side', /are dockside/],
    ['', /names "", which is no place/],
  ])
    t.throws(() => asker.ask('route', { from: 'dock', to }), refusal(message));
  t.throws(() => asker.ask('nearest', { from: 'dock', targets: 'doc' }), refusal(/`targets` names "doc".* are dock/));
  t.throws(() => asker.ask('matrix', { sources: ['dock', 'x'] }), refusal(/`sources\[1\]`/));
  asker.change({ places: { dock: null } });
  t.throws(() => asker.ask('reach', { from: 'dock', maxCost: 1 }), refusal(/a group.*one of them: dock.1, dock.2\./));
  t.throws(() => new Asker(drawnMap(['.'])).ask('route', { from: '0,0', to: '0,0' }), refusal(/There are no places/));
});

t.test('a batch is checked whole before any route is sought', async (t) => {
  const asker = harbour().change({ profiles: { free: { moves: 'any' } } });
  // With room for no path, the first route would be refused as too long.
  const ask = (last) => asker.ask('routes', { pairs: [{ from: 'dock', to: 'hall' }, last] }, { listedCells: 0 });
  t.throws(() => ask({ from: 'dock', to: at(0.5, 0) }), refusal(/`pairs\[1\].to` is \(0.5, 0\)/));
  t.throws(() => ask({ from: 'dock', to: 'hall', via: [at(0.5, 0)] }), refusal(/`pairs\[1\].via\[0\]`/));
  t.throws(() => ask({ from: 'dok', to: 'hall' }), refusal(/`pairs\[1\].from` names "dok"/));
  t.throws(() => ask({ from: 'dock', to: 'hall', profile: 'fre' }), refusal(/In `pairs\[1\]`.*"free"/));
  t.throws(() => ask({ from: 'dock', to: at(0.5, 0), profile: 'free' }), { code: 'LIMIT_EXCEEDED' });
});

t.test('locate does no work for the places that it does not touch, and follows changes', async (t) => {
  const asker = new Asker(drawnMap(Array(64).fill('.'.repeat(64)))).change({
    places: { here: { shape: rect(0, 0, 1, 1) } },
  });
  const locate = () => {
    let units = 0;
    const meter = { spend: (more) => (units += more), reserve() {} };
    return { ...asker.ask('locate', { points: [at(1, 1)] }, { meter }).points[0], units };
  };
  const [, alone] = [locate(), locate()];
  const others = Array.from({ length: 2000 }, (_, n) => [
    `p${n}`,
    { shape: rect(5 + (n % 50), 5 + Math.floor(n / 50)) },
  ]);
  asker.change({ places: Object.fromEntries(others) });
  t.same([locate().places, locate()], [['here'], alone]);
  asker.change({
    places: { here: null, there: { shape: rect(1, 1, 9, 9) } },
    zones: { wet: { shape: rect(1, 1), cost: 2 } },
  });
  t.strictSame([locate().places, locate().zones], [['there'], ['wet']]);
});

/** A random world with places, as the engine and as the oracle have it. */
function withPlaces(random) {
  const places = Array.from({ length: 6 }, (_, index) => {
    const units = random.units();
    const [at, shape] = [{ at: random.point(units) }, { shape: random.shape(units) }];
    return { name: `p.${index}`, units, ...random.pick([at, shape, shape, { ...at, ...shape }]) };
  });
  const { rows, ...fields } = random.world;
  const { snap: _, ...traveller } = random.traveller();
  const asker = new Asker(drawnMap(rows, { ...fields, places }));
  const locate = (points) => asker.ask('locate', { points, ...traveller }).points;
  return { places, traveller, locate, oracle: new Oracle(random.world, traveller) };
}

/** On the plane. */
function middleOf({ shape, units }, oracle) {
  const points = shape.points ?? (shape.center ? [shape.center] : [shape.from, shape.to]);
  const [x, y] = ['x', 'y'].map(
    (axis) => (least(points, (point) => point[axis]) - least(points, (point) => -point[axis])) / 2,
  );
  if (units === 'world' || oracle.world.kind === 'square') return oracle.onPlane({ x, y }, units);
  // On hexes, a half is an offset from the higher column or row.
  const [whole, pitch] = [at(Math.ceil(x), Math.ceil(y)), Math.sin(Math.PI / 3)];
  const center = oracle.onPlane(whole, units);
  const [across, down] = oracle.world.kind.endsWith('q') ? [pitch, 1] : [1, pitch];
  return at(center.x + (x - whole.x) * across, center.y + (y - whole.y) * down);
}

property('a place stands where the oracle puts it', 200, function* (random) {
  const { places, locate, oracle } = withPlaces(random);
  for (const place of places) {
    let expected = place.at && oracle.cellOf(place.at, place.units);
    if (!place.at) {
      const usable = oracle.covered(place.shape, place.units).filter(({ cost }) => cost > 0);
      const away = ({ center }) => distance(center, middleOf(place, oracle));
      const nearest = least(usable, away);
      [expected] = usable.filter((cell) => away(cell) < nearest + 1e-9).sort((a, b) => a.y - b.y || a.x - b.x);
    }
    const [{ usable, cell }] = locate([place.name]);
    const holds = expected?.cost > 0 ? usable && cell.x === expected.x && cell.y === expected.y : !usable;
    yield holds ? undefined : `${JSON.stringify(place)} is at ${cell.x},${cell.y}, not ${expected?.x},${expected?.y}`;
  }
});

property('locate names the places and active zones that the oracle finds over a cell', 120, function* (random) {
  const { places, traveller, locate, oracle } = withPlaces(random);
  const switches = traveller.zones ?? {};
  const zones = random.world.zones.filter(({ name, active }) => switches[name] ?? switches.z ?? active);
  const [overPlaces, overZones] = [places, zones].map((list) => {
    const covers = list
      .filter(({ shape }) => shape)
      .map(({ name, shape, units }) => [name, oracle.covered(shape, units)]);
    return (cell) => covers.filter(([, cells]) => cells.includes(cell)).map(([name]) => name);
  });
  const points = random.points(traveller.units, 20);
  for (const [index, found] of locate(points).entries()) {
    const cell = oracle.cellOf(points[index]);
    const [actual, expected] = [
      [found.places, found.zones],
      [overPlaces(cell), overZones(cell)],
    ].map((lists) => JSON.stringify(lists));
    yield actual === expected ? undefined : `${JSON.stringify(points[index])} has ${actual}, not ${expected}`;
  }
});
