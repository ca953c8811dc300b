import t from 'tap';
import { Asker } from '../support/asking.js';
import { at, rect } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';
import { property } from '../support/judge.js';
import { Oracle } from '../support/oracle.js';
import { distance, rotate, signedArea } from '../support/oracle-geometry.js';

const DEGREE = Math.PI / 180;
const [EQUATORIAL_RADIUS, ECCENTRICITY_SQUARED] = [6_378_137, 0.00669437999014];

/** A point of the plane in degrees, by the ellipsoid's curvature at the anchor: good to a millimetre within 50 m. */
function lonLatOf({ anchor, at: pinned, metersPerCell, turn }, yAxis, { x, y }) {
  const offset = rotate({ x: x - pinned.x, y: (y - pinned.y) * (yAxis === 'up' ? 1 : -1) }, turn);
  const root = Math.sqrt(1 - ECCENTRICITY_SQUARED * Math.sin(anchor.y * DEGREE) ** 2);
  const east = (EQUATORIAL_RADIUS / root) * Math.cos(anchor.y * DEGREE) * DEGREE;
  const north = ((EQUATORIAL_RADIUS * (1 - ECCENTRICITY_SQUARED)) / root ** 3) * DEGREE;
  return at(
    ((anchor.x + (offset.x * metersPerCell) / east + 540) % 360) - 180,
    anchor.y + (offset.y * metersPerCell) / north,
  );
}

/** Nine cells of 2 m each way, with north at the top. Its middle lies on the antimeridian. */
function square() {
  const geo = { anchor: at(180, -17), at: at(4, 4), metersPerCell: 2, turn: 0 };
  return {
    asker: new Asker(drawnMap(Array(9).fill('.'.repeat(9)), { geo })),
    on: (x, y) => lonLatOf(geo, 'down', at(x, y)),
  };
}

property('a route in geo units is the one in world units, in degrees and metres', 120, function* (random) {
  const yAxis = random.pick(['down', 'up']);
  const anchor = at(random.pick([-179.99999, 0, 11.5]), random.pick([-50, 0, 47.3]));
  const geo = {
    anchor,
    at: at(random.int(9), random.int(9)),
    metersPerCell: random.pick([0.05, 0.5]),
    turn: random.random() * 7,
  };
  const { rows, ...fields } = random.world;
  const asker = new Asker(drawnMap(rows, { ...fields, geo, frame: { ...fields.frame, yAxis } }));
  const oracle = new Oracle(random.world, { units: 'world' });
  const inDegrees = (point) => lonLatOf(geo, yAxis, oracle.onPlane(point));
  const meters = geo.metersPerCell / oracle.scale;
  for (let round = 0; round < 4; round++) {
    const [from, stop, to] = random.points('world', 3);
    const [radius, maxCost] = [random.amount('world', [0, 0, 0.6]), random.amount('world', [9.3, 999])];
    const body = (scale) => ({ maxCost: maxCost * scale, ...(fields.kind === 'square' && { radius: radius * scale }) });
    const inWorld = asker.ask('route', { units: 'world', from, via: [stop], to, pathStyle: 'cells', ...body(1) });
    const ends = { from: inDegrees(from), via: [inDegrees(stop)], to: inDegrees(to) };
    const { status, cost, path } = asker.ask('route', { units: 'geo', ...ends, pathStyle: 'cells', ...body(meters) });
    const isOnRoute = (point) => path.some((other) => distance(other, inDegrees(point)) % 360 < 1e-9);
    const holds =
      status === inWorld.status && Math.abs(cost - inWorld.cost * meters) < 1e-7 && inWorld.path.every(isOnRoute);
    yield holds ? undefined : JSON.stringify({ inWorld, status, cost, path });
  }
});

t.test('headings are from east toward north, and the line comes as GeoJSON', async (t) => {
  const { asker, on } = square();
  const request = { units: 'geo', from: on(1, 7), via: [on(7, 7)], to: on(7, 1), moves: 'any', geojson: true };
  const { path, length, geometry, directions } = asker.ask('route', { ...request, headings: true, directions: true });
  t.same(
    path.map(({ yaw }) => Math.round(yaw / DEGREE) + 0),
    [0, 90, 90],
  );
  t.equal(length.toFixed(3), '24.000');
  t.equal(directions[1].text, 'Turn left, and go 12 m.');
  t.strictSame(geometry, { type: 'LineString', coordinates: path.map(({ x, y }) => [x, y]) });
  const lineTo = (to) =>
    asker.ask('route', { from: at(0, 0), to, pathStyle: 'none', geojson: true }).geometry?.coordinates;
  t.same([at(3, 0), at(0, 0), at(99, 0)].map(lineTo), [
    [
      [0, 0],
      [3, 0],
    ],
    [
      [0, 0],
      [0, 0],
    ],
    undefined,
  ]);
});

t.test('features and edits can be written in geo units', async (t) => {
  const { asker, on } = square();
  const units = 'geo';
  asker.change({
    units,
    edits: [{ shape: { type: 'circle', center: on(0, 0), radius: 1.5 }, terrain: 'wall' }],
    zones: { northward: { shape: { type: 'rect', from: on(-1, 2.9), to: on(9, 3.1) }, direction: at(0, 1), units } },
    links: { slide: { from: on(8, 0), to: on(8, 8), cost: 6, oneWay: true, units } },
    places: { pond: { shape: { type: 'polygon', points: [on(2, 5), on(6, 5), on(6, 7), on(2, 7)] }, units } },
    profiles: { wide: { radius: 3, units } },
  });
  t.same(asker.ask('matrix', { sources: [at(7, 0), at(7, 8), at(1, 0)], targets: [at(7, 0), at(7, 8)] }).costs, [
    [0, 5],
    [8, 0],
    [null, null],
  ]);
  const [pond, edge] = asker.ask('locate', { points: ['pond', at(8, 6)], profile: 'wide' }).points;
  t.has([pond, edge], [{ cell: at(4, 6), usable: true, places: ['pond'] }, { usable: false }]);
  t.ok(distance(edge.geo, on(8, 6)) < 1e-9);
});

t.test('the other questions answer in degrees and metres', async (t) => {
  const geo = { anchor: at(8, 47), at: at(0, 0), metersPerCell: 2, turn: 1 };
  const asker = new Asker(drawnMap(['...', '.#.', '...'], { geo }));
  const ask = (kind, request) => asker.ask(kind, { units: 'geo', ...request });
  const isAt = (point, x, y) => distance(point, lonLatOf(geo, 'down', at(x, y))) < 1e-9;
  const [from, far] = [at(8, 47), lonLatOf(geo, 'down', at(2, 2))];
  t.same(ask('matrix', { sources: [from], targets: [far] }).costs, [[8]]);
  t.ok(isAt(ask('sample', { from, minCost: 7 }).points[0], 2, 2));
  t.ok(isAt(ask('check', { points: [from, far] }).blockedAt, 1, 1));
  t.equal(ask('visible', { from, range: 2 }).count, 3);
  t.has(ask('locate', { points: [far] }).points, [{ cell: at(2, 2), clearance: 1 }]);
  const [rings] = ask('reach', { from, maxCost: 8, as: 'outline' }).outline.coordinates;
  t.same(
    rings.map((ring) => Math.sign(signedArea(ring.map(([x, y]) => at(x, y))))),
    [1, -1],
  );
  t.match(ask('route', { from, to: at(47, 8) }), {
    status: 'goal_outside',
    message: /corners near \(7.9999\d*, 4[67]/,
  });
});

t.test('what is no longitude and latitude is refused, as is a map with no pins', async (t) => {
  const { asker, on } = square();
  const refusal = (message) => ({ code: 'INVALID_REQUEST', message });
  const [units, from, wrong] = ['geo', on(0, 0), at(-17, 179)];
  t.throws(() => asker.ask('route', { units, from, to: wrong }), refusal(/`to` has the point \(-17, 179\).*latitude/));
  t.throws(() => asker.ask('route', { units, from, to: from, avoid: [rect(0, 0, 181, 0)] }), refusal(/`avoid`/));
  t.throws(() => asker.change({ places: { a: { at: wrong, units } } }), refusal(/places.a.*`at`/));
  t.throws(
    () => asker.change({ units, edits: [{ shape: rect(0, 91), terrain: 'wall' }] }),
    refusal(/edits\[0\].shape/),
  );
  const unpinned = new Asker(drawnMap(['..']));
  t.throws(() => unpinned.ask('route', { units, from, to: from }), refusal(/needs a map that is pinned/));
  t.throws(() => unpinned.change({ places: { a: { at: from, units } } }), refusal(/needs a map that is pinned/));
});

t.test('features in geo units lie off a map that has lost its pins', async (t) => {
  const units = 'geo';
  const shape = { type: 'circle', center: at(0, 0), radius: 1e12 };
  const zones = [{ name: 'all', shape, blocked: true, active: true, units }];
  const asker = new Asker(
    drawnMap(['..'], {
      zones,
      places: [
        { name: 'a', at: at(0, 0), units },
        { name: 'b', shape, units },
      ],
    }),
  );
  const statusTo = (to) => asker.ask('route', { from: at(0, 0), to, directions: true }).status;
  t.same([at(1, 0), 'a', 'b'].map(statusTo), ['found', 'goal_outside', 'goal_blocked']);
  t.strictSame(asker.ask('locate', { points: [at(0, 0)] }).points[0].places, []);
});
