import type { Meter } from '../../base/meter.js';
import type { GridSize } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Waypoint } from '../fleet.js';
import { canMeet, type Motion, Span } from './encounter.js';

export type Path = readonly Waypoint[];

/** The owner of all reserved paths. */
export const NOBODY = -1;

/** The side of a bucket in radii of the largest agent, unless a square map would then have more along its side than this. */
const BUCKET = 3;
const MOST_BUCKETS = 128;
const BYTES_AN_ENTRY = 12;
/** Times that differ by this share may be the same but for rounding. */
const ROUNDING = 1e-13;

/** What a disc does from one point of its path to the next, or after the last. */
export interface Move extends Motion {
  readonly to: Point;
  readonly start: number;
  readonly end: number;
  readonly owner: number;
  /** Of the point at which it ends. */
  readonly index: number;
  readonly radius: number;
  /** The last query that has seen it. */
  seenBy: number;
}

export interface TrafficRules {
  readonly size: GridSize;
  /** Of the agents that will ask. */
  readonly largestRadius: number;
  /** How far discs may overlap, for the sake of rounding. */
  readonly noise: number;
  /** A time too short to matter. */
  readonly instant: number;
  /** The time that must pass between two agents' uses of one place. */
  readonly headway: number;
}

export function moveOf(from: Waypoint, to: Waypoint, radius: number, owner: number, index: number): Move {
  const duration = to.t - from.t;
  const [speedX, speedY] = [(to.x - from.x) / duration, (to.y - from.y) / duration];
  return { from, speedX, speedY, duration, to, start: from.t, end: to.t, owner, index, radius, seenBy: 0 };
}

/** The last is to stand until `end`. */
export function movesOf(path: Path, radius: number, owner: number, end = Infinity): Move[] {
  return path
    .map((from, at) => moveOf(from, path[at + 1] ?? { x: from.x, y: from.y, t: end }, radius, owner, at + 1))
    .filter(({ duration }) => duration > 0);
}

/** The moves of those that have a path, filed by the places that they pass. */
export class Traffic {
  private readonly side: number;
  private readonly columns: number;
  private readonly rows: number;
  private readonly buckets: (Move[] | undefined)[];
  private readonly lags = new Span();
  private queries = 0;
  private entries = 0;

  constructor(
    readonly rules: TrafficRules,
    private readonly meter: Meter,
  ) {
    const { width, height } = rules.size;
    this.side = Math.max(BUCKET * rules.largestRadius, Math.sqrt(width * height) / MOST_BUCKETS);
    this.columns = Math.floor(width / this.side) + 1;
    this.rows = Math.floor(height / this.side) + 1;
    this.buckets = Array(this.columns * this.rows).fill(undefined);
  }

  get bytes(): number {
    return BYTES_AN_ENTRY * this.entries;
  }

  /** A move belongs to one `Traffic` only. */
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

  /** The moves that an agent on a segment may touch, and a few more, but none that is long over at `since`. */
  near(from: Point, to: Point, since: number): Move[] {
    const query = ++this.queries;
    const earliest = since - this.rules.headway;
    const found: Move[] = [];
    for (const bucket of this.bucketsAlong(from, to, 0)) {
      for (const move of this.buckets[bucket] ?? []) {
        if (move.seenBy === query || move.end < earliest) continue;
        move.seenBy = query;
        found.push(move);
      }
    }
    this.meter.spend(2 + found.length);
    return found;
  }

  /** Lists the intervals of departures, after `since`, that bring a motion into conflict if it begins `delay` later. */
  addConflicts(
    motion: Motion & { to: Point },
    radius: number,
    since: number,
    delay: number,
    conflicts: number[],
  ): void {
    const { lags } = this;
    for (const move of this.near(motion.from, motion.to, since + delay)) {
      if (!this.findConflict(motion, radius, move) || lags.last - delay <= since) continue;
      conflicts.push(lags.first - delay, lags.last - delay);
    }
  }

  /** The starts and ends of the intervals in which a disc may stand at a point, in order. */
  safeIntervals(point: Point, radius: number): number[] {
    const conflicts: number[] = [];
    this.addConflicts({ from: point, to: point, speedX: 0, speedY: 0, duration: 0 }, radius, 0, 0, conflicts);
    const safe: number[] = [];
    for (let start = firstFree(conflicts, 0); start < Infinity; ) {
      let end = Infinity;
      let reopens = Infinity;
      for (let at = 0; at < conflicts.length; at += 2) {
        if (conflicts[at] < start || conflicts[at] >= end) continue;
        end = conflicts[at];
        reopens = conflicts[at + 1];
      }
      safe.push(start, end);
      start = firstFree(conflicts, reopens);
    }
    return safe;
  }

  /** Those with whom a path, and standing at its end, is in conflict. */
  ownersMet(path: Path, radius: number): Set<number> {
    const { lags } = this;
    const owners = new Set<number>();
    for (const own of movesOf(path, radius, NOBODY)) {
      for (const move of this.near(own.from, own.to, own.start)) {
        if (this.findConflict(own, radius, move) && lags.first < own.start && own.start < lags.last)
          owners.add(move.owner);
      }
    }
    return owners;
  }

  /** Puts in `lags` the times at which a motion must not start. */
  private findConflict(motion: Motion, radius: number, move: Move): boolean {
    const { lags, rules } = this;
    if (!canMeet(motion, move, radius + move.radius - rules.noise, lags)) return false;
    const margin = (move.owner === NOBODY ? rules.instant : rules.headway) + ROUNDING * Math.abs(move.start);
    lags.first += move.start - margin;
    lags.last += move.start + margin;
    return true;
  }

  private bucketsOf({ from, to, radius }: Move): number[] {
    const buckets = this.bucketsAlong(from, to, radius + this.rules.largestRadius);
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

/** The first time from this one on that lies inside none of some intervals. */
export function firstFree(intervals: readonly number[], time: number): number {
  let free = time;
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false;
    for (let at = 0; at < intervals.length; at += 2) {
      if (intervals[at] >= free || intervals[at + 1] <= free) continue;
      free = intervals[at + 1];
      hasMoved = true;
    }
  }
  return free;
}
