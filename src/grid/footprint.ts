import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { cellsOf } from './cover.js';
import type { Ruler } from './frame.js';
import { HEX_PITCH, type Lattice, NO_CELL } from './lattice.js';
import { distanceBetween, type Point, TOUCH } from './point.js';
import { pointsOf, type Shape } from './shape.js';
import { forEachSpan, type Spans } from './spans.js';

export type Box = readonly [left: number, top: number, right: number, bottom: number];

type CellTest = (cell: number) => boolean;

const known = new WeakMap<Shape, Footprint>();

/** Where a shape lies on a map. Each thing is worked out when it is first needed, and kept for as long as the shape. */
export class Footprint {
  private knownBox: Box | undefined;
  private knownCells: Spans | undefined;
  private central: number | undefined;

  private constructor(
    private readonly shape: Shape,
    private readonly ruler: Ruler,
  ) {}

  static of(shape: Shape, ruler: Ruler): Footprint {
    let footprint = known.get(shape);
    if (footprint?.ruler !== ruler) {
      footprint = new Footprint(shape, ruler);
      known.set(shape, footprint);
    }
    return footprint;
  }

  /** On the plane. */
  box(meter: Meter): Box {
    if (this.knownBox === undefined) {
      meter.spend(pointsOf(this.shape).length * (1 + this.ruler.effort));
      this.knownBox = boxRound(this.hull());
    }
    return this.knownBox;
  }

  cells(meter: Meter): Spans {
    this.knownCells ??= cellsOf([this.shape], this.ruler, meter);
    return this.knownCells;
  }

  /** The middle of the box round it along the axes of its own units, as a point of the plane. */
  middle(meter: Meter): Point {
    const { ruler } = this;
    const points = this.ownPoints();
    meter.spend(points.length + ruler.effort);
    // A shape that lies across the antimeridian is not one that goes round the globe.
    const unwrapped = ({ x, y }: Point): Point => ({ x: x + 360 * Math.round((points[0].x - x) / 360), y });
    const [left, top, right, bottom] = boxRound(ruler.units === 'geo' ? points.map(unwrapped) : points);
    return points.length === 0 ? { x: 0, y: 0 } : ruler.toPlane({ x: (left + right) / 2, y: (top + bottom) / 2 });
  }

  /** Its cell nearest to the middle, or `NO_CELL` where it covers none. */
  centralCell(meter: Meter): number {
    this.central ??= this.nearestCell(this.middle(meter), () => true, meter);
    return this.central;
  }

  /** Its cell nearest to a point of the plane that passes a test, then of least y and of least x; or `NO_CELL`. */
  nearestCell(point: Point, passes: CellTest, meter: Meter, within = Infinity): number {
    const { lattice } = this.ruler;
    const cells = this.cells(meter);
    let [nearest, least] = [NO_CELL, within + 2 * TOUCH];
    meter.spend(cells.length / CELLS_PER_UNIT);
    forEachSpan(cells, (first, end) => {
      const [from, to] = stretchNear(lattice, first, end, point, least);
      meter.spend(Math.max(to - from, 0) / 8);
      for (let cell = from; cell < to; cell++) {
        const distance = distanceBetween(point, lattice.centerOfCell(cell));
        if (distance < least - TOUCH && passes(cell)) [nearest, least] = [cell, distance];
      }
    });
    return nearest;
  }

  /** In cell units, a rect's corners and listed points stand for their cells. */
  private ownPoints(): readonly Point[] {
    const { shape, ruler } = this;
    const areCells = ruler.units === 'cells' && (shape.type === 'rect' || shape.type === 'cells');
    return areCells ? pointsOf(shape).map((point) => ruler.locate(point)) : pointsOf(shape);
  }

  /** Points of the plane, the box round which is that round the shape. */
  private hull(): Point[] {
    const { shape, ruler } = this;
    if (shape.type === 'circle') {
      const [{ x, y }, radius] = [ruler.toPlane(shape.center), shape.radius / ruler.scale];
      return [-radius, radius].map((offset) => ({ x: x + offset, y: y + offset }));
    }
    const points = this.ownPoints();
    const [from, to] = points;
    const corners = shape.type === 'rect' ? [from, { x: from.x, y: to.y }, { x: to.x, y: from.y }, to] : points;
    return corners.map((corner) => ruler.toPlane(corner));
  }
}

/** Round no points, its left is greater than its right. */
export function boxRound(points: readonly Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return [left, top, right, bottom];
}

/** The part of a stretch of one row, from `first` up to `end`, that has all its cells within a distance of a point. */
function stretchNear(lattice: Lattice, first: number, end: number, point: Point, distance: number): [number, number] {
  const start = lattice.centerOfCell(first);
  const [pitch, wobble] = lattice.shiftsColumns ? [HEX_PITCH, 0.5] : [1, 0];
  const rise = Math.max(Math.abs(start.y - point.y) - wobble, 0);
  if (rise > distance) return [first, first];
  const half = Math.sqrt(distance ** 2 - rise ** 2);
  return [
    first + Math.max(Math.ceil((point.x - half - start.x) / pitch), 0),
    Math.min(first + Math.floor((point.x + half - start.x) / pitch) + 1, end),
  ];
}
