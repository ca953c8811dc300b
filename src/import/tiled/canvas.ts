import { type Limits, overLimit } from '../../base/limits.js';
import { CELLS_PER_UNIT, type Meter } from '../../base/meter.js';
import { cover, type RowVisitor } from '../../grid/cover.js';
import { PLAIN_FRAME, Ruler } from '../../grid/frame.js';
import { Lattice } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Shape } from '../../grid/shape.js';
import { stripAlong } from '../polygons.js';
import type { Area } from './chunks.js';
import type { Outline } from './outlines.js';
import type { Projection } from './projection.js';

/** How many times over the objects may cover the largest map. */
const MOST_COATS = 16;

/** The thickness of a line, in cells. One drawn along a border must block something, so it blocks both sides. */
const HAIRLINE = 2e-4;

/** Tiled saves six digits of a position, so a box that was snapped to the grid can lie this many cells past it. */
const SAVED_PRECISION = 1e-3;

/** Runs of cells, relative to one cell. */
export type Stamp = readonly (readonly [y: number, left: number, right: number])[];

/** Turns outlines on the screen into cells. Every rule that is tried on a map draws on this one budget of work. */
export class Canvas {
  private readonly meter: Meter;
  /** The map with a margin all round as large as itself, so that no stamp loses what another cell needs of it. */
  private readonly wide: Ruler;
  private readonly margin: Point;
  private readonly exact: Ruler;

  constructor(
    private readonly area: Area,
    private readonly projection: Projection,
    limits: Limits,
  ) {
    const { width, height } = area;
    const rulerOf = ({ x, y }: Point): Ruler =>
      new Ruler(
        new Lattice({ width: width + 2 * x, height: height + 2 * y, kind: projection.kind }),
        PLAIN_FRAME,
        'world',
      );
    // An even margin keeps the parity of hexes.
    this.margin = { x: width + (width & 1), y: height + (height & 1) };
    this.wide = rulerOf(this.margin);
    this.exact = rulerOf({ x: 0, y: 0 });
    let budget = (MOST_COATS * limits.cells) / CELLS_PER_UNIT;
    this.meter = {
      reserve(): void {},
      spend(units: number): void {
        budget -= units;
        if (budget < 0) throw overLimit(limits, 'cells', `The objects cover over ${MOST_COATS} times the largest map`);
      },
    };
  }

  /** Counts outlines against the budget as they are made. */
  collect(outlines: Iterable<Outline>): Outline[] {
    return Array.from(outlines, (outline) => {
      this.meter.spend(1 + outline.points.length);
      return outline;
    });
  }

  /** Sets the cells that the outlines overlap, but for those into which they reach less than `overhang`. */
  fill(cells: Uint8Array, outlines: Iterable<Outline>, overhang: number): void {
    const { width } = this.area;
    const paint: RowVisitor = (y, left, right) => cells.fill(1, y * width + left, y * width + right + 1);
    this.trace(this.collect(outlines), this.exact, { x: 0, y: 0 }, paint, overhang);
  }

  /** The cells that the outlines overlap, for use at `cell` and at any other of the same parity. */
  stampOf(outlines: readonly Outline[], cell: Point): Stamp {
    const stamp: Stamp[number][] = [];
    const { x, y } = this.margin;
    this.trace(outlines, this.wide, this.wide.lattice.centerOf(x, y), (row, left, right) =>
      stamp.push([row - y - cell.y, left - x - cell.x, right - x - cell.x]),
    );
    return stamp;
  }

  press(cells: Uint8Array, stamp: Stamp, x: number, y: number): void {
    const { width, height } = this.area;
    for (const [down, from, to] of stamp) {
      const left = Math.max(x + from, 0);
      const right = Math.min(x + to, width - 1);
      const start = (y + down) * width;
      this.meter.spend((8 + to - from) / CELLS_PER_UNIT);
      if (y + down >= 0 && y + down < height && left <= right) cells.fill(1, start + left, start + right + 1);
    }
  }

  private trace(outlines: readonly Outline[], ruler: Ruler, corner: Point, visit: RowVisitor, overhang = 0): void {
    for (const { points, isClosed } of outlines) {
      const onPlane = points.map(this.projection.toPlane);
      const [xs, ys] = (['x', 'y'] as const).map((axis) =>
        trimmed(
          onPlane.map((point) => snapped(point[axis] + 0.5)),
          this.projection.kind === 'square' ? overhang : 0,
        ),
      );
      const onRuler = xs.map((x, at) => ({ x: x + corner.x, y: ys[at] + corner.y }));
      for (const shape of shapesOf(onRuler, isClosed)) cover(shape, ruler, this.meter, visit);
    }
  }
}

function shapesOf(points: readonly Point[], isClosed: boolean): Shape[] {
  if (points.length <= 1) return [{ type: 'cells', points }];
  if (isClosed) return [{ type: 'polygon', points }];
  const strips = points.slice(1).map((to, index) => stripAlong(points[index], to, HAIRLINE));
  return strips.filter(({ length }) => length > 0).map((strip) => ({ type: 'polygon', points: strip }));
}

function snapped(value: number): number {
  return Math.abs(value - Math.round(value)) < SAVED_PRECISION ? Math.round(value) : value;
}

/** One coordinate of an outline's points, without what reaches a little past a border, unless that is all of it. */
function trimmed(values: number[], overhang: number): number[] {
  if (overhang === 0) return values;
  const first = Math.floor(values.reduce((least, value) => Math.min(least, value)) + overhang);
  const last = Math.ceil(values.reduce((most, value) => Math.max(most, value)) - overhang);
  return first < last ? values.map((value) => Math.min(Math.max(value, first), last)) : values;
}
