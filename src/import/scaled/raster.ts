import { type Limits, overLimit } from '../../base/limits.js';
import { CELLS_PER_UNIT } from '../../base/meter.js';
import { distanceBetween, type Point, signedArea } from '../../grid/point.js';
import { OPEN, WALL } from '../../grid/terrain.js';
import type { Area } from '../polygons.js';
import { type Sheet, SLACK } from './sheet.js';

/** How many times over a drawing's lines may cross the cells of the largest map. */
const MOST_COATS = 2;
/** A crossing of an area's edge is kept and sorted, where that of a line is only painted. */
const COST_OF_A_CROSSING = 16;

/** Paints a drawing's lines and areas, which are in the file's units, on the cells of its sheet. */
export class Raster {
  /** As a reading has them. They start as floor. */
  readonly rows: Uint8Array;
  private budget: number;

  constructor(
    private readonly sheet: Sheet,
    private readonly limits: Limits,
  ) {
    this.rows = new Uint8Array(sheet.width * sheet.height).fill(OPEN);
    this.budget = MOST_COATS * limits.cells;
  }

  /** Closes each cell that a line passes through. Along a border it closes both sides. */
  wall(line: readonly Point[]): void {
    const points = line.map((point) => this.sheet.toPicture(point));
    for (let end = 1; end < points.length; end++) this.trace(points[end - 1], points[end], SLACK, WALL);
  }

  /** Paints each cell that an area overlaps by more than a touch. */
  cover(areas: readonly Area[], code: number): void {
    const pictured = this.pictured(areas);
    for (const ring of pictured.flat()) {
      for (const [index, to] of ring.entries()) this.trace(ring.at(index - 1) as Point, to, -SLACK, code);
    }
    this.scan(pictured, 'y', 0, (row, from, to) => this.paint(row, Math.ceil(from - 0.5), Math.floor(to - 0.5), code));
  }

  /**
   * Closes each cell that cannot be crossed within the areas, both along its middle row and its middle column: so no
   * move jumps a gap between two of them, however thin. Each reaches `seam` farther, in the file's units.
   */
  closeAllBut(areas: readonly Area[], seam: number): void {
    const { rows, sheet } = this;
    const pictured = this.pictured(areas);
    const reach = Math.min(seam / sheet.pitch, 0.5) + SLACK;
    const CROSSED = 0;
    rows.fill(WALL);
    this.scan(pictured, 'y', reach, (row, from, to) => this.paint(row, Math.ceil(from), Math.floor(to) - 1, CROSSED));
    this.scan(pictured, 'x', reach, (column, from, to) => {
      const end = Math.min(Math.floor(to), sheet.height) * sheet.width;
      for (let cell = Math.max(Math.ceil(from), 0) * sheet.width + column; cell < end; cell += sheet.width) {
        if (rows[cell] === CROSSED) rows[cell] = OPEN;
      }
    });
    for (let cell = rows.indexOf(CROSSED); cell >= 0; cell = rows.indexOf(CROSSED, cell)) rows[cell] = WALL;
  }

  private pictured(areas: readonly Area[]): Area[] {
    return areas.map((rings) => rings.map((ring) => ring.map((point) => this.sheet.toPicture(point))));
  }

  /** Paints the cells within `reach` of a segment, but for those that only its ends touch. */
  private trace(from: Point, to: Point, reach: number, code: number): void {
    const [top, bottom] = from.y <= to.y ? [from, to] : [to, from];
    const [across, down] = [bottom.x - top.x, bottom.y - top.y];
    const trim = Math.min((4 * SLACK) / distanceBetween(from, to), 0.5);
    const last = Math.min(Math.floor(bottom.y - trim * down + reach), this.sheet.height - 1);
    this.spend(1);
    for (let row = Math.max(Math.floor(top.y + trim * down - reach), 0); row <= last; row++) {
      const enters = top.x + across * (down > 0 ? Math.max((row - reach - top.y) / down, trim) : trim);
      const leaves = top.x + across * (down > 0 ? Math.min((row + 1 + reach - top.y) / down, 1 - trim) : 1 - trim);
      this.paint(row, Math.floor(Math.min(enters, leaves) - reach), Math.floor(Math.max(enters, leaves) + reach), code);
    }
  }

  /** Visits the stretches of each row's middle (`y`) or column's (`x`) that lie in any of the areas. */
  private scan(areas: readonly Area[], axis: keyof Point, reach: number, visit: Stretch): void {
    const [along, count] = axis === 'y' ? (['x', this.sheet.height] as const) : (['y', this.sheet.width] as const);
    const lines = Array.from({ length: count }, () => ({ starts: [] as number[], ends: [] as number[] }));
    for (const rings of areas) {
      for (const [index, ring] of rings.entries()) {
        const isHole = index > 0;
        const winding = Math.sign(signedArea(ring)) * (isHole ? -1 : 1) * (axis === 'y' ? 1 : -1);
        for (let corner = 0; corner < ring.length && winding !== 0; corner++) {
          const [from, to] = [ring.at(corner - 1) as Point, ring[corner]];
          const first = Math.max(Math.ceil(Math.min(from[axis], to[axis]) - 0.5), 0);
          const end = Math.min(Math.ceil(Math.max(from[axis], to[axis]) - 0.5), count);
          const slope = (to[along] - from[along]) / (to[axis] - from[axis]);
          const isStart = (to[axis] - from[axis]) * winding < 0;
          const start = from[along] + (isStart ? -1 : 1) * (isHole ? Math.min(reach, SLACK) : reach);
          this.spend(1 + COST_OF_A_CROSSING * Math.max(end - first, 0));
          for (let line = first; line < end; line++) {
            lines[line][isStart ? 'starts' : 'ends'].push(start + (line + 0.5 - from[axis]) * slope);
          }
        }
      }
    }
    for (const [line, { starts, ends }] of lines.entries()) unite(line, starts, ends, visit);
  }

  private paint(row: number, first: number, last: number, code: number): void {
    const { width } = this.sheet;
    const [left, right] = [Math.max(first, 0), Math.min(last, width - 1)];
    this.spend(left < right ? 1 + (right - left) / CELLS_PER_UNIT : 1);
    if (left === right) this.rows[row * width + left] = code;
    else if (left < right) this.rows.fill(code, row * width + left, row * width + right + 1);
  }

  private spend(cells: number): void {
    this.budget -= cells;
    if (this.budget >= 0) return;
    throw overLimit(this.limits, 'cells', `The drawing's lines cross over ${MOST_COATS} times the largest map`);
  }
}

type Stretch = (line: number, from: number, to: number) => void;

/** Visits the stretches where more have started than have ended. */
function unite(line: number, unsortedStarts: number[], unsortedEnds: number[], visit: Stretch): void {
  const [starts, ends] = [unsortedStarts, unsortedEnds].map((places) => Float64Array.from(places).sort());
  for (let index = 0, first = 0; index < starts.length; index++) {
    if (starts[index + 1] <= ends[index]) continue;
    if (starts[first] < ends[index]) visit(line, starts[first], ends[index]);
    first = index + 1;
  }
}
