import type { Lattice } from '../grid/lattice.js';
import { distanceBetween, type Point, TOUCH } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';

const NO_SIDE = -1;

/** Walks the squares or hexagons that a segment crosses. Side `n` of a cell faces its neighbour in direction `n`. */
export class Ray {
  readonly length: number;
  readonly heading: Point;
  cell: number;
  lengthInCell = 0;
  /** True when `cell` is one of two blocked cells that the segment passes between. */
  isPinched = false;
  /** How fast the segment nears each side. */
  private readonly speeds: readonly number[];
  private readonly end: Point;
  /** The current cell's centre, from the segment's start. */
  private x: number;
  private y: number;
  private travelled = 0;
  /** The side by which the segment leaves the cell and, where it leaves by a corner, the other side there. */
  private exit = NO_SIDE;
  private otherExit = NO_SIDE;

  constructor(
    private readonly lattice: Lattice,
    private readonly surface: Pick<Surface, 'isUsable'>,
    private readonly admits: (cell: number, heading: Point) => boolean,
    from: Point,
    to: Point,
  ) {
    const start = lattice.locate(from);
    const center = lattice.centerOf(start.x, start.y);
    this.length = distanceBetween(from, to);
    this.heading = { x: (to.x - from.x) / (this.length || 1), y: (to.y - from.y) / (this.length || 1) };
    this.speeds = lattice.headings
      .slice(0, lattice.isHex ? 6 : 4)
      .map(({ x, y }) => x * this.heading.x + y * this.heading.y);
    this.end = lattice.locate(to);
    this.cell = lattice.cellAt(start.x, start.y);
    this.x = center.x - from.x;
    this.y = center.y - from.y;
    this.findExit();
  }

  /** Moves on to the next cell. False when there is none. */
  advance(): boolean {
    this.travelled += this.lengthInCell;
    if (this.exit === NO_SIDE) return this.finish();
    if (this.otherExit === NO_SIDE) this.cross(this.exit);
    else if (this.lattice.isHex) this.cross(this.hexSideAtCorner());
    else this.crossSquareCorner(this.exit, this.otherExit);
    this.findExit();
    return true;
  }

  private findExit(): void {
    const { speeds, length } = this;
    let leaves = length;
    this.exit = NO_SIDE;
    this.otherExit = NO_SIDE;
    for (let side = 0; side < speeds.length; side++) {
      const normal = this.lattice.headings[side];
      const gap = this.x * normal.x + this.y * normal.y + 0.5;
      // A segment that ends on a side, or runs along it, does not cross it.
      if (speeds[side] <= 0 || speeds[side] * length <= gap + TOUCH) continue;
      const crosses = gap / speeds[side];
      if (this.exit !== NO_SIDE && Math.abs(crosses - leaves) * speeds[side] * speeds[this.exit] <= TOUCH) {
        this.otherExit = side;
      } else if (crosses < leaves) {
        leaves = crosses;
        this.exit = side;
        this.otherExit = NO_SIDE;
      }
    }
    this.lengthInCell = Math.max(leaves - this.travelled, 0);
  }

  private cross(side: number): void {
    this.cell = this.neighbour(side);
    this.x += this.lattice.headings[side].x;
    this.y += this.lattice.headings[side].y;
  }

  private crossSquareCorner(side: number, other: number): void {
    this.isPinched = !this.surface.isUsable(this.neighbour(side)) && !this.surface.isUsable(this.neighbour(other));
    this.cross(side);
    if (!this.isPinched) this.cross(other);
  }

  /** Past a corner the segment enters one of two hexagons, or runs between them and needs only one. */
  private hexSideAtCorner(): number {
    const { exit, otherExit, speeds } = this;
    const lead = speeds[exit] - speeds[otherExit];
    if (Math.abs(lead) * this.length > TOUCH) return lead > 0 ? exit : otherExit;
    return this.admits(this.neighbour(exit), this.heading) ? exit : otherExit;
  }

  /** An end on the cell's outline may belong to a neighbour. */
  private finish(): boolean {
    const last = this.lattice.cellAt(this.end.x, this.end.y);
    if (last === this.cell) return false;
    const diagonal = this.lattice.offsetsAt(this.cell).indexOf(last - this.cell) - this.speeds.length;
    this.lengthInCell = 0;
    if (diagonal >= 0) this.crossSquareCorner(diagonal, (diagonal + 1) % 4);
    else this.cell = last;
    return true;
  }

  private neighbour(side: number): number {
    return this.cell + this.lattice.offsetsAt(this.cell)[side];
  }
}
