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
