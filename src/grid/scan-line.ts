import type { Point } from './point.js';

/** Where an edge's numbers stand among those of `ActiveEdges`: its upper end, its lower end, and its change of x with y. */
export const [TOP_X, TOP, BOTTOM_X, BOTTOM, SLOPE, EDGE] = [0, 1, 2, 3, 4, 5];

/** The sides of a polygon that a scan from the top down is passing. They lie side by side, as there may be 100,000. */
export class ActiveEdges {
  readonly numbers: Float64Array;
  /** The active edges are those before this place in `numbers`. */
  end = 0;
  /** Those from here on are still to come, the highest first. */
  private waiting = 0;
  private leastBottom = Infinity;

  constructor(points: readonly Point[]) {
    const edges = points
      .map((to, index) => [points.at(index - 1) as Point, to])
      .map(([from, to]) => (from.y <= to.y ? [from, to] : [to, from]))
      .sort(([one], [other]) => one.y - other.y);
    this.numbers = new Float64Array(EDGE * edges.length);
    for (const [index, [top, bottom]] of edges.entries()) {
      this.numbers.set([top.x, top.y, bottom.x, bottom.y, (bottom.x - top.x) / (bottom.y - top.y)], EDGE * index);
    }
  }

  /** Moves down to a band of the plane. */
  advanceTo(top: number, bottom: number): void {
    const { numbers } = this;
    if (this.leastBottom < top) {
      const { end } = this;
      this.end = 0;
      this.leastBottom = Infinity;
      for (let edge = 0; edge < end; edge += EDGE) this.keep(edge, top);
    }
    for (; this.waiting < numbers.length && numbers[this.waiting + TOP] <= bottom; this.waiting += EDGE) {
      this.keep(this.waiting, top);
    }
  }

  private keep(edge: number, top: number): void {
    const { numbers } = this;
    if (numbers[edge + BOTTOM] < top) return;
    this.leastBottom = Math.min(this.leastBottom, numbers[edge + BOTTOM]);
    for (let part = 0; part < EDGE; part++) numbers[this.end++] = numbers[edge + part];
  }
}

const LONGEST_LOOP = 16;

/** One line of cells across a polygon, which is filled by the even-odd rule without sorting the crossings. */
export class ScanLine {
  private readonly marks: Uint8Array;
  /** 1 at each cell before whose centre the outline is crossed an odd number of times. */
  private readonly flips: Uint8Array;
  private least: number;
  private greatest = -1;

  constructor(private readonly length: number) {
    this.least = length;
    this.marks = new Uint8Array(length + 1);
    this.flips = new Uint8Array(length + 1);
  }

  isMarked(place: number): boolean {
    return this.marks[place] === 1;
  }

  /** Marks cells as covered whichever side of the outline their centres are on. Returns how many. */
  mark(first: number, last: number): number {
    if (last - first > LONGEST_LOOP) this.marks.fill(1, first, last + 1);
    else for (let place = first; place <= last; place++) this.marks[place] = 1;
    this.widen(first, last + 1);
    return last - first + 1;
  }

  flipFrom(place: number): void {
    this.flips[place] ^= 1;
    this.widen(place, place);
  }

  /** Visits each stretch of covered cells, and leaves the line blank. */
  drain(visit: (first: number, last: number) => void): void {
    const { marks, flips } = this;
    for (let place = this.least, isInside = 0, first = -1; place <= this.greatest; place++) {
      isInside ^= flips[place];
      const isCovered = (isInside | marks[place]) === 1;
      flips[place] = marks[place] = 0;
      if (isCovered && first < 0) first = place;
      else if (!isCovered && first >= 0) {
        visit(first, place - 1);
        first = -1;
      }
    }
    this.least = this.length;
    this.greatest = -1;
  }

  private widen(first: number, last: number): void {
    if (first < this.least) this.least = first;
    if (last > this.greatest) this.greatest = last;
  }
}
