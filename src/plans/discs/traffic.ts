import { CELLS_PER_UNIT, type Meter } from '../../base/meter.js';
import type { GridSize } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import { canMeet, type Motion, Span } from './encounter.js';
import type { MoveGrid } from './move-grid.js';
import { type Move, movesOf, NOBODY, type Path } from './moves.js';

/** Times that differ by this share may be the same but for rounding. */
const ROUNDING = 1e-13;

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

/** Tells when a disc can stand or drive without meeting the moves of others. */
export class Traffic {
  private readonly lags = new Span();

  constructor(
    readonly rules: TrafficRules,
    readonly moves: MoveGrid,
    private readonly meter: Meter,
    private readonly heeds?: (move: Move) => boolean,
  ) {}

  /** The same traffic, but of the agents' moves only those that pass a test. Reserved paths always count. */
  only(heeds: (move: Move) => boolean): Traffic {
    return new Traffic(this.rules, this.moves, this.meter, (move) => move.owner === NOBODY || heeds(move));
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
    for (let start = this.firstFree(conflicts, 0); start < Infinity; ) {
      let end = Infinity;
      let reopens = Infinity;
      for (let at = 0; at < conflicts.length; at += 2) {
        if (conflicts[at] < start || conflicts[at] >= end) continue;
        end = conflicts[at];
        reopens = conflicts[at + 1];
      }
      safe.push(start, end);
      start = this.firstFree(conflicts, reopens);
    }
    return safe;
  }

  /** The first time from this one on that lies inside none of some intervals. */
  firstFree(intervals: readonly number[], time: number): number {
    let free = time;
    for (let hasMoved = true; hasMoved; ) {
      this.meter.spend(intervals.length / CELLS_PER_UNIT);
      hasMoved = false;
      for (let at = 0; at < intervals.length; at += 2) {
        if (intervals[at] >= free || intervals[at + 1] <= free) continue;
        free = intervals[at + 1];
        hasMoved = true;
      }
    }
    return free;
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

  private near(from: Point, to: Point, since: number): Move[] {
    const moves = this.moves.near(from, to, since - this.rules.headway);
    return this.heeds ? moves.filter(this.heeds) : moves;
  }
}
