import type { Meter } from '../../base/meter.js';
import type { Axes, Direction } from '../subgoals/axes.js';
import { AT_NODE, byteOf, FIRST_ROUNDED, LONGEST_BYTE, RunLayout } from '../subgoals/runs.js';
import { Sight } from '../subgoals/sight.js';

const BYTES_COPIED_AT_ONCE = 2 ** 18;
const BYTES_COPIED_PER_UNIT = 512;

/** A thread's own copy of an index's runs, which can be changed a spot at a time. */
export class LiveRuns {
  readonly sight: Sight;
  /** The runs that have been written since this was last set to 0. */
  effort = 0;

  private readonly runs: Uint8Array;
  private readonly layout: RunLayout;
  private copied = 0;

  constructor(
    private readonly axes: Axes,
    private readonly original: Uint8Array,
    private readonly isNode: (spot: number) => boolean,
  ) {
    this.runs = new Uint8Array(original.length);
    this.layout = new RunLayout(axes);
    this.sight = new Sight(axes, this.runs);
  }

  get bytes(): number {
    return this.runs.length;
  }

  /** Comes before all else. If the meter stops it, the next call goes on from there. */
  finishCopying(meter: Meter): void {
    for (; this.copied < this.runs.length; this.copied += BYTES_COPIED_AT_ONCE) {
      const part = this.original.subarray(this.copied, this.copied + BYTES_COPIED_AT_ONCE);
      meter.spend(part.length / BYTES_COPIED_PER_UNIT);
      this.runs.set(part, this.copied);
    }
  }

  /** A bit for each direction along which a move leaves a spot. */
  directionsAt(spot: number): number {
    let directions = 0;
    for (const direction of this.axes.directions)
      directions |= +(this.runs[this.layout.placeOf(spot, direction)] !== 0) << direction.number;
    return directions;
  }

  /** Gives a spot these moves, and measures anew along the `changed` directions, from it and from all that run up to it. */
  remeasure(spot: number, directions: number, changed: number): void {
    for (const direction of this.axes.directions) {
      if (((changed >> direction.number) & 1) === 0) continue;
      const run = (directions >> direction.number) & 1 ? this.runInto(spot + direction.offset, direction) : 0;
      this.runs[this.layout.placeOf(spot, direction)] = byteOf(run);
      this.measureBack(spot - direction.offset, direction, this.isNode(spot) ? AT_NODE : run + 2);
    }
  }

  private runInto(next: number, direction: Direction): number {
    return this.isNode(next) ? AT_NODE : this.sight.run(next, direction) + 2;
  }

  private measureBack(first: number, direction: Direction, firstRun: number): void {
    const { runs, layout } = this;
    for (let spot = first, run = firstRun; ; spot -= direction.offset, run += 2, this.effort++) {
      const place = layout.placeOf(spot, direction);
      const stored = runs[place];
      if (stored === 0 || (stored === AT_NODE && spot !== first)) return;
      const byte = byteOf(run);
      // Equal bytes that are rounded may stand for different runs, and those behind them may then round differently.
      if (byte === stored && (byte < FIRST_ROUNDED || byte === LONGEST_BYTE)) return;
      runs[place] = byte;
    }
  }
}
