import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { cover } from '#src/grid/cover.js';
import { PLAIN_FRAME, Ruler } from '#src/grid/frame.js';
import { GRID_KINDS, Lattice } from '#src/grid/lattice.js';
import { Oracle } from '../support/oracle.js';
import { distance } from '../support/oracle-geometry.js';
import { RandomWorld, seeds } from '../support/random-world.js';

const P = (x, y) => ({ x, y });

function rulerOf({ rows, kind = 'square', frame = PLAIN_FRAME }, units) {
  return new Ruler(new Lattice({ width: rows[0].length, height: rows.length, kind }), frame, units);
}

/** The map with `#` on the cells that the shape covers. */
function covering(world, shape, units, meter = UNMETERED) {
  const rows = world.rows.map((row) => Array(row.length).fill('.'));
  cover(shape, rulerOf(world, units), meter, (y, left, right) => rows[y].fill('#', left, right + 1));
  return rows.map((row) => row.join('')).join(' ');
}

t.test('a shape covers what it overlaps, and not what it only touches', async (t) => {
  const world = { rows: ['....', '....', '....'] };
  const cases = [
    [{ type: 'rect', from: P(2, 1), to: P(1, 0) }, 'cells', '.##. .##. ....'],
    [{ type: 'rect', from: P(2, 1), to: P(1, 0) }, 'world', '.#.. .... ....'],
    [{ type: 'rect', from: P(-1e12, 1), to: P(1e12, 1e12) }, 'cells', '.... #### ####'],
    [{ type: 'circle', center: P(1, 1), radius: 0.5 }, 'cells', '.... .#.. ....'],
    [{ type: 'circle', center: P(1, 1), radius: 0.51 }, 'cells', '.#.. ###. .#..'],
    [{ type: 'circle', center: P(1.2, 0.2), radius: 0.01 }, 'world', '.#.. .... ....'],
    [{ type: 'circle', center: P(0, 0), radius: 1e12 }, 'world', '#### #### ####'],
    [{ type: 'polygon', points: [P(0, 0), P(3, 0), P(0, 3)] }, 'world', '###. ##.. #...'],
    [{ type: 'cells', points: [P(0.5, 0), P(9, 9), P(2.6, 1.6)] }, 'cells', '.#.. .... ...#'],
  ];
  for (const [shape, units, expected] of cases) t.equal(covering(world, shape, units), expected, JSON.stringify(shape));
});

t.test('a huge shape costs by the map', async (t) => {
  const points = [P(-1e12, -1e12), P(1e12, 0), P(0, 1e12)];
  for (const kind of GRID_KINDS) {
    let spent = 0;
    const meter = { spend: (units) => (spent += units) };
    t.equal(covering({ rows: ['..', '..'], kind }, { type: 'polygon', points }, 'world', meter), '## ##');
    t.ok(spent < 100);
  }
});

t.test('shapes and points agree with the oracle on every kind of grid and frame', async (t) => {
  const faults = [];
  for (const seed of seeds(300)) {
    const random = new RandomWorld(seed);
    const world = { ...random.world, zones: [], links: [] };
    const oracle = new Oracle(world);
    for (const units of ['cells', 'world', 'world']) {
      const shape = random.shape(units);
      const covered = oracle.covered(shape, units);
      const expected = world.rows.map((row, y) =>
        row.replace(/./g, (_, x) => (covered.includes(oracle.at(x, y)) ? '#' : '.')),
      );
      if (covering(world, shape, units) !== expected.join(' ')) faults.push({ seed, units, shape });
    }
    const ruler = rulerOf(world, 'world');
    const point = random.point('world');
    const cell = oracle.cellOf(point, 'world');
    const error = cell && distance(ruler.pointOf(ruler.cellOf(point)), oracle.fromPlane(cell.center));
    if (cell ? error > 1e-9 : ruler.cellOf(point) !== -1) faults.push({ seed, point });
  }
  t.same(faults, []);
});

t.test('a world point on a border, or a touch below it, lies in the higher cell', async (t) => {
  const ruler = rulerOf({ rows: ['.....'], frame: { ...PLAIN_FRAME, cellSize: 0.05 } }, 'world');
  t.same(
    [0.15, 0.15 - 4e-11, 0.15 - 1e-9].map((x) => ruler.locate(P(x, 0)).x),
    [3, 3, 2],
  );
  t.same(ruler.pointOf(ruler.cellOf(P(0.15, 0))), P(0.175, 0.025), 'and a centre has no rounding noise');
});

t.test('far from zero, points and shapes fall on the cells that they do at zero', async (t) => {
  const rows = Array(12).fill('.'.repeat(260));
  const typed = (value) => Number(value.toFixed(4));
  const readings = (origin) => {
    const world = { rows, frame: { ...PLAIN_FRAME, cellSize: 0.05, origin } };
    const ruler = rulerOf(world, 'world');
    const at = (x, y) => P(typed(origin.x + 0.05 * x), typed(origin.y + 0.05 * y));
    return Array.from({ length: 250 }, (_, n) => [
      ruler.locate(at(n, n % 12)),
      ruler.locate(P(origin.x + 0.05 * n, origin.y + 0.05 * (n % 12))),
      covering(world, { type: 'rect', from: at(n, n % 9), to: at(n + 2, 10) }, 'world'),
      covering(world, { type: 'circle', center: at(n + 0.2, 5.5), radius: 0.06 }, 'world'),
      covering(world, { type: 'polygon', points: [at(n, 1), at(n + 6, 7), at(n, 7)] }, 'world'),
      String(ruler.pointOf(ruler.cellOf(at(n, 3))).y) === String(at(n, 3.5).y),
    ]);
  };
  const atZero = readings(P(0, 0));
  t.same(atZero[77].slice(0, 2), [P(77, 5), P(77, 5)]);
  for (const origin of [P(500_000, 5_400_000), P(-8_238_310.35, 4_970_071.6)]) t.same(readings(origin), atZero);
  const far = rulerOf({ rows, frame: { ...PLAIN_FRAME, cellSize: 0.05, origin: P(5_400_000, 0) } }, 'world');
  t.equal(far.locate(P(5_400_000.149_999_9, 0)).x, 2, 'a point that really is below a border stays there');
});

t.test('a polygon costs by the rows that each of its sides spans', async (t) => {
  const ring = Array.from({ length: 20_000 }, (_, n) => {
    const angle = (2 * Math.PI * n) / 20_000;
    return P(256 + 250 * Math.cos(angle), 256 + 250 * Math.sin(angle));
  });
  let spent = 0;
  const world = { rows: Array(512).fill('.'.repeat(512)) };
  const picture = covering(world, { type: 'polygon', points: ring }, 'cells', { spend: (units) => (spent += units) });
  t.equal(picture, covering(world, { type: 'circle', center: P(256, 256), radius: 250 }, 'cells'));
  t.ok(spent < 6 * ring.length);
});
