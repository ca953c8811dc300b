import type { Moves } from '../../grid/grid-map.js';
import type { Lattice } from '../../grid/lattice.js';

/** The lattice's eight square directions, in order round the compass. */
const COMPASS = [0, 4, 1, 5, 2, 6, 3, 7];
const COMPASS_SETS = new Uint8Array(2 ** 8).map((_, moves) =>
  COMPASS.reduce((set, direction, at) => set | (((moves >> direction) & 1) << at), 0),
);

/**
 * A bearing is a class of vectors: `2n` lies along direction `n`, and `2n + 1` between it and the next. Over open ground,
 * the shortest ways along a vector are the orderings of its moves along those one or two directions.
 */
export const BEARINGS = 16;

/** The Manhattan, hex and octile lengths of a vector are each a weighted sum of `|q| + |r|`, `|q + r|` and `|q - r|`. */
const WEIGHTS = { 4: [1, 0, 0], 6: [0.5, 0.5, 0], 8: [Math.SQRT2 - 1, 1 - Math.SQRT1_2, 1 - Math.SQRT1_2] };

/** Stands for a direction's number where there is none. */
export const NO_DIRECTION = -1;

/** Directions of movement are numbered round the circle. */
export class Direction {
  next: Direction = this;

  constructor(
    readonly number: number,
    /** The lattice's number for it. */
    readonly latticeNumber: number,
    /** What a move adds to `q`, to `r` and to a spot. */
    readonly q: number,
    readonly r: number,
    readonly offset: number,
    readonly length: number,
  ) {}

  /** `imul` keeps the arithmetic in integers: a plain product can be minus zero. */
  from(spot: number, moves: number): number {
    return spot + Math.imul(moves, this.offset);
  }

  /** Of a vector's moves along this direction and a neighbouring one, how many are along the other. */
  movesBesides(q: number, r: number): number {
    return Math.abs(Math.imul(q, this.r) - Math.imul(r, this.q));
  }
}

/**
 * Coordinates in which squares and hexes are alike: a move adds the same `(q, r)` everywhere. A spot is a cell's index
 * in them, to which a move adds the same offset everywhere. On squares it is the cell itself.
 */
export class Axes {
  /** The length of an array with an element for each spot. */
  readonly size: number;
  readonly directions: readonly Direction[];
  private readonly stride: number;
  /** What 1 more of `q` and of `r` adds to a cell, leaving aside that hexes lean half a cell further with each line. */
  private readonly cellsPerQ: number;
  private readonly cellsPerR: number;
  private readonly firstCell: number;
  private readonly lean: 0 | 1;
  private readonly leansEarly: 0 | 1;
  private readonly axisWeight: number;
  private readonly sumWeight: number;
  private readonly differenceWeight: number;
  private readonly directionsBySigns: Direction[];

  constructor(
    private readonly lattice: Lattice,
    readonly moves: Moves,
  ) {
    const { width, height, shiftsColumns } = lattice;
    this.size = lattice.size;
    this.stride = (shiftsColumns ? height : width) + 2;
    [this.cellsPerQ, this.cellsPerR] = shiftsColumns ? [lattice.stride, 1] : [1, lattice.stride];
    this.firstCell = lattice.cellAt(0, 0);
    this.lean = lattice.isHex ? 1 : 0;
    this.leansEarly = lattice.oddShift < 0 ? 1 : 0;
    [this.axisWeight, this.sumWeight, this.differenceWeight] = WEIGHTS[moves];
    this.directions = Array.from({ length: moves }, (_, number) => this.makeDirection(number));
    this.directionsBySigns = Array.from({ length: 3 ** 4 }, () => this.directions[0]);
    for (const direction of this.directions) {
      direction.next = this.directions[(direction.number + 1) % moves];
      this.learnVectorsFrom(direction);
    }
  }

  qOf(cell: number): number {
    return this.qAt(this.lattice.xOf(cell), this.lattice.yOf(cell));
  }

  rOf(cell: number): number {
    return this.rAt(this.lattice.xOf(cell), this.lattice.yOf(cell));
  }

  spotOf(cell: number): number {
    return this.lean === 0 ? cell : (this.rOf(cell) + 1) * this.stride + this.qOf(cell) + 1;
  }

  cellAt(q: number, r: number): number {
    return this.firstCell + (q + this.leanAt(r)) * this.cellsPerQ + r * this.cellsPerR;
  }

  /** A set of the lattice's directions, as a set of directions. */
  directionsOf(moves: number): number {
    return this.moves === 8 ? COMPASS_SETS[moves] : moves;
  }

  /** The set of bearings whose ways may pass a cell on this one. */
  bearingsThrough(bearing: number): number {
    if (bearing & 1) return 1 << bearing;
    return (0b11 << bearing) | (1 << ((bearing || 2 * this.moves) - 1));
  }

  /** A vector lies along this direction, or between it and the next. */
  directionOf(q: number, r: number): Direction {
    return this.directionsBySigns[signsOf(q, r)];
  }

  /** The length of the shortest way between two cells over open ground. */
  distance(from: number, to: number): number {
    return this.lengthOf(this.qOf(to) - this.qOf(from), this.rOf(to) - this.rOf(from));
  }

  lengthOf(q: number, r: number): number {
    const sum = Math.abs(q + r);
    return (
      (Math.abs(q) + Math.abs(r)) * this.axisWeight + sum * this.sumWeight + Math.abs(q - r) * this.differenceWeight
    );
  }

  reverse(bearing: number): number {
    return bearing < this.moves ? bearing + this.moves : bearing - this.moves;
  }

  private qAt(x: number, y: number): number {
    return this.lattice.shiftsColumns ? y - this.leanAt(x) : x - this.leanAt(y);
  }

  private rAt(x: number, y: number): number {
    return this.lattice.shiftsColumns ? x : y;
  }

  private leanAt(r: number): number {
    return Math.imul((r + this.leansEarly) >> 1, this.lean);
  }

  private makeDirection(number: number): Direction {
    const latticeNumber = this.moves === 8 ? COMPASS[number] : number;
    const { x, y } = this.lattice.stepsAt(0, 0)[latticeNumber];
    const [q, r] = [this.qAt(x, y) | 0, this.rAt(x, y) | 0];
    return new Direction(number, latticeNumber, q, r, (r * this.stride + q) | 0, this.lattice.lengths[latticeNumber]);
  }

  /** Vectors with the same signs have the same bearing, so a few short ones teach them all. */
  private learnVectorsFrom(direction: Direction): void {
    for (let own = 1; own <= 2; own++) {
      for (let nexts = 0; nexts <= 2; nexts++) {
        const signs = signsOf(
          direction.q * own + direction.next.q * nexts,
          direction.r * own + direction.next.r * nexts,
        );
        this.directionsBySigns[signs] = direction;
      }
    }
  }
}

/** Which side of each axis and diagonal a vector lies on. Every direction lies along one of them. */
function signsOf(q: number, r: number): number {
  return 40 + 27 * sign(q) + 9 * sign(r) + 3 * sign(q + r) + sign(q - r);
}

function sign(whole: number): number {
  return (whole >> 31) | ((0 - whole) >>> 31);
}
