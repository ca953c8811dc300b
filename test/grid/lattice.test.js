import t from 'tap';
import { GRID_KINDS, Lattice } from '#src/grid/lattice.js';

for (const kind of GRID_KINDS) {
  t.test(`${kind}: neighbours, centres and directions agree`, async (t) => {
    const lattice = new Lattice({ width: 5, height: 4, kind });
    const faults = [];
    for (let y = 1; y < 3; y++) {
      for (let x = 1; x < 4; x++) {
        const cell = lattice.cellAt(x, y);
        const center = lattice.centerOf(x, y);
        lattice.offsetsAt(cell).forEach((offset, direction) => {
          const next = cell + offset;
          const there = lattice.centerOf(lattice.xOf(next), lattice.yOf(next));
          const heading = lattice.headings[direction];
          const at = (share) => lattice.locate({ x: center.x + share * heading.x, y: center.y + share * heading.y });
          const holds = {
            heading: Math.hypot(there.x - center.x - heading.x, there.y - center.y - heading.y) < 1e-12,
            length: Math.abs(Math.hypot(heading.x, heading.y) - lattice.lengths[direction]) < 1e-12,
            opposite: next + lattice.offsetsAt(next)[lattice.opposites[direction]] === cell,
            direction: lattice.directionOf(cell, next) === direction,
            nearSide: lattice.cellAt(at(0.49).x, at(0.49).y) === cell,
            farSide: lattice.cellAt(at(0.51).x, at(0.51).y) === next,
          };
          if (Object.values(holds).includes(false)) faults.push({ x, y, direction, holds });
        });
      }
    }
    t.same(faults, []);
  });
}

t.test('odd rows of hex-odd-r lie half a cell toward +x, and cell (0,0) never moves', async (t) => {
  const centerOf = (kind, x, y) => new Lattice({ width: 2, height: 2, kind }).centerOf(x, y);
  t.equal(centerOf('hex-odd-r', 0, 1).x, 0.5);
  t.equal(centerOf('hex-even-r', 0, 1).x, -0.5);
  t.equal(centerOf('hex-odd-q', 1, 0).y, 0.5);
  t.equal(centerOf('hex-even-q', 1, 0).y, -0.5);
  for (const kind of GRID_KINDS) t.same(centerOf(kind, 0, 0), { x: 0, y: 0 });
});
