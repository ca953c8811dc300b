import { type Point, TOUCH } from './point.js';

export const GRID_KINDS = ['square', 'hex-odd-r', 'hex-even-r', 'hex-odd-q', 'hex-even-q'] as const;
export type GridKind = (typeof GRID_KINDS)[number];

export function withOtherParity(kind: GridKind): GridKind {
  return kind.replace(/odd|even/, (parity) => (parity === 'odd' ? 'even' : 'odd')) as GridKind;
}

export interface GridSize {
  readonly width: number;
  readonly height: number;
  readonly kind: GridKind;
}

/** Stands for a cell where there is none. */
export const NO_CELL = -1;

/** The distance between two rows of hexes whose centres are 1 apart. */
export const HEX_PITCH = Math.sqrt(3) / 2;

const HEX_HALF_SIDE = 0.25 / HEX_PITCH;

const step = (x: number, y: number): Point => ({ x, y });

/** Directions 0 to 3 are straight. Diagonal 4 + n lies between straight n and the next. */
export const SQUARE_STEPS: readonly Point[] = [
  step(1, 0),
  step(0, 1),
  step(-1, 0),
  step(0, -1),
  step(1, 1),
  step(-1, 1),
  step(-1, -1),
  step(1, -1),
];

/** The six neighbours in turn, for a row whose neighbouring rows reach from `low` to `low + 1`. */
function hexRowSteps(low: number): Point[] {
  return [step(1, 0), step(low + 1, 1), step(low, 1), step(-1, 0), step(low, -1), step(low + 1, -1)];
}

/**
 * Where the cells of a grid are and which are neighbours; it knows nothing of walls.
 *
 * A cell is an index into a row-major array with a border of one cell all round, so a neighbour needs no bounds
 * check. "The plane" is the space in which neighbouring centres are 1 apart and cell (0,0) is centred on the origin.
 */
export class Lattice {
  readonly width: number;
  readonly height: number;
  readonly kind: GridKind;
  readonly stride: number;
  /** The length of an array with an element for each cell, border included. */
  readonly size: number;
  readonly isHex: boolean;
  /** True when hexes line up in columns, so that it is the columns that are shifted. */
  readonly shiftsColumns: boolean;
  /** How far odd rows (or columns) lie from even ones: 0 or ±0.5. */
  readonly oddShift: number;
  /** Each direction as a vector on the plane. */
  readonly headings: readonly Point[];
  /** Each direction's length. */
  readonly lengths: Float64Array;
  /** Each direction's opposite. */
  readonly opposites: Uint8Array;
  private readonly rowsPerCell: number;
  private readonly steps: readonly (readonly Point[])[];
  private readonly directionsBySigns = new Int8Array(9).fill(-1);
  private readonly evenOffsets: Int32Array;
  private readonly oddOffsets: Int32Array;

  constructor({ width, height, kind }: GridSize) {
    this.width = width;
    this.height = height;
    this.kind = kind;
    this.stride = width + 2;
    this.rowsPerCell = 1 / this.stride;
    this.size = this.stride * (height + 2);
    this.isHex = kind !== 'square';
    this.shiftsColumns = kind.endsWith('-q');
    this.oddShift = !this.isHex ? 0 : kind.includes('odd') ? 0.5 : -0.5;

    const hexSteps = (shift: number): Point[] =>
      hexRowSteps(shift > 0 ? 0 : -1).map(({ x, y }) => (this.shiftsColumns ? step(y, x) : step(x, y)));
    this.steps = this.isHex ? [hexSteps(-this.oddShift), hexSteps(this.oddShift)] : [SQUARE_STEPS, SQUARE_STEPS];
    const [even, odd] = this.steps.map((steps) => Int32Array.from(steps, ({ x, y }) => y * this.stride + x));
    this.evenOffsets = even;
    this.oddOffsets = odd;
    this.headings = this.steps[0].map(({ x, y }) => this.centerOf(x, y));
    this.lengths = Float64Array.from(this.headings, (_, direction) => (this.isHex || direction < 4 ? 1 : Math.SQRT2));
    for (const [direction, { x, y }] of this.headings.entries()) this.directionsBySigns[signsOf(x, y)] = direction;
    this.opposites = Uint8Array.from(this.isHex ? [3, 4, 5, 0, 1, 2] : [2, 3, 0, 1, 6, 7, 4, 5]);
  }

  contains(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  cellAt(x: number, y: number): number {
    return ((y + 1) * this.stride + x + 1) | 0;
  }

  xOf(cell: number): number {
    return cell - this.cellAt(0, this.yOf(cell));
  }

  yOf(cell: number): number {
    // Faster than dividing. The half keeps a row's first cell from being rounded into the row before.
    return (((cell + 0.5) * this.rowsPerCell) | 0) - 1;
  }

  /** What to add to this cell to reach its neighbour in each direction. */
  offsetsAt(cell: number): Int32Array {
    if (!this.isHex) return this.evenOffsets;
    return (this.shiftsColumns ? this.xOf(cell) : this.yOf(cell)) & 1 ? this.oddOffsets : this.evenOffsets;
  }

  /** Each direction as a change of column and row. On hexes it depends on the cell's parity. */
  stepsAt(x: number, y: number): readonly Point[] {
    return this.steps[(this.shiftsColumns ? x : y) & 1];
  }

  /** The centre of a cell on the plane. */
  centerOf(x: number, y: number): Point {
    if (!this.isHex) return { x, y };
    return this.shiftsColumns
      ? { x: x * HEX_PITCH, y: y + (x & 1) * this.oddShift }
      : { x: x + (y & 1) * this.oddShift, y: y * HEX_PITCH };
  }

  centerOfCell(cell: number): Point {
    return this.centerOf(this.xOf(cell), this.yOf(cell));
  }

  /** The column and row that hold a point of the plane, on the map or off it. A border belongs to the higher cell. */
  locate({ x, y }: Point): Point {
    if (!this.isHex) return { x: nearestWhole(x), y: nearestWhole(y) };
    const [along, across] = this.shiftsColumns ? [y, x] : [x, y];
    const [lower, higher] = [0, 1].map((next) => {
      const line = Math.floor(across / HEX_PITCH) + next;
      const shifted = along - (line & 1) * this.oddShift;
      const place = nearestWhole(shifted);
      return { line, place, distance: Math.hypot(shifted - place, across - line * HEX_PITCH) };
    });
    const { line, place } = higher.distance <= lower.distance + TOUCH ? higher : lower;
    return this.shiftsColumns ? { x: line, y: place } : { x: place, y: line };
  }

  /** From a point, given by its offset from a cell's centre, to the nearest point of that square or hexagon. */
  distanceToCell(x: number, y: number): number {
    const along = Math.abs(this.shiftsColumns ? y : x);
    const across = Math.abs(this.shiftsColumns ? x : y);
    if (!this.isHex) return distanceToSide(along, across, 0.5);
    const slanted = distanceToSide(along / 2 + across * HEX_PITCH, across / 2 - along * HEX_PITCH, HEX_HALF_SIDE);
    return Math.min(distanceToSide(along, across, HEX_HALF_SIDE), slanted);
  }

  /** The direction of the straight run between two different cells that lie on one. */
  directionOf(from: number, to: number): number {
    const start = this.centerOfCell(from);
    const end = this.centerOfCell(to);
    return this.directionsBySigns[signsOf(end.x - start.x, end.y - start.y)];
  }
}

function signsOf(x: number, y: number): number {
  return 3 * Math.sign(y) + Math.sign(x) + 4;
}

/** To the strip between a cell's centre and one of its sides, from a point `out` toward that side and `aside` along it. */
function distanceToSide(out: number, aside: number, halfSide: number): number {
  return Math.sqrt(Math.max(out - 0.5, 0) ** 2 + Math.max(Math.abs(aside) - halfSide, 0) ** 2);
}

/** Rounds half, and what is within a touch below half, up. */
export function nearestWhole(value: number): number {
  return Math.floor(value + 0.5 + TOUCH);
}
