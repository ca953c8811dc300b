import type { Color } from '../color.js';
import type { Pixels } from '../pixels.js';

/** Of a larger picture, only some rows and columns are looked along. */
const MOST_SCANNED = 2 ** 17;
const MOST_TRACES_A_SCAN = 32;

/** How much darker than the floor a line must be. Lossy compression leaves ripples beside every edge. */
const CONTRAST = 24;
const LOSSY_CONTRAST = 40;

/** Within this many pixels of a wall, a line needs this contrast not to be taken for the wall's ripple or halo. */
const HALO_PIXELS = 3;
const HALO_CONTRAST = 64;

/** A place where a scan crosses a line. */
export interface Crossing {
  readonly pixel: number;
  readonly color: Color;
}

/** How a rule by grey sees colours: walls have a level below `floor`. */
export interface Levels {
  readonly floor: number;
  levelOf(color: Color): number;
}

/** Finds long, thin lines that stand out from the floor, but too little to be walls. */
export function faintLines(pixels: Pixels, levels: Levels): Crossing[] {
  const { width, height } = pixels;
  const alongRows = new Scanner(pixels, levels, { length: width, step: 1 }, { length: height, step: width });
  const alongColumns = new Scanner(pixels, levels, { length: height, step: width }, { length: width, step: 1 });
  return [...alongRows.crossings(), ...alongColumns.crossings()];
}

interface Axis {
  readonly length: number;
  /** From one pixel's index to the next's. */
  readonly step: number;
}

/** A stretch of a scan that is darker than both its sides. `end` is past it. */
interface Dip {
  readonly start: number;
  readonly end: number;
  readonly deepest: number;
}

/** Looks along rows, or along columns, for dips, and follows each across the neighbouring ones. */
class Scanner {
  private readonly contrast: number;
  private readonly widest: number;
  /** A line must go on this far to either side, which letters and the soft ends of walls do not. */
  private readonly reach: number;

  constructor(
    private readonly pixels: Pixels,
    private readonly levels: Levels,
    private readonly along: Axis,
    private readonly across: Axis,
  ) {
    const side = Math.min(along.length, across.length);
    this.contrast = pixels.lossy ? LOSSY_CONTRAST : CONTRAST;
    this.widest = Math.max(8, Math.round(side / 80));
    this.reach = Math.max(8, Math.round(side / 40));
  }

  *crossings(): Generator<Crossing> {
    const { colors } = this.pixels;
    const stride = Math.min(Math.ceil(colors.length / MOST_SCANNED), this.across.length);
    for (let scan = stride >> 1; scan < this.across.length; scan += stride) {
      for (const dip of this.faintDips(scan)) {
        const pixel = scan * this.across.step + dip.deepest * this.along.step;
        if (this.isLine(scan, dip)) yield { pixel, color: colors[pixel] };
      }
    }
  }

  private faintDips(scan: number): Dip[] {
    const dips: Dip[] = [];
    let high = -Infinity;
    let low = Infinity;
    let start = -1;
    let deepest = 0;
    for (let at = 0; at < this.along.length && dips.length < MOST_TRACES_A_SCAN; at++) {
      const level = this.levelAt(scan, at);
      if (start < 0) {
        high = Math.max(high, level);
        if (level <= high - this.contrast) start = at;
      }
      if (start < 0) continue;
      if (level < low) [low, deepest] = [level, at];
      if (level < low + this.contrast) continue;
      if (low >= this.levels.floor && at - start <= this.widest) dips.push({ start, end: at, deepest });
      [high, low, start] = [level, Infinity, -1];
    }
    return dips;
  }

  private isLine(scan: number, dip: Dip): boolean {
    const contrasts: number[] = [];
    if (!this.follow(scan, dip, -1, contrasts) || !this.follow(scan, dip, 1, contrasts)) return false;
    const mean = contrasts.reduce((sum, contrast) => sum + contrast) / contrasts.length;
    return mean >= (this.isBesideWall(scan, dip) ? HALO_CONTRAST : this.contrast);
  }

  /** Whether the dip goes on in one direction, or to the picture's edge. Notes its contrast at each faint step. */
  private follow(from: number, { start, end, deepest }: Dip, way: number, contrasts: number[]): boolean {
    const lightest = this.levelAt(from, deepest) + this.contrast / 2;
    const aside = end - start + 1;
    for (let steps = 0, at = deepest, scan = from; steps <= this.reach; steps++, scan += way) {
      if (scan < 0 || scan >= this.across.length) break;
      const straight = at;
      for (const next of [straight - 1, straight + 1]) if (this.levelAt(scan, next) < this.levelAt(scan, at)) at = next;
      const level = this.levelAt(scan, at);
      if (level > lightest) return false;
      if (level < this.levels.floor) continue;
      contrasts.push(Math.max(Math.min(this.sideOf(scan, at, -aside), this.sideOf(scan, at, aside)) - level, 0));
    }
    return true;
  }

  /** The floor's level beside a line: a little way off, or next to it where a wall or another line is that close. */
  private sideOf(scan: number, at: number, offset: number): number {
    return Math.max(this.levelAt(scan, at + offset), this.levelAt(scan, at + offset - Math.sign(offset)));
  }

  private isBesideWall(scan: number, { start, end }: Dip): boolean {
    for (let at = start - HALO_PIXELS; at < end + HALO_PIXELS; at++) {
      if (this.levelAt(scan, at) < this.levels.floor) return true;
    }
    return false;
  }

  private levelAt(scan: number, at: number): number {
    const within = Math.min(Math.max(at, 0), this.along.length - 1);
    return this.levels.levelOf(this.pixels.colors[scan * this.across.step + within * this.along.step]);
  }
}
