import type { Cache } from '../base/cache.js';
import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { sharedArray } from '../base/shared-memory.js';
import { baseKey } from '../grid/cached-maps.js';
import { type Lattice, NO_CELL } from '../grid/lattice.js';
import type { Base } from '../grid/live-map.js';
import { distanceBetween, type Point } from '../grid/point.js';
import { forEachSpan } from '../grid/spans.js';
import type { Surface } from '../movement/surface.js';

/** In cells. It is no whole number, so that probes along a row do not all fall on borders. */
const PROBE_SPACING = 2.7;

/** A bit for each cell that is not usable, the border included, so that a row is searched 32 cells at a time. */
export class WallBits {
  private constructor(
    readonly lattice: Lattice,
    private readonly words: Int32Array,
  ) {}

  /** Those of its bedrock are cached with the base, if there is a cache. */
  static of(surface: Surface, meter: Meter, kept?: { cache: Cache; base: Base }): WallBits {
    const make = (): Int32Array => bareWordsOf(surface, meter);
    const bare =
      kept?.cache.memo(`bits ${surface.family}`, make, ({ byteLength }) => ({
        bytes: byteLength,
        needs: [baseKey(kept.base)],
        isShared: true,
      })) ?? make();
    if (surface.patch.costs.length === 0) return new WallBits(surface.lattice, bare);
    meter.spend(bare.length / 128);
    const words = new Int32Array(bare);
    forEachSpan(surface.patch.costs, (first, end, cost) => {
      meter.spend((8 + end - first) / CELLS_PER_UNIT);
      for (let cell = first; cell < end; cell++)
        words[cell >> 5] = (words[cell >> 5] & ~(1 << cell)) | (+(cost === 0) << cell);
    });
    return new WallBits(surface.lattice, words);
  }

  get bytes(): number {
    return this.words.buffer instanceof SharedArrayBuffer ? 0 : this.words.byteLength;
  }

  /** 1 or 0. */
  at(cell: number): number {
    return (this.words[cell >> 5] >> cell) & 1;
  }

  /** The first cell from this one on that is a wall or, with `wall` 0, is none; `limit` if none comes before that. */
  next(cell: number, wall: number, limit: number): number {
    const { words } = this;
    const flip = wall - 1;
    let at = cell >> 5;
    let word = (words[at] ^ flip) & (-1 << cell);
    while (word === 0) {
      if (++at << 5 >= limit) return limit;
      word = words[at] ^ flip;
    }
    return Math.min((at << 5) + 31 - Math.clz32(word & -word), limit);
  }

  /** The first of the open cells that lead up to this one without a wall, but none before `limit`. */
  runStart(cell: number, limit: number): number {
    const { words } = this;
    let at = cell >> 5;
    let word = words[at] & ~(-1 << cell);
    while (word === 0) {
      if (at << 5 <= limit) return limit;
      word = words[--at];
    }
    return Math.max((at << 5) + 32 - Math.clz32(word), limit);
  }

  /** Whether one of a few points of a segment lies well inside a wall. Most long segments are ruled out so, cheaply. */
  stabs(from: Point, to: Point): boolean {
    const [across, down] = [to.x - from.x, to.y - from.y];
    const step = PROBE_SPACING / (Math.abs(across) + Math.abs(down));
    for (let share = step; share < 1; share += step) {
      const x = from.x + share * across;
      const y = from.y + share * down;
      const column = (x + 0.5) | 0;
      const row = (y + 0.5) | 0;
      if (this.at(this.lattice.cellAt(column, row)) && Math.abs(x - column) < 0.49 && Math.abs(y - row) < 0.49)
        return true;
    }
    return false;
  }

  /** A wall that is nearer than `radius` to a segment of the plane, from its start on, or `NO_CELL`. */
  near(from: Point, to: Point, radius: number, meter: Meter): number {
    const { lattice } = this;
    const [across, down] = [to.x - from.x, to.y - from.y];
    const way = down < 0 ? -1 : 1;
    // The disc reaches farthest into a row when its centre is this far past the row's edge.
    const past = (radius * Math.abs(across)) / (distanceBetween(from, to) || 1);
    const lead = Math.sign(across) * way * (0.5 + past);
    const reachInto = (y: number, side: number): number => {
      const share = down === 0 ? +(across * side > 0) : Math.min(Math.max((y + side * lead - from.y) / down, 0), 1);
      const gap = Math.max(Math.abs(from.y + share * down - y) - 0.5, 0);
      return from.x + share * across + side * Math.sqrt(Math.max(radius * radius - gap * gap, 0));
    };
    // Away from the ends, its reach is the same distance to either side of the segment.
    const slope = across / down;
    const spread = Math.abs(slope * lead) + Math.sqrt(Math.max(radius * radius - past * past, 0));
    const [middle, halfHeight] = [from.y + down / 2, Math.abs(down) / 2 - Math.abs(lead)];
    const top = Math.max(Math.floor(Math.min(from.y, to.y) - radius + 0.5), -1);
    const bottom = Math.min(Math.ceil(Math.max(from.y, to.y) + radius - 0.5), lattice.height);
    meter.spend(1 + (bottom - top) / 4);
    for (let y = way > 0 ? top : bottom; y >= top && y <= bottom; y += way) {
      const isMidway = Math.abs(y - middle) < halfHeight;
      const left = isMidway ? from.x + (y - from.y) * slope - spread : reachInto(y, -1);
      const right = isMidway ? from.x + (y - from.y) * slope + spread : reachInto(y, 1);
      const row = lattice.cellAt(0, y);
      const first = row + (Math.min(Math.max(Math.floor(left + 0.5), -1), lattice.width) | 0);
      const end = row + (Math.max(Math.min(Math.ceil(right - 0.5), lattice.width), -1) | 0) + 1;
      const wall = this.next(first, 1, end);
      if (wall < end) return wall;
    }
    return NO_CELL;
  }
}

function bareWordsOf({ codes, isOpen }: Surface, meter: Meter): Int32Array {
  meter.spend(codes.length / CELLS_PER_UNIT);
  const words = sharedArray(Int32Array, (codes.length >> 5) + 1);
  for (let cell = 0; cell < codes.length; cell++) words[cell >> 5] |= (1 - isOpen[codes[cell]]) << cell;
  return words;
}
