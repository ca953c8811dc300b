import t from 'tap';
import { PLAIN_FRAME } from '#src/grid/frame.js';
import { Asker } from '../support/asking.js';
import { at, rect, serpentine } from '../support/calls.js';
import { corridor } from '../support/corridors.js';
import { draw, drawnMap } from '../support/drawn-map.js';
import { property } from '../support/judge.js';
import { Oracle } from '../support/oracle.js';
import { distance } from '../support/oracle-geometry.js';

const ALL_MOVES = [4, 8, 'any'];

/** The directions from A to B of a drawing. */
function directionsOn(picture, request = {}, change = undefined, fields = {}) {
  const { at: letter } = draw(picture);
  const asker = new Asker(drawnMap(picture, fields));
  if (change) asker.change(change(letter));
  return asker.ask('route', { from: letter('A'), to: letter('B'), directions: true, ...request }).directions;
}

const turnsIn = (directions) => directions.slice(1, -1).map(({ action }) => action);
const textOf = (directions) => directions.map(({ text }) => text).join(' ');

const CORNER = `
  A........N#W
  ########.###
  ########.###
  ########.###
  ########.###
  ########.###
  ########B###`;

t.test('a corner, in words', async (t) => {
  const places = (letter) => ({
    places: { 'room.204': { at: letter('N'), label: 'Room $& <204>' }, exit: { at: letter('B') } },
  });
  t.strictSame(directionsOn(CORNER, { to: 'exit' }, places), [
    { action: 'start', distance: 8, pathIndex: 0, text: 'Go 8 cells.' },
    {
      action: 'right',
      distance: 6,
      pathIndex: 1,
      near: 'room.204',
      text: 'Turn right at Room $& <204>, and go 6 cells.',
    },
    { action: 'arrive', distance: 0, pathIndex: 2, text: 'You have arrived at exit.' },
  ]);
  const frame = { cellSize: 0.125, origin: at(0, 0), yaw: 0, yAxis: 'up' };
  const inWorld = directionsOn(
    CORNER,
    { units: 'world', from: at(0.0625, 0.0625), to: at(1.0625, 0.8125) },
    undefined,
    { frame },
  );
  t.equal(textOf(inWorld), 'Go 1 m. Turn left, and go 0.8 m. You have arrived.');
  t.equal(textOf(directionsOn(CORNER, { to: at(0, 0) })), 'Start here. You have arrived.');
  t.equal(
    textOf(directionsOn(CORNER, { partial: true, maxCost: 1 })),
    'Go 1 cell. The route ends here, short of your goal.',
  );
  t.strictSame(directionsOn(CORNER, { to: at(11, 0) }), []);
});

t.test('`pathIndex` follows the style of the path', async (t) => {
  const indexes = (request) => directionsOn(CORNER, request).map(({ pathIndex }) => pathIndex);
  t.same([{ pathStyle: 'cells' }, { spacing: 2 }, { pathStyle: 'none' }].map(indexes), [
    [0, 8, 14],
    [0, 4, 7],
    [0, 1, 2],
  ]);
});

t.test('`near` is a place that is close and in sight', async (t) => {
  const near = (places) => /right(.*), and/.exec(directionsOn(CORNER, {}, () => ({ places }))[1].text)[1];
  t.equal(near({ hidden: { at: at(11, 0) }, far: { at: at(1, 0) } }), '');
  t.equal(near({ behind: { shape: rect(10, 0, 11, 0) } }), '', 'a room is not seen by its wall');
  t.equal(near({ pillar: { shape: rect(10, 0) } }), ' at pillar');
  t.equal(near({ a: { at: at(5, 0) }, b: { at: at(9, 0) }, floor: { shape: rect(0, 0, 11, 6) } }), ' at b');
  t.equal(near({ floor: { shape: rect(0, 0, 11, 6) }, wing: { shape: rect(0, 0, 9, 6) } }), ' in wing');
  t.equal(near({ b: { at: at(9, 0) }, stairs: { shape: rect(8, 1, 8, 6) } }), ' into stairs');
});

t.test('the place that one set off from is `near` if no other is, but the text does not tell of it', async (t) => {
  const hall = { at: at(0, 0), shape: rect(0, 0, 11, 6) };
  const turn = (places) => directionsOn(CORNER, { from: 'hall' }, () => ({ places }))[1];
  t.has(turn({ hall }), { near: 'hall', text: 'Turn right, and go 6 cells.' });
  t.equal(turn({ hall, site: { shape: rect(0, 0, 99, 99) } }).near, 'site');
});

t.test('the grid and small kinks make no turns', async (t) => {
  const open = ['A'.padEnd(20, '.'), ...Array(12).fill('.'.repeat(20)), 'B'.padStart(20, '.')];
  const kinked = `
    ..............##############
    A...........................
    ...................#.......B
    ############................`;
  const narrow = `
    A........#######
    ########.......B`;
  for (const picture of [open, kinked, narrow])
    for (const moves of ALL_MOVES) t.same(turnsIn(directionsOn(picture, { moves })), []);
  t.equal(turnsIn(directionsOn(open, { turnCost: 1 })).length, 1, 'but a turn that was paid for is told');
});

t.test('turns are slight, plain or about by their angle', async (t) => {
  const field = Array(41).fill('.'.repeat(41)).with(20, 'A'.padEnd(41, '.')).with(0, 'B'.padEnd(41, '.'));
  const turnTo = (x, y) => turnsIn(directionsOn(field, { via: [at(20, 20)], to: at(20 + x, 20 + y), moves: 8 })).join();
  t.same(
    [
      [20, 2],
      [20, 19],
      [20, 20],
      [-20, 20],
      [-20, 19],
      [-20, 0],
      [0, -20],
      [20, -10],
    ].map(([x, y]) => turnTo(x, y)),
    ['', 'slight_right', 'right', 'right', 'turn_around', 'turn_around', 'left', 'slight_left'],
  );
});

t.test(
  'dear ground and one-way zones are reasons to turn, and a wide traveller is not sent through a slit',
  async (t) => {
    const road = ['A'.padEnd(12, '.'), ...Array(10).fill('.'.padStart(12, '~')), 'B'.padStart(12, '~')];
    t.same(turnsIn(directionsOn(road, {}, undefined, { symbols: { '~': { name: 'mud', cost: 9 } } })), ['right']);
    const square = road.map((row) => row.replaceAll('~', '.'));
    const oneWay = () => ({ zones: { up: { shape: rect(0, 1, 10, 11), direction: at(0, -1) } } });
    t.same(turnsIn(directionsOn(square, {}, oneWay)), ['right']);
    const hall = Array(15)
      .fill('.'.repeat(21))
      .with(7, `#.${'#'.repeat(15)}....`)
      .with(1, '.A'.padEnd(21, '.'))
      .with(13, '.B'.padEnd(21, '.'));
    t.same(
      [0, 1].map((radius) => turnsIn(directionsOn(hall, { radius })).length > 0),
      [false, true],
    );
  },
);

t.test('a link is a ride, and taking or leaving it no turn', async (t) => {
  const floors = `
    A...S#T
    ######.
    ######B`;
  const stairs = (letter) => ({ links: { stairs: { from: letter('S'), to: letter('T'), cost: 3 } } });
  for (const moves of ALL_MOVES) {
    t.strictSame(directionsOn(floors, { moves }, stairs), [
      { action: 'start', distance: 4, pathIndex: 0, text: 'Go 4 cells.' },
      { action: 'ride', distance: 2, pathIndex: 1, link: 'stairs', text: 'Take stairs, and go 2 cells.' },
      { action: 'arrive', distance: 0, pathIndex: 3, text: 'You have arrived.' },
    ]);
  }
  t.equal(
    textOf(directionsOn(floors, { from: at(4, 0), to: at(6, 0) }, stairs)),
    'Start here. Take stairs. You have arrived.',
  );
});

t.test('the work goes by the length of a winding route', async (t) => {
  const [short, long] = [21, 61].map((side) => {
    const asker = new Asker(drawnMap(serpentine(side)));
    let units = 0;
    const meter = { spend: (more) => (units += more), reserve() {} };
    const { length, directions } = asker.ask(
      'route',
      { from: at(0, 0), to: at(side - 1, side - 1), directions: true },
      { meter },
    );
    t.match(textOf(directions), /^Go \d+ cells. Turn around to the right, and go \d+ cells. Turn around to the left/);
    return units / length;
  });
  t.ok(long < 2 * short);
});

property('corridors of any width and bearing have their own turns and no others', 40, function* (random) {
  const kind = random.oneIn(4) ? random.pick(['hex-odd-r', 'hex-even-q']) : 'square';
  const [width, yAxis] = [random.pick([4, 5, 8]), random.pick(['down', 'up'])];
  const side = random.pick([1, -1]);
  const turns = [side, random.pick([1, -1]), -side]
    .slice(0, 1 + random.int(3))
    .map((sign) => sign * random.pick([80, 90]));
  const legs = [...turns, 0].map((turn) => [width * (5 + random.int(4)), turn]);
  const { rows, from, to } = corridor({
    width,
    heading: random.oneIn(2) ? 90 * random.int(4) : random.int(360),
    legs,
    kind,
  });
  const asker = new Asker(drawnMap(rows, { kind, frame: { ...PLAIN_FRAME, yAxis } }));
  const expected = turns.map((turn) => (turn > 0 === (yAxis === 'down') ? 'right' : 'left')).join();
  for (const moves of kind === 'square' ? ALL_MOVES : [6]) {
    const actual = turnsIn(asker.ask('route', { from, to, moves, directions: true }).directions).join();
    yield actual === expected ? undefined : `with ${moves} moves the turns are ${actual}, not ${expected}`;
  }
});

property('directions cover all that is walked, in order, and change nothing else', 300, function* (random) {
  const { rows, ...fields } = random.world;
  const places = [0, 1, 2].map((index) => ({ name: `p${index}`, shape: random.shape('cells'), units: 'cells' }));
  const asker = new Asker(drawnMap(rows, { ...fields, places }));
  const traveller = random.traveller();
  const oracle = new Oracle(random.world, traveller);
  for (let round = 0; round < 4; round++) {
    const [from, to] = random.points(traveller.units, 2);
    const request = {
      from,
      to,
      ...traveller,
      ...random.routeOptions(traveller.units),
      ...random.maybe(4, { viaOrder: () => 'best' }),
    };
    if (fields.kind === 'square' && random.oneIn(3))
      Object.assign(request, { moves: 'any', corners: undefined, turnCost: undefined, algorithm: undefined });
    const { directions, ...answer } = asker.ask('route', { ...request, directions: true });
    const { path, linksUsed = [] } = answer;
    if (JSON.stringify(answer) !== JSON.stringify(asker.ask('route', request))) yield 'the rest of the answer differs';
    if (path.length === 0) continue;
    const points = path.map((point) => oracle.onPlane(point));
    const startOf = ({ action, pathIndex }) => pathIndex + (action === 'ride');
    const isRight = (direction, index) => {
      const [start, end] = [startOf(direction), (directions[index + 1] ?? direction).pathIndex];
      const walked = points
        .slice(start + 1, end + 1)
        .reduce((sum, point, step) => sum + distance(points[start + step], point), 0);
      return start <= end && Math.abs(walked * oracle.scale - direction.distance) < 1e-7;
    };
    const rides = directions
      .filter(({ action }) => action === 'ride')
      .map(({ link, pathIndex }) => ({ name: link, pathIndex }));
    const isWhole = directions[0].pathIndex === 0 && directions.at(-1).pathIndex === path.length - 1;
    const holds = isWhole && directions.every(isRight) && JSON.stringify(rides) === JSON.stringify(linksUsed);
    yield holds ? undefined : JSON.stringify({ request, path, directions });
  }
});
