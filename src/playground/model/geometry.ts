import type { MapDescription, Point, Shape, Units } from '../api/types.js';

export type GridFacts = Pick<MapDescription, 'id' | 'width' | 'height' | 'grid' | 'frame' | 'units' | 'geo'>;

/** All that says where a map's cells lie, as JSON. */
export function gridFactsOf({ id, width, height, grid, frame, units, geo }: GridFacts): string {
  return JSON.stringify({ id, width, height, grid, frame, units, geo });
}

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** Between two lines of hexes whose centres are 1 apart. */
const HEX_PITCH = Math.sqrt(3) / 2;

/** As in the API, a point on a border, or a rounding error below it, lies in the higher cell. */
const HALF = 0.5 + 1e-9;

/**
 * Converts between cells, the world and the sheet. The sheet is the map as it is shown: neighbouring centres are 1
 * apart, cell (0,0) is centred on the origin, and y grows down the screen.
 */
export class Geometry {
  readonly isHex: boolean;
  /** The length of a cell in the map's units. */
  readonly cellLength: number;
  /** In cells. */
  readonly longerSide: number;
  readonly bounds: Box;
  /** The corners of a cell, from its centre. */
  private readonly outline: readonly Point[];
  /** From one column and one row to the next, on the sheet. */
  private readonly pitch: Point;
  /** How far odd rows lie along x, and odd columns along y. */
  private readonly shift: Point;
  private readonly flip: number;

  constructor(readonly facts: GridFacts) {
    const { grid, frame, units, width, height } = facts;
    const byRows = grid.endsWith('-r');
    const byColumns = grid.endsWith('-q');
    const half = grid.includes('odd') ? 0.5 : -0.5;
    this.isHex = byRows || byColumns;
    this.cellLength = this.cellLengthIn(units);
    this.longerSide = Math.max(width, height);
    this.flip = frame.yAxis === 'up' ? -1 : 1;
    this.pitch = { x: byColumns ? HEX_PITCH : 1, y: (byRows ? HEX_PITCH : 1) * this.flip };
    this.shift = { x: byRows ? half : 0, y: byColumns ? half * this.flip : 0 };
    this.outline = this.isHex ? regularPolygon(6, byRows ? 0.5 : 0) : regularPolygon(4, 0.5);
    this.bounds = this.boxOf({ x: 0, y: 0 }, { x: width - 1, y: height - 1 });
  }

  contains({ x, y }: Point): boolean {
    return x >= 0 && y >= 0 && x < this.facts.width && y < this.facts.height;
  }

  clamp({ x, y }: Point): Point {
    const within = (value: number, count: number): number => Math.min(Math.max(value, 0), count - 1);
    return { x: within(x, this.facts.width), y: within(y, this.facts.height) };
  }

  centerOf({ x, y }: Point): Point {
    return {
      x: x * this.pitch.x + (Math.round(y) & 1) * this.shift.x,
      y: y * this.pitch.y + (Math.round(x) & 1) * this.shift.y,
    };
  }

  cornersOf(cell: Point): Point[] {
    const center = this.centerOf(cell);
    return this.outline.map(({ x, y }) => ({ x: center.x + x, y: center.y + y }));
  }

  /** The cell whose centre is nearest to a point of the sheet, on the map or off it. */
  cellAt(spot: Point): Point {
    const guess = { x: Math.floor(spot.x / this.pitch.x + HALF), y: Math.floor(spot.y / this.pitch.y + HALF) };
    if (!this.isHex) return guess;
    const distance = (cell: Point): number => distanceBetween(this.centerOf(cell), spot);
    return [-1, 0, 1]
      .flatMap((down) => [-1, 0, 1].map((across) => ({ x: guess.x + across, y: guess.y + down })))
      .reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  }

  /** What two corner cells and all between them cover on the sheet, leaving the zigzag of hexes aside. */
  boxOf(one: Point, other: Point): Box {
    const span = (axis: 'x' | 'y'): number[] => {
      const ends = [Math.min(one[axis], other[axis]) - 0.5, Math.max(one[axis], other[axis]) + 0.5];
      return ends.map((end) => end * this.pitch[axis] + this.shift[axis] / 2).sort((a, b) => a - b);
    };
    const [[left, right], [top, bottom]] = [span('x'), span('y')];
    return { left, top, right, bottom };
  }

  /** The least and the greatest column and row of the map that may show in a box of the sheet. */
  cellsIn({ left, top, right, bottom }: Box): { first: Point; last: Point } {
    const one = this.clamp(this.cellAt({ x: left - 1.5, y: top - 1.5 }));
    const other = this.clamp(this.cellAt({ x: right + 1.5, y: bottom + 1.5 }));
    return { first: { x: one.x, y: Math.min(one.y, other.y) }, last: { x: other.x, y: Math.max(one.y, other.y) } };
  }

  /** The row of a picture of the map that shows a row of cells. */
  pictureRow(y: number): number {
    return this.flip > 0 ? y : this.facts.height - 1 - y;
  }

  /** The cell that is so many columns to the right and rows down the screen. */
  beside({ x, y }: Point, step: Point): Point {
    return this.clamp({ x: x + step.x, y: y + step.y * this.flip });
  }

  toSheet(point: Point, units: Units = this.facts.units): Point {
    if (units === 'cells') return this.centerOf(point);
    if (units === 'geo') return this.fromGlobe(point);
    const { origin, yaw, cellSize } = this.facts.frame;
    const { x, y } = rotated({ x: point.x - origin.x, y: point.y - origin.y }, -yaw);
    return { x: x / cellSize - 0.5, y: (y / cellSize - 0.5) * this.flip };
  }

  toWorld(spot: Point): Point {
    const { origin, yaw, cellSize } = this.facts.frame;
    const { x, y } = rotated({ x: (spot.x + 0.5) * cellSize, y: (spot.y * this.flip + 0.5) * cellSize }, yaw);
    return { x: this.tidy(origin.x + x), y: this.tidy(origin.y + y) };
  }

  /** A cell's centre in the map's units. */
  pointOf(cell: Point): Point {
    return this.facts.units === 'cells' ? cell : this.toWorld(this.centerOf(cell));
  }

  /** The cell that holds a point in the map's units. */
  cellOf(point: Point): Point {
    return this.cellAt(this.toSheet(point));
  }

  /** A length in cells, in the map's units. */
  lengthOf(cells: number): number {
    return Number((cells * this.cellLength).toPrecision(6));
  }

  cellLengthIn(units: Units): number {
    return { cells: 1, world: this.facts.frame.cellSize, geo: this.facts.geo?.metersPerCell ?? 1 }[units];
  }

  /** Takes the globe as flat between the map's corners, which is near enough to draw by. */
  private fromGlobe(point: Point): Point {
    const [topLeft, topRight, , bottomLeft] = (this.facts.geo?.corners ?? []).map(([x, y]) => ({ x, y }));
    const [across, down, to] = [topRight, bottomLeft, point].map(({ x, y }) => ({
      x: x - topLeft.x,
      y: y - topLeft.y,
    }));
    const share = (one: Point, other: Point): number =>
      (one.x * other.y - one.y * other.x) / (across.x * down.y - across.y * down.x);
    const { left, top, right, bottom } = this.bounds;
    return { x: left + (right - left) * share(to, down), y: top + (bottom - top) * share(across, to) };
  }

  /** To a hundredth of a cell or finer, which keeps a request short enough to read. */
  private tidy(value: number): number {
    const precision = 10 ** (2 - Math.floor(Math.log10(this.facts.frame.cellSize)));
    return Math.round(value * precision) / precision;
  }
}

export function distanceBetween(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

/** The point that lies a share of the way from one to the other. */
export function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** The middle of a shape's bounding box. */
export function middleOf(shape: Shape): Point {
  if (shape.type === 'circle') return shape.center;
  const { left, top, right, bottom } = boxAround(shape.type === 'rect' ? [shape.from, shape.to] : shape.points);
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

export function boxAround(points: readonly Point[]): Box {
  const most = (measure: (point: Point) => number): number =>
    points.reduce((greatest, point) => Math.max(greatest, measure(point)), -Infinity);
  return {
    left: -most(({ x }) => -x),
    top: -most(({ y }) => -y),
    right: most(({ x }) => x),
    bottom: most(({ y }) => y),
  };
}

export function rotated({ x, y }: Point, angle: number): Point {
  return { x: x * Math.cos(angle) - y * Math.sin(angle), y: x * Math.sin(angle) + y * Math.cos(angle) };
}

/** One whose sides are half a unit from the origin. `turn` is the share of a side by which it is turned. */
function regularPolygon(sides: number, turn: number): Point[] {
  const corner = { x: 0.5 / Math.cos(Math.PI / sides), y: 0 };
  return Array.from({ length: sides }, (_, index) => rotated(corner, (2 * Math.PI * (index + turn)) / sides));
}
