import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { HEX_PITCH, NO_CELL } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';

// `walls` is a traveller's surface before its radius is applied, so what is not usable there is really blocked.

/** In rows or columns, no point of a cell is farther than this from where its column and row would put a square. */
const CELL_REACH = 1.5;

/** From a cell's centre to the nearest point of a blocked cell or of the map's edge. */
export function clearanceAt(walls: Surface, cell: number, meter: Meter): number {
  const { lattice } = walls;
  const pitch = lattice.isHex ? HEX_PITCH : 1;
  const center = lattice.centerOfCell(cell);
  const [column, row] = [lattice.xOf(cell), lattice.yOf(cell)];
  let least = Infinity;
  let reach = Infinity;
  const scan = (y: number, way: number): void => {
    let x = column;
    for (; x >= -1 && x <= lattice.width; x += way) {
      if ((x - column) * (x - column) + (y - row) * (y - row) > reach * reach) break;
      if (walls.isUsable(lattice.cellAt(x, y))) continue;
      const wall = lattice.centerOf(x, y);
      least = Math.min(least, lattice.distanceToCell(wall.x - center.x, wall.y - center.y));
      reach = least / pitch + CELL_REACH;
    }
    meter.spend(1 + Math.abs(x - column) / CELLS_PER_UNIT);
  };
  for (let rows = 0; rows <= reach; rows++) {
    for (const y of new Set([Math.max(row - rows, -1), Math.min(row + rows, lattice.height)])) {
      scan(y, -1);
      scan(y, 1);
    }
  }
  return least;
}

/**
 * A blocked square that is nearer than `radius` to a line which enters none, or `NO_CELL`. It shares nothing with the
 * planners' quicker `WallBits.near`, since it checks their answers.
 */
export function wallNear(walls: Surface, from: Point, to: Point, radius: number, meter: Meter): number {
  const { lattice } = walls;
  const reach = radius + 0.5;
  const rise = to.y - from.y;
  const xAt = (y: number, level: number): number =>
    from.x + (to.x - from.x) * (rise === 0 ? level : Math.min(Math.max((y - from.y) / rise, 0), 1));
  const bottom = Math.min(Math.max(from.y, to.y) + reach, lattice.height);
  for (let y = Math.max(Math.ceil(Math.min(from.y, to.y) - reach), -1); y <= bottom; y++) {
    const one = xAt(y - reach, 0);
    const other = xAt(y + reach, 1);
    const left = Math.max(Math.ceil(Math.min(one, other) - reach), -1);
    const right = Math.min(Math.max(one, other) + reach, lattice.width);
    meter.spend(1 + (right - left) / CELLS_PER_UNIT);
    for (let x = left; x <= right; x++) {
      if (walls.isUsable(lattice.cellAt(x, y))) continue;
      meter.spend(1);
      const ends = Math.min(lattice.distanceToCell(from.x - x, from.y - y), lattice.distanceToCell(to.x - x, to.y - y));
      if (Math.min(ends, distanceToCorners(from, to, x, y)) < radius - TOUCH) return lattice.cellAt(x, y);
    }
  }
  return NO_CELL;
}

/** From a segment to the nearest corner of the square at (x, y). */
function distanceToCorners(from: Point, to: Point, x: number, y: number): number {
  const across = to.x - from.x;
  const down = to.y - from.y;
  let least = Infinity;
  for (let corner = 0; corner < 4; corner++) {
    const cornerX = x - 0.5 + (corner & 1) - from.x;
    const cornerY = y - 0.5 + (corner >> 1) - from.y;
    const share = Math.min(Math.max((cornerX * across + cornerY * down) / (across ** 2 + down ** 2 || 1), 0), 1);
    least = Math.min(least, (cornerX - share * across) ** 2 + (cornerY - share * down) ** 2);
  }
  return Math.sqrt(least);
}
