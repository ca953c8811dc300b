import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import type { Ruler } from './frame.js';
import { HEX_PITCH, type Lattice } from './lattice.js';
import { type Point, TOUCH } from './point.js';
import { ActiveEdges, BOTTOM, BOTTOM_X, EDGE, ScanLine, SLOPE, TOP, TOP_X } from './scan-line.js';
import type { Shape } from './shape.js';
import { CellGatherer, type Spans } from './spans.js';

const EDGES_PER_UNIT = 8;
const BYTES_PER_ROW = 64;
const ROWS_BETWEEN_RESERVATIONS = 2 ** 14;

/** Receives columns `left` to `right` of a row, both included and on the map. A cell may come more than once. */
export type RowVisitor = (y: number, left: number, right: number) => void;

/** The set of cells that some shapes cover. */
export function cellsOf(shapes: readonly Shape[], ruler: Ruler, meter: Meter): Spans {
  const { lattice } = ruler;
  const cells = new CellGatherer();
  let rows = 0;
  for (const shape of shapes) {
    cover(shape, ruler, meter, (y, left, right) => {
      if (++rows % ROWS_BETWEEN_RESERVATIONS === 0) meter.reserve(rows * BYTES_PER_ROW);
      cells.add(lattice.cellAt(left, y), lattice.cellAt(right, y) + 1);
    });
  }
  return cells.finish();
}

/** Visits every cell that a shape overlaps by more than a touch. */
export function cover(shape: Shape, ruler: Ruler, meter: Meter, visit: RowVisitor): void {
  const { width, height } = ruler.lattice;
  const clipped: RowVisitor = (y, left, right) => {
    const first = Math.max(left, 0);
    const last = Math.min(right, width - 1);
    meter.spend(1);
    if (y >= 0 && y < height && first <= last) visit(y, first, last);
  };
  if ('points' in shape) meter.spend(shape.points.length * ruler.effort);
  const lines = new Lines(ruler.lattice, meter, clipped);
  const toPlane = (point: Point): Point => ruler.toPlane(point);

  if (shape.type === 'cells') {
    for (const { x, y } of shape.points.map((point) => ruler.locate(point))) clipped(y, x, x);
  } else if (shape.type === 'circle') {
    lines.coverCircle(toPlane(shape.center), shape.radius / ruler.scale);
  } else if (shape.type === 'polygon') {
    lines.coverPolygon(shape.points.map(toPlane));
  } else if (ruler.units !== 'cells') {
    const { from, to } = shape;
    lines.coverPolygon([from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }].map(toPlane));
  } else {
    const from = ruler.locate(shape.from);
    const to = ruler.locate(shape.to);
    const bottom = Math.min(Math.max(from.y, to.y), height - 1);
    for (let y = Math.max(Math.min(from.y, to.y), 0); y <= bottom; y++) {
      clipped(y, Math.min(from.x, to.x), Math.max(from.x, to.x));
    }
  }
}

/** A cell is the points within half a cell of its centre along each of these. */
const SQUARE_AXES: readonly Point[] = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
];
const HEX_AXES: readonly Point[] = [
  { x: 1, y: 0 },
  { x: 0.5, y: HEX_PITCH },
  { x: -0.5, y: HEX_PITCH },
];

/** The grid as straight lines of cells along x. Hexes that line up in columns are mirrored so that they do too. */
class Lines {
  private readonly axes: readonly Point[];
  private readonly pitch: number;
  /** How far a cell reaches from its line. */
  private readonly reach: number;
  private readonly count: number;
  private readonly length: number;

  constructor(
    private readonly lattice: Lattice,
    private readonly meter: Meter,
    private readonly visit: RowVisitor,
  ) {
    this.axes = lattice.isHex ? HEX_AXES : SQUARE_AXES;
    this.pitch = lattice.isHex ? HEX_PITCH : 1;
    this.reach = lattice.isHex ? 0.5 / HEX_PITCH : 0.5;
    this.count = lattice.shiftsColumns ? lattice.width : lattice.height;
    this.length = lattice.shiftsColumns ? lattice.height : lattice.width;
  }

  coverCircle(planeCenter: Point, radius: number): void {
    const center = this.mirror(planeCenter);
    for (const line of this.between(center.y - radius, center.y + radius)) {
      const rise = Math.abs(center.y - line * this.pitch);
      const half = Math.sqrt(Math.max(radius ** 2 - Math.max(rise - this.reach, 0) ** 2, 0));
      const x = center.x - this.shift(line);
      const overlaps = (place: number): boolean => {
        const offset = this.mirror({ x: x - place, y: rise });
        return this.lattice.distanceToCell(offset.x, offset.y) < radius - TOUCH;
      };
      let first = Math.max(Math.ceil(x - half - 0.5), 0);
      let last = Math.min(Math.floor(x + half + 0.5), this.length - 1);
      this.meter.spend(2 + Math.max(last - first, 0) / 4);
      while (first <= last && !overlaps(first)) first++;
      while (first < last && !overlaps(last)) last--;
      this.emit(line, first, last);
    }
  }

  /** The cells that an edge runs through, and those whose centre is inside. A scan line looks only at its own edges. */
  coverPolygon(planePoints: readonly Point[]): void {
    this.meter.spend(4 * planePoints.length);
    const points = planePoints.map((point) => this.mirror(point));
    const top = points.reduce((least, { y }) => Math.min(least, y), Infinity);
    const bottom = points.reduce((most, { y }) => Math.max(most, y), -Infinity);
    const edges = new ActiveEdges(points);
    const scan = new ScanLine(this.length);
    for (const line of this.between(top, bottom)) {
      edges.advanceTo(line * this.pitch - this.reach, line * this.pitch + this.reach);
      this.meter.spend(1 + edges.end / EDGE / EDGES_PER_UNIT);
      this.meter.spend(this.markEdges(edges, line, scan) / CELLS_PER_UNIT / 8);
      scan.drain((first, last) => this.emit(line, first, last));
    }
  }

  /** Returns how many cells it marked. */
  private markEdges({ numbers, end }: ActiveEdges, line: number, scan: ScanLine): number {
    const { reach, length } = this;
    const y = line * this.pitch;
    const shift = this.shift(line);
    let marked = 0;
    for (let edge = 0; edge < end; edge += EDGE) {
      const x = numbers[edge + TOP_X] - shift;
      const below = y - numbers[edge + TOP];
      const above = numbers[edge + BOTTOM] - y;
      const slope = numbers[edge + SLOPE];
      if (below >= 0 && above > 0) scan.flipFrom(wholeWithin(Math.ceil(x + below * slope), length));
      const enters = below > reach ? x + (below - reach) * slope : x;
      const leaves = above > reach ? x + (below + reach) * slope : numbers[edge + BOTTOM_X] - shift;
      let first = wholeWithin(Math.ceil(Math.min(enters, leaves) - 0.5), length);
      let last = wholeWithin(Math.floor(Math.max(enters, leaves) + 1.5), length) - 1;
      // An edge meets a line in one run of cells, so only the ends of the run need the exact test.
      while (first <= last && !scan.isMarked(first) && !this.entersCell(numbers, edge, first + shift, y)) first++;
      while (first < last && !scan.isMarked(last) && !this.entersCell(numbers, edge, last + shift, y)) last--;
      if (first < last || (first === last && !scan.isMarked(first))) marked += scan.mark(first, last);
    }
    return marked;
  }

  /** Whether an edge gets inside the cell whose centre is at (x, y). */
  private entersCell(edges: Float64Array, edge: number, x: number, y: number): boolean {
    const from = { x: edges[edge + TOP_X], y: edges[edge + TOP] };
    const run = { x: edges[edge + BOTTOM_X] - from.x, y: edges[edge + BOTTOM] - from.y };
    const half = 0.5 - TOUCH;
    let enter = 0;
    let leave = 1;
    for (const axis of this.axes) {
      const start = (from.x - x) * axis.x + (from.y - y) * axis.y;
      const speed = run.x * axis.x + run.y * axis.y;
      if (speed === 0) {
        if (Math.abs(start) >= half) return false;
        continue;
      }
      enter = Math.max(enter, (-half * Math.sign(speed) - start) / speed);
      leave = Math.min(leave, (half * Math.sign(speed) - start) / speed);
    }
    return enter <= leave;
  }

  private emit(line: number, first: number, last: number): void {
    if (!this.lattice.shiftsColumns) this.visit(line, first, last);
    else for (let y = Math.max(first, 0); y <= Math.min(last, this.length - 1); y++) this.visit(y, line, line);
  }

  /** The lines whose cells reach into a band of the plane. */
  private *between(top: number, bottom: number): Generator<number> {
    const last = Math.min(Math.floor((bottom + this.reach) / this.pitch), this.count - 1);
    for (let line = Math.max(Math.ceil((top - this.reach) / this.pitch), 0); line <= last; line++) yield line;
  }

  private shift(line: number): number {
    return (line & 1) * this.lattice.oddShift;
  }

  private mirror(point: Point): Point {
    return this.lattice.shiftsColumns ? { x: point.y, y: point.x } : point;
  }
}

/** A whole number, moved into the range from 0 to `most`. */
function wholeWithin(whole: number, most: number): number {
  return Math.min(Math.max(whole, 0), most) | 0;
}
