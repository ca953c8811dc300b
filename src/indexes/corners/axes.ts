import type { Moves } from '../../grid/grid-map.js';
import type { Lattice } from '../../grid/lattice.js';

/** The lattice's eight square directions, in order round the compass. */
const COMPASS = [0, 4, 1, 5, 2, 6, 3, 7];

/** The most bearings that any kind of move has. */
export const BEARINGS = 16;

/**
 * Coordinates in which squares and hexes are alike: a move adds the same `(q, r)` and the same offset everywhere.
 *
 * - A **spot** is a cell's index in these coordinates. On squares it is the cell itself.
 * - A **spoke** is a direction of movement. They are numbered round the circle; odd ones are called spines, even ones ribs.
 * - A **bearing** is a class of vectors: `2k` lies along spoke `k`, and `2k + 1` between it and the next. Over open
 *   ground, the cheapest ways along a vector are the orderings of the moves along those one or two spokes.
 */
export class Axes {
  /** The length of an array with an element for each spot. */
  readonly size: number;
  /** By spoke: the lattice's direction, the step in `q`, in `r` and in spots, and the length. */
  readonly directions: Uint8Array;
  readonly stepsQ: Int32Array;
  readonly stepsR: Int32Array;
  readonly offsets: Int32Array;
  readonly lengths: Float64Array;
  private readonly stride: number;
  private readonly bearingsBySigns = new Uint8Array(3 ** 4);

  constructor(
    private readonly lattice: Lattice,
    readonly spokes: Moves,
  ) {
    const { width, height, shiftsColumns } = lattice;
    this.stride = (shiftsColumns ? height : width) + 2;
    this.size = lattice.size;
    this.directions = Uint8Array.from({ length: spokes }, (_, spoke) => (spokes === 8 ? COMPASS[spoke] : spoke));
    const steps = Array.from(this.directions, (direction) => lattice.stepsAt(0, 0)[direction]);
    this.stepsQ = Int32Array.from(steps, ({ x, y }) => this.qAt(x, y));
    this.stepsR = Int32Array.from(steps, ({ x, y }) => this.rAt(x, y));
    this.offsets = this.stepsQ.map((q, spoke) => this.stepsR[spoke] * this.stride + q);
    this.lengths = Float64Array.from(this.directions, (direction) => lattice.lengths[direction]);
    for (let spoke = 0; spoke < spokes; spoke++) this.learnBearings(spoke);
  }

  qOf(cell: number): number {
    return this.qAt(this.lattice.xOf(cell), this.lattice.yOf(cell));
  }

  rOf(cell: number): number {
    return this.rAt(this.lattice.xOf(cell), this.lattice.yOf(cell));
  }

  spotOf(cell: number): number {
    return this.lattice.isHex ? this.spotAt(this.qOf(cell), this.rOf(cell)) : cell;
  }

  spotAt(q: number, r: number): number {
    return (r + 1) * this.stride + q + 1;
  }

  cellAt(q: number, r: number): number {
    const along = q + this.shiftOf(r);
    return this.lattice.shiftsColumns ? this.lattice.cellAt(r, along) : this.lattice.cellAt(along, r);
  }

  /** A set of the lattice's directions, as a set of spokes. */
  spokesOf(moves: number): number {
    return this.directions.reduce((spokes, direction, spoke) => spokes | (((moves >> direction) & 1) << spoke), 0);
  }

  /** The bearing of a vector other than zero. */
  bearingOf(q: number, r: number): number {
    return this.bearingsBySigns[signsOf(q, r)];
  }

  reverse(bearing: number): number {
    return bearing < this.spokes ? bearing + this.spokes : bearing - this.spokes;
  }

  /** Every vector of this bearing is made of moves along its spine and its rib. */
  spineOf(bearing: number): number {
    return (bearing >> 1) | 1;
  }

  ribOf(bearing: number): number {
    const rib = ((bearing >> 1) + 1) & ~1;
    return rib === this.spokes ? 0 : rib;
  }

  /** A vector is made of moves along two neighbouring spokes. This is how many are not along the one given. */
  movesBesides(spoke: number, q: number, r: number): number {
    return Math.abs(q * this.stepsR[spoke] - r * this.stepsQ[spoke]);
  }

  private qAt(x: number, y: number): number {
    return this.lattice.shiftsColumns ? y - this.shiftOf(x) : x - this.shiftOf(y);
  }

  private rAt(x: number, y: number): number {
    return this.lattice.shiftsColumns ? x : y;
  }

  /** Hexes lean half a cell further with each line. */
  private shiftOf(r: number): number {
    return this.lattice.isHex ? (r + +(this.lattice.oddShift < 0)) >> 1 : 0;
  }

  private learnBearings(spoke: number): void {
    const next = (spoke + 1) % this.spokes;
    const learn = (own: number, nexts: number): void => {
      const q = own * this.stepsQ[spoke] + nexts * this.stepsQ[next];
      const r = own * this.stepsR[spoke] + nexts * this.stepsR[next];
      this.bearingsBySigns[signsOf(q, r)] = 2 * spoke + Math.sign(nexts);
    };
    learn(1, 0);
    learn(2, 1);
    learn(1, 1);
    learn(1, 2);
  }
}

/** Which side of each axis and diagonal a vector lies on. Every spoke lies along one of them. */
function signsOf(q: number, r: number): number {
  return 40 + 27 * sign(q) + 9 * sign(r) + 3 * sign(q + r) + sign(q - r);
}

function sign(whole: number): number {
  return (whole >> 31) | (-whole >>> 31);
}
