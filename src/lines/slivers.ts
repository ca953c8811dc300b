import type { Meter } from '../base/meter.js';
import type { Point } from '../grid/point.js';
import { CIRCUMRADIUS, Corner, dot, normalsAt, type Rounding } from './rounding.js';

/**
 * Where a point lies that is between a corner's arc and its polygon. From there the vertex ahead is out of sight, so a
 * line over the vertices would first go back. Instead the point gets a side of its own, which cuts the polygon's tip off.
 */
export class Sliver {
  private constructor(
    private readonly corner: Corner,
    private readonly radius: number,
    /** The normals of the side before, of the point's own side, and of the side after. */
    private readonly before: Point,
    private readonly own: Point,
    private readonly after: Point,
  ) {}

  /** Those in which a point lies where a disc fits. */
  static holding(point: Point, rounding: Rounding, meter: Meter): Sliver[] {
    const { radius } = rounding;
    return cornersRound(point, rounding, meter).flatMap((corner) => {
      const offset = corner.offsetOf(point);
      if (offset.x <= 0 || offset.y <= 0) return [];
      const normals = normalsAt(rounding, corner, meter);
      const next = normals.findIndex(({ x, y }) => offset.x * y > offset.y * x);
      const [before, after] = [normals[next - 1], normals[next]];
      if (dot(offset, before) >= radius || dot(offset, after) >= radius) return [];
      const distance = Math.hypot(offset.x, offset.y);
      return [new Sliver(corner, radius, before, { x: offset.x / distance, y: offset.y / distance }, after)];
    });
  }

  /** The two points at which its own side meets the polygon. */
  get exits(): Point[] {
    return [this.meetingWith(this.before), this.meetingWith(this.after)];
  }

  /** Where its own side meets that of another point in the same sliver; `undefined` for a point in another. */
  bendToward({ corner, before, own }: Sliver): Point | undefined {
    return corner.cell === this.corner.cell && before.y === this.before.y ? this.meetingWith(own) : undefined;
  }

  private meetingWith(normal: Point): Point {
    const { x, y } = this.corner.vertexBetween(this.own, normal, this.radius);
    return { x, y };
  }
}

/** The outer corners whose polygons may reach a point. None is nearer than the radius. */
function cornersRound(point: Point, { walls, radius }: Rounding, meter: Meter): Corner[] {
  const { lattice } = walls;
  const reach = radius * CIRCUMRADIUS;
  // A corner has the column and row of the cell at whose least x and y it lies.
  const [x, y] = [point.x + 0.5, point.y + 0.5];
  const corners: Corner[] = [];
  for (let row = Math.max(Math.ceil(y - reach), 1); row < Math.min(y + reach, lattice.height); row++) {
    const half = Math.sqrt(Math.max(reach ** 2 - (row - y) ** 2, 0));
    meter.spend(1 + half / 4);
    for (let column = Math.max(Math.ceil(x - half), 1); column < Math.min(x + half, lattice.width); column++) {
      const corner = Corner.at(walls, lattice.cellAt(column, row));
      if (corner) corners.push(corner);
    }
  }
  return corners;
}
