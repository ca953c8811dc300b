import type { Meter } from '../../base/meter.js';
import type { GridSize } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Move } from './moves.js';

/** The side of a bucket in radii of the largest agent, unless a square map would then have more along its side than this. */
const BUCKET = 3;
const MOST_BUCKETS = 128;
const BYTES_AN_ENTRY = 12;

/** Moves, filed by the places that they pass. */
export class MoveGrid {
  private readonly side: number;
  private readonly columns: number;
  private readonly rows: number;
  private readonly buckets: (Move[] | undefined)[];
  private queries = 0;
  private entries = 0;

  /** `largestRadius` is that of the agents that will ask. */
  constructor(
    { width, height }: GridSize,
    private readonly largestRadius: number,
    private readonly meter: Meter,
  ) {
    this.side = Math.max(BUCKET * largestRadius, Math.sqrt(width * height) / MOST_BUCKETS);
    this.columns = Math.floor(width / this.side) + 1;
    this.rows = Math.floor(height / this.side) + 1;
    this.buckets = Array(this.columns * this.rows).fill(undefined);
  }

  get bytes(): number {
    return BYTES_AN_ENTRY * this.entries;
  }

  /** A move belongs to one grid only. */
  add(moves: readonly Move[]): void {
    for (const move of moves) {
      for (const bucket of this.bucketsOf(move)) {
        this.buckets[bucket] ??= [];
        this.buckets[bucket].push(move);
        this.entries++;
      }
      this.meter.reserve(this.bytes);
    }
  }

  remove(moves: readonly Move[]): void {
    for (const move of moves) {
      for (const bucket of this.bucketsOf(move)) {
        const filed = this.buckets[bucket] as Move[];
        filed[filed.indexOf(move)] = filed[filed.length - 1];
        filed.pop();
        this.entries--;
      }
    }
  }

  /** The moves that an agent on a segment may touch, and a few more, but none that is over before `since`. */
  near(from: Point, to: Point, since: number): Move[] {
    const query = ++this.queries;
    const found: Move[] = [];
    for (const bucket of this.bucketsAlong(from, to, 0)) {
      for (const move of this.buckets[bucket] ?? []) {
        if (move.seenBy === query || move.end < since) continue;
        move.seenBy = query;
        found.push(move);
      }
    }
    this.meter.spend(2 + found.length);
    return found;
  }

  private bucketsOf({ from, to, radius }: Move): number[] {
    const buckets = this.bucketsAlong(from, to, radius + this.largestRadius);
    this.meter.spend(1 + buckets.length / 2);
    return buckets;
  }

  /** Those that have a point within `reach` of a segment along both axes. */
  private bucketsAlong(from: Point, to: Point, reach: number): number[] {
    const { side, columns } = this;
    const buckets: number[] = [];
    const rise = to.y - from.y;
    const bottom = Math.min((Math.max(from.y, to.y) + reach + 0.5) / side, this.rows - 1);
    for (let row = Math.max(Math.floor((Math.min(from.y, to.y) - reach + 0.5) / side), 0); row <= bottom; row++) {
      const top = row * side - 0.5 - from.y;
      const enters = rise === 0 ? 0 : Math.min(Math.max((top - reach) / rise, 0), 1);
      const leaves = rise === 0 ? 1 : Math.min(Math.max((top + side + reach) / rise, 0), 1);
      const one = from.x + enters * (to.x - from.x) + 0.5;
      const other = from.x + leaves * (to.x - from.x) + 0.5;
      const right = Math.min((Math.max(one, other) + reach) / side, columns - 1);
      for (let column = Math.max(Math.floor((Math.min(one, other) - reach) / side), 0); column <= right; column++)
        buckets.push(row * columns + column);
    }
    return buckets;
  }
}
