import type { Meter } from '../../base/meter.js';
import type { Lattice } from '../../grid/lattice.js';
import { type Point, TOUCH } from '../../grid/point.js';
import type { Beam, BeamWatcher } from '../../lines/corner-scan.js';
import { type Pocket, swallows } from '../../lines/pockets.js';
import type { WallBits } from '../../lines/wall-bits.js';
import { doubled } from '../doubled.js';
import { DEAD_END, DOWNWARD, FLAG_BITS, headingOf, OPEN_HIGH, OPEN_LOW, stepOf, type Views } from './views.js';

/** A larger rectangle has more windows to pass over, and smaller ones repeat each other's. */
const LONGEST_SIDE = 16;
/** Headings are ratios of whole numbers, and two that differ are much farther apart than this. */
const SAME_HEADING = 1e-12;
const BYTES_A_WINDOW = 8;

/** Hears of the beams that leave each bend in turn, and writes down the windows that they make. */
export class ViewWriter implements BeamWatcher {
  private readonly lattice: Lattice;
  private readonly rectangles: Int32Array;
  /** By rectangle: the borders on its left, right, top and bottom. */
  private readonly sides: number[] = [];
  /** By rectangle: the window that is being widened, as its first word and two headings. */
  private readonly sources: Int32Array;
  private readonly headings: Float64Array;
  private readonly begun: number[] = [];
  /** Three words for each window, the first its rectangle. */
  private written = new Int32Array(3 * 1024);
  private count = 0;
  private bend = 0;
  private x = 0;
  private y = 0;
  private pockets: readonly Pocket[] = [];

  constructor(
    walls: WallBits,
    private readonly meter: Meter,
  ) {
    this.lattice = walls.lattice;
    this.rectangles = new Int32Array(this.lattice.size).fill(-1);
    this.cutIntoRectangles(walls);
    this.sources = new Int32Array(this.sides.length / 4).fill(-1);
    this.headings = new Float64Array(this.sides.length / 2);
  }

  get bytes(): number {
    return this.rectangles.byteLength + this.sources.byteLength + BYTES_A_WINDOW * this.count;
  }

  /** Comes before the beams of a bend. */
  begin(bend: number, { x, y }: Point, pockets: readonly Pocket[]): void {
    this.closeAll();
    this.pockets = pockets;
    this.bend = bend;
    this.x = x + 0.5;
    this.y = y + 0.5;
  }

  passes({ origin, left, right, way, near, far, low, high }: Beam): void {
    const { rectangles, sides, x } = this;
    const first = Math.max(Math.ceil(x + low * (low < 0 ? far : near) - TOUCH) - 1, left);
    const last = Math.min(Math.floor(x + high * (high > 0 ? far : near) + TOUCH), right - 1);
    const [least, greatest] = [headingOf(low, 1), headingOf(high, 1)];
    for (let column = first | 0; column <= last; ) {
      const rectangle = rectangles[origin + column];
      const toLeft = sides[4 * rectangle] - x;
      column = sides[4 * rectangle + 1];
      const toRight = column - x;
      const from = Math.max(least, headingOf(toLeft, toLeft > 0 ? far : near));
      const to = Math.min(greatest, headingOf(toRight, toRight < 0 ? far : near));
      if (from <= to + SAME_HEADING) this.widen(rectangle, way, from, to);
    }
  }

  runsAlong(cell: number, way: number): void {
    if (this.rectangles[cell] >= 0) this.widen(this.rectangles[cell], 1, way, way);
  }

  finish(): Views {
    this.closeAll();
    const { written, count, rectangles } = this;
    const starts = new Int32Array(this.sources.length + 1);
    for (let at = 0; at < count; at++) starts[written[3 * at] + 1] += 2;
    for (let rectangle = 1; rectangle < starts.length; rectangle++) starts[rectangle] += starts[rectangle - 1];
    const [next, windows] = [starts.slice(), new Int32Array(2 * count)];
    // With the dead ends last, the processor guesses rightly which windows a query passes over.
    for (const kind of [0, DEAD_END]) {
      for (let at = 0; at < 3 * count; at += 3) {
        if ((written[at + 1] & DEAD_END) !== kind) continue;
        windows[next[written[at]]++] = written[at + 1];
        windows[next[written[at]]++] = written[at + 2];
      }
    }
    return { rectangles, starts, windows };
  }

  /** Each cell that is left over becomes the top left one of the largest rectangle that fits. */
  private cutIntoRectangles(walls: WallBits): void {
    const { lattice, rectangles, sides } = this;
    const isFree = (cell: number): boolean => walls.at(cell) === 0 && rectangles[cell] < 0;
    this.meter.spend(lattice.size / 8);
    for (let cell = 0; cell < lattice.size; cell++) {
      if (!isFree(cell)) continue;
      let [width, height] = [0, 0];
      for (let rows = 1, most = LONGEST_SIDE, first = cell; rows <= LONGEST_SIDE && most > 0; rows++) {
        let free = 0;
        while (free < most && isFree(first + free)) free++;
        if (free * rows > width * height) [width, height] = [free, rows];
        most = free;
        first += lattice.stride;
      }
      for (let row = 0, first = cell; row < height; row++, first += lattice.stride)
        rectangles.fill(sides.length / 4, first, first + width);
      const [x, y] = [lattice.xOf(cell), lattice.yOf(cell)];
      sides.push(x, x + width, y, y + height);
    }
  }

  private widen(rectangle: number, way: number, from: number, to: number): void {
    const { sources, headings } = this;
    const source = (this.bend << FLAG_BITS) | (way > 0 ? DOWNWARD : 0);
    const at = 2 * rectangle;
    if (sources[rectangle] === source && from <= headings[at + 1] + SAME_HEADING && to >= headings[at] - SAME_HEADING) {
      if (from < headings[at]) headings[at] = from;
      if (to > headings[at + 1]) headings[at + 1] = to;
      return;
    }
    if (sources[rectangle] < 0) this.begun.push(rectangle);
    else this.close(rectangle);
    sources[rectangle] = source;
    headings[at] = from;
    headings[at + 1] = to;
  }

  private closeAll(): void {
    this.meter.spend(2 * this.begun.length);
    for (const rectangle of this.begun) this.close(rectangle);
    this.begun.length = 0;
  }

  /** An end that only the rectangle's own corner makes is left open, which spares a point there from being traced. */
  private close(rectangle: number): void {
    const { sides, sources, headings, x, y } = this;
    const way = sources[rectangle] & DOWNWARD ? 1 : -1;
    const [toLeft, toRight] = [sides[4 * rectangle] - x, sides[4 * rectangle + 1] - x];
    const near = Math.max(way * (sides[4 * rectangle + (way > 0 ? 2 : 3)] - y), 0);
    const far = Math.max(way * (sides[4 * rectangle + (way > 0 ? 3 : 2)] - y), 0);
    const [from, to] = [headings[2 * rectangle], headings[2 * rectangle + 1]];
    const low = from <= headingOf(toLeft, toLeft > 0 ? far : near) + SAME_HEADING ? OPEN_LOW : stepOf(from);
    const high = to >= headingOf(toRight, toRight < 0 ? far : near) - SAME_HEADING ? OPEN_HIGH : stepOf(to);
    const leadsInto = (pocket: Pocket, heading: number): boolean =>
      swallows(pocket, -heading, way * (Math.abs(heading) - 1));
    const isDeadEnd = this.pockets.some((pocket) => leadsInto(pocket, from) && leadsInto(pocket, to));
    if (3 * this.count === this.written.length) this.written = doubled(this.written);
    const at = 3 * this.count++;
    this.written[at] = rectangle;
    this.written[at + 1] = sources[rectangle] | (isDeadEnd ? DEAD_END : 0);
    this.written[at + 2] = low | (high << 16);
    sources[rectangle] = -1;
  }
}
