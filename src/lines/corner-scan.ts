import { firstWhere } from '../base/bisect.js';
import type { Meter } from '../base/meter.js';
import { type Point, TOUCH } from '../grid/point.js';
import type { WallBits } from './wall-bits.js';

/** A slope that no map can tell from level. Unlike infinity, it can be multiplied by 0. */
export const LEVEL = 1e18;

const ROWS_PER_UNIT = 4;
const ROWS_BETWEEN_REPORTS = 1024;

/** The rays of a scan that enter one run of open cells in a row. */
export class Beam {
  /** The row's first cell, and the borders at the run's two ends. */
  origin = 0;
  left = 0;
  right = 0;
  /** 1 toward rising y, or -1. */
  way = 0;
  /** How far the rays have come along y where they enter the row, and where they leave it. */
  near = 0.5;
  far = 0.5;
  /** Their slopes. */
  low = 0.5;
  high = 0.5;
}

/** Hears where a scan's rays go. */
export interface BeamWatcher {
  passes(beam: Beam): void;
  /** The level ray runs along a side of this cell, toward rising x or with `way` -1 falling x. */
  runsAlong(cell: number, way: number): void;
}

/** Five numbers for each beam that is waiting. Scans are synchronous, so a thread's share one list. */
const pending: number[] = [];

/**
 * Finds the outer corners of walls that a point has in sight, by following beams of rays from row to row. A ray may
 * graze walls, and stops where two touch by their corners. A corner is named by the cell at whose least x and y it lies.
 *
 * Here x and y count borders, not centres. Rays are held as slopes, x over y. From a corner these are ratios of small
 * whole numbers, and two that differ are far more than a touch apart on the next border, so no rounding decides anything.
 */
export class CornerScan {
  /** What has been found since `from`: the first `count` of these. */
  readonly corners: number[] = [];
  count = 0;
  /** The places in `marks` of those that are in sight. */
  readonly marked: number[] = [];

  watcher: BeamWatcher | undefined;

  private readonly beam = new Beam();
  private x = 0;
  private y = 0;

  /**
   * `marks` are rising cells whose centres are looked for too. Unless it `findsAll`, it leaves out the corners that a ray
   * meets head on, round which no shortest line bends.
   */
  constructor(
    private readonly walls: WallBits,
    private readonly marks: readonly number[],
    private readonly findsAll: boolean,
  ) {}

  /** Starts anew from a usable point of the plane. */
  from({ x, y }: Point): void {
    this.x = ontoBorder(x + 0.5);
    this.y = ontoBorder(y + 0.5);
    this.count = 0;
    if (this.marked.length > 0) this.marked.length = 0;
  }

  allRound(meter: Meter): void {
    for (let way = -1; way <= 1; way += 2) {
      this.across(way, -LEVEL, LEVEL, meter);
      this.alongBorder(way);
    }
  }

  /** Follows the rays between two slopes to rising y, or with `way` -1 to falling y. */
  across(way: number, least: number, greatest: number, meter: Meter): void {
    const { walls, x, y } = this;
    const { width, stride } = walls.lattice;
    const firstRow = way > 0 ? Math.floor(y) : Math.ceil(y) - 1;
    const isWatched = this.marks.length > 0 || this.watcher !== undefined;
    let waiting = 0;
    let [row, low, high, lastLeft, lastRight] = [firstRow, least, greatest, -2, width + 2];
    let rows = 1;
    for (; ; rows++) {
      if (rows % ROWS_BETWEEN_REPORTS === 0) meter.spend(ROWS_BETWEEN_REPORTS / ROWS_PER_UNIT);
      const origin = Math.imul(row + 1, stride) + 1;
      const far = way > 0 ? row + 1 - y : y - row;
      const near = row === firstRow ? 0 : far - 1;
      const from = x + low * near;
      const to = x + high * near;
      // Runs are cut off a little outside the beam.
      const leftmost = Math.max(Math.floor(low < 0 ? x + low * far : from) - 1, -1) | 0;
      const rightmost = Math.min(Math.ceil(high > 0 ? x + high * far : to) + 1, width + 1) | 0;
      // Most rows have no wall near a beam.
      const isInTheOpen = lastLeft < from - TOUCH && lastRight > to + TOUCH && !isWatched;
      if (isInTheOpen && walls.next(origin + leftmost, 1, origin + rightmost) === origin + rightmost) {
        row += way;
        lastLeft = leftmost;
        lastRight = rightmost;
        continue;
      }
      const end = origin + ((to + TOUCH) | 0) + 1;
      const corners = way > 0 ? origin : origin + stride;

      let cell = origin + (Math.ceil(from - TOUCH) | 0) - 1;
      for (let isFirst = true; cell < end; isFirst = false) {
        const start =
          walls.at(cell) === 1 ? walls.next(cell, 0, end) : isFirst ? walls.runStart(cell, origin + leftmost) : cell;
        if (start === end) break;
        cell = walls.next(Math.max(cell, start), 1, origin + rightmost);
        const left = start - origin;
        const right = cell - origin;
        if (left >= lastRight || right <= lastLeft) continue;
        if (near > 0) {
          // Where a run is wider than the last, its corner is the last one's end. Where it is narrower, it is its own.
          const meetsLeft = left > lastLeft && left >= from - TOUCH && (left > x || this.findsAll);
          if (left < lastLeft ? from <= lastLeft + TOUCH : meetsLeft)
            this.corners[this.count++] = corners + Math.max(left, lastLeft);
          const meetsRight = right < lastRight && right <= to + TOUCH && (right < x || this.findsAll);
          if (right > lastRight ? to >= lastRight - TOUCH : meetsRight)
            this.corners[this.count++] = corners + Math.min(right, lastRight);
        }
        if (isWatched) {
          const { beam } = this;
          beam.origin = origin;
          beam.left = left;
          beam.right = right;
          beam.way = way;
          beam.near = near;
          beam.far = far;
          beam.low = near > 0 ? Math.max(low, (left - x) / near) : low;
          beam.high = near > 0 ? Math.min(high, (right - x) / near) : high;
          this.watcher?.passes(beam);
          if (this.marks.length > 0) this.findMarks(beam);
        }

        const lower = left > leftmost ? Math.max(low, (left - x) / (left > x ? near : far)) : low;
        const upper = right < rightmost ? Math.min(high, (right - x) / (right < x ? near : far)) : high;
        if ((upper - lower) * far < -TOUCH) continue;
        pending[waiting++] = row + way;
        pending[waiting++] = lower;
        pending[waiting++] = Math.max(upper, lower);
        pending[waiting++] = left;
        pending[waiting++] = right;
      }
      if (waiting === 0) break;
      lastRight = pending[--waiting] | 0;
      lastLeft = pending[--waiting] | 0;
      high = pending[--waiting];
      low = pending[--waiting];
      row = pending[--waiting] | 0;
    }
    meter.spend(1 + (rows % ROWS_BETWEEN_REPORTS) / ROWS_PER_UNIT);
  }

  /** Follows the level ray to rising x, or with `way` -1 to falling x, if it runs between two rows. */
  alongBorder(way: number): void {
    const { walls, x, y } = this;
    if (!Number.isInteger(y)) return;
    const { stride } = walls.lattice;
    const origin = walls.lattice.cellAt(0, y);
    let cell = origin + (way > 0 ? Math.floor(x) : Math.ceil(x) - 1);
    for (let sides = walls.at(cell) + 2 * walls.at(cell - stride); sides !== 3; ) {
      this.watcher?.runsAlong(cell, way);
      this.watcher?.runsAlong(cell - stride, way);
      cell += way;
      const next = walls.at(cell) + 2 * walls.at(cell - stride);
      if ((sides | next) === 3) return;
      if (next < sides || (next > sides && this.findsAll)) this.corners[this.count++] = way > 0 ? cell : cell + 1;
      sides = next;
    }
  }

  /** A mark in a beam's run is seen if its ray is one of the beam's. */
  private findMarks({ origin, left, right, near, far, low, high }: Beam): void {
    const { marks, x } = this;
    const first = firstWhere(marks, (mark) => mark >= origin + left);
    for (let at = first; at < marks.length && marks[at] < origin + right; at++) {
      const entry = (near / (far - 0.5) || 0) * (marks[at] - origin + 0.5 - x);
      if (entry >= low * near - TOUCH && entry <= high * near + TOUCH) this.marked.push(at);
    }
  }
}

/** A coordinate that counts borders, put onto the one that it is within a tolerance of. */
export function ontoBorder(coordinate: number, tolerance = TOUCH): number {
  const border = Math.round(coordinate) + 0;
  return Math.abs(coordinate - border) <= tolerance ? border : coordinate;
}
