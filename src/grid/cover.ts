import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import type { Ruler } from './frame.js';
import { HEX_PITCH, type Lattice } from './lattice.js';
import { type Point, TOUCH } from './point.js';
import type { Shape } from './shape.js';

/** Receives columns `left` to `right` of a row, both included and on the map. A cell may come more than once. */
export type SpanVisitor = (y: number, left: number, right: number) => void;

/** Visits every cell that a shape overlaps by more than a touch. */
export function cover(shape: Shape, ruler: Ruler, meter: Meter, visit: SpanVisitor): void {
  const { width, height } = ruler.lattice;
  const clipped: SpanVisitor = (y, left, right) => {
    const first = Math.max(left, 0);
    const last = Math.min(right, width - 1);
    meter.spend(1 + Math.max(last - first, 0) / CELLS_PER_UNIT);
    if (y >= 0 && y < height && first <= last) visit(y, first, last);
  };
  const lines = new Lines(ruler.lattice, meter, clipped);
  const toPlane = (point: Point): Point => ruler.toPlane(point);

  if (shape.type === 'cells') {
    for (const { x, y } of shape.points.map((point) => ruler.locate(point))) clipped(y, x, x);
  } else if (shape.type === 'circle') {
    lines.coverCircle(toPlane(shape.center), shape.radius / ruler.scale);
  } else if (shape.type === 'polygon') {
    lines.coverPolygon(shape.points.map(toPlane));
  } else if (ruler.units === 'world') {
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
    private readonly visit: SpanVisitor,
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
      this.emitOverlapping(line, x - half, x + half, overlaps);
    }
  }

  /** The cells that an edge runs through, and those whose centre is inside. */
  coverPolygon(planePoints: readonly Point[]): void {
    const points = planePoints.map((point) => this.mirror(point));
    let top = Infinity;
    let bottom = -Infinity;
    points.forEach((point, index) => {
      this.coverEdge(points.at(index - 1) as Point, point);
      top = Math.min(top, point.y);
      bottom = Math.max(bottom, point.y);
    });
    for (const line of this.between(top, bottom)) {
      this.meter.spend(points.length / 8);
      const crossings = crossingsAt(points, line * this.pitch);
      const shift = this.shift(line);
      for (let i = 0; i < crossings.length; i += 2) {
        this.emit(line, Math.ceil(crossings[i] - shift), Math.floor(crossings[i + 1] - shift));
      }
    }
  }

  private coverEdge(from: Point, to: Point): void {
    const run = { x: to.x - from.x, y: to.y - from.y };
    for (const line of this.between(Math.min(from.y, to.y), Math.max(from.y, to.y))) {
      const x = from.x - this.shift(line);
      const y = from.y - line * this.pitch;
      const ends = [-this.reach, this.reach].map((side, end) => {
        const share = run.y === 0 ? end : Math.min(Math.max((side - y) / run.y, 0), 1);
        return x + share * run.x;
      });
      this.emitOverlapping(line, Math.min(...ends), Math.max(...ends), (place) => this.entersCell(x - place, y, run));
    }
  }

  /** Whether the segment from (x, y), relative to a cell's centre, gets inside that cell. */
  private entersCell(x: number, y: number, run: Point): boolean {
    const half = 0.5 - TOUCH;
    let enter = 0;
    let leave = 1;
    for (const axis of this.axes) {
      const start = x * axis.x + y * axis.y;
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

  /** A convex figure meets a line in one run of cells, so only the ends of the run need the exact test. */
  private emitOverlapping(line: number, low: number, high: number, overlaps: (place: number) => boolean): void {
    let first = Math.max(Math.ceil(low - 0.5), 0);
    let last = Math.min(Math.floor(high + 0.5), this.length - 1);
    this.meter.spend(2 + Math.max(last - first, 0) / 4);
    while (first <= last && !overlaps(first)) first++;
    while (first < last && !overlaps(last)) last--;
    this.emit(line, first, last);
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

/** Where a polygon's edges cross a horizontal line, from left to right. */
function crossingsAt(points: readonly Point[], y: number): number[] {
  const crossings: number[] = [];
  let from = points[points.length - 1];
  for (const to of points) {
    if (from.y <= y !== to.y <= y) crossings.push(from.x + ((y - from.y) / (to.y - from.y)) * (to.x - from.x));
    from = to;
  }
  return crossings.sort((left, right) => left - right);
}
