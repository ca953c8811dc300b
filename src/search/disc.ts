import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { HEX_PITCH, type Lattice, NO_CELL } from '../grid/lattice.js';
import { distanceBetween, type Point, TOUCH } from '../grid/point.js';
import { COST_TOLERANCE } from '../movement/cell-route.js';

export type CellTest = (cell: number) => boolean;

/** The cells whose centre is within a straight distance of a point of the plane, the map's border included. */
export class Disc {
  private readonly reach: number;

  constructor(
    private readonly lattice: Lattice,
    readonly center: Point,
    readonly radius: number,
    /** What else a cell must pass to be in it. */
    private readonly admits?: CellTest,
  ) {
    this.reach = radius + Math.max(radius * COST_TOLERANCE, TOUCH);
  }

  distanceTo(cell: number): number {
    return distanceBetween(this.center, this.lattice.centerOfCell(cell));
  }

  holds(cell: number): boolean {
    return this.distanceTo(cell) <= this.reach && (this.admits?.(cell) ?? true);
  }

  /** Its first cells that pass a test, up to `most` of them. */
  select(passes: CellTest, most: number, meter: Meter): number[] {
    const cells: number[] = [];
    this.scan(meter, (cell) => passes(cell) && this.holds(cell) && cells.push(cell) === most);
    return cells;
  }

  /** Its cell nearest to the centre that passes a test, or `NO_CELL`. The work follows that distance, not the radius. */
  nearest(passes: CellTest, meter: Meter): number {
    const { lattice, center } = this;
    const far = lattice.centerOf(lattice.width, lattice.height);
    const gap = Math.hypot(Math.max(-center.x, center.x - far.x, 0), Math.max(-center.y, center.y - far.y, 0));
    let nearest = NO_CELL;
    let least = Infinity;
    for (let depth = 1; nearest === NO_CELL; depth *= 2) {
      const inner = new Disc(lattice, center, Math.min(gap + depth, this.radius));
      inner.scan(meter, (cell) => {
        if (passes(cell) && inner.holds(cell) && inner.distanceTo(cell) < least) {
          nearest = cell;
          least = inner.distanceTo(cell);
        }
        return false;
      });
      if (inner.radius === this.radius || depth > far.x + far.y + 4) break;
    }
    return nearest;
  }

  /** Visits its cells, and a few around them, until one is the last. */
  private scan(meter: Meter, isLast: CellTest): void {
    const { lattice, center, reach } = this;
    const [xPitch, yPitch] = !lattice.isHex ? [1, 1] : lattice.shiftsColumns ? [HEX_PITCH, 1] : [1, HEX_PITCH];
    const shift = Math.abs(lattice.oddShift);
    const bottom = Math.min((center.y + reach + shift) / yPitch, lattice.height);
    for (let y = Math.max(Math.ceil((center.y - reach - shift) / yPitch), -1); y <= bottom; y++) {
      const rise = Math.max(Math.abs(y * yPitch - center.y) - shift, 0);
      const half = Math.sqrt(Math.max(reach ** 2 - rise ** 2, 0)) + shift;
      const left = Math.max(Math.ceil((center.x - half) / xPitch), -1);
      const right = Math.min((center.x + half) / xPitch, lattice.width);
      meter.spend(1 + (4 * Math.max(right - left, 0)) / CELLS_PER_UNIT);
      for (let x = left; x <= right; x++) if (isLast(lattice.cellAt(x, y))) return;
    }
  }
}
