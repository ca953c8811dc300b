import type { Meter } from '../base/meter.js';
import type { Point } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import { exceeds } from './budget.js';
import type { LineRule } from './line-rule.js';
import { type Bend, tighten } from './tighten.js';
import { cellsAlong } from './waypoints.js';

/** Cells from one end of a walk on a square grid to the other, joined by lines that are clear and no dearer. */
export function smooth(surface: Surface, lineRule: LineRule, walk: readonly number[], meter: Meter): readonly number[] {
  if (walk.length <= 2) return walk;
  const { lattice } = surface;
  const bends = takeShortcuts(new MeasuredWalk(surface, lineRule, cellsAlong(lattice, walk, meter)));
  return tighten(bends, lineRule).map(({ at }) => lattice.cellAt(at.x, at.y));
}

/** A walk's cells, and the costs of lines between them by their indexes. */
class MeasuredWalk {
  readonly last: number;
  /** Where the straight run that leaves each cell ends. */
  readonly runEnds: Int32Array;
  /** The cost of the walk up to each cell, measured as a line's is. */
  private readonly walked: Float64Array;

  constructor(
    private readonly surface: Surface,
    private readonly lineRule: LineRule,
    private readonly cells: readonly number[],
  ) {
    this.last = cells.length - 1;
    this.walked = new Float64Array(cells.length);
    this.runEnds = new Int32Array(cells.length).fill(this.last);
    const { lattice } = surface;
    for (let i = 0; i < this.last; i++) {
      const length = lattice.lengths[lattice.directionOf(cells[i], cells[i + 1])];
      this.walked[i + 1] = this.walked[i] + (length * (surface.costAt(cells[i]) + surface.costAt(cells[i + 1]))) / 2;
    }
    for (let i = this.last - 2; i >= 0; i--) {
      this.runEnds[i] = cells[i + 1] - cells[i] === cells[i + 2] - cells[i + 1] ? this.runEnds[i + 1] : i + 1;
    }
  }

  /** `Infinity` when the line is not clear. The walk's own runs always are. */
  lineCost(from: number, to: number): number {
    if (to <= this.runEnds[from]) return this.walked[to] - this.walked[from];
    return this.lineRule.follow(this.centerOf(from), this.centerOf(to)).cost;
  }

  hasShortcut(from: number, to: number): boolean {
    return !exceeds(this.lineCost(from, to), this.walked[to] - this.walked[from]);
  }

  centerOf(index: number): Point {
    return this.surface.lattice.centerOfCell(this.cells[index]);
  }
}

function takeShortcuts(walk: MeasuredWalk): Bend[] {
  const bends = [{ at: walk.centerOf(0), cost: 0 }];
  for (let from = 0; from < walk.last; ) {
    const to = from === 0 && walk.hasShortcut(0, walk.last) ? walk.last : farthestShortcut(walk, from);
    bends.push({ at: walk.centerOf(to), cost: walk.lineCost(from, to) });
    from = to;
  }
  return bends;
}

/** Looks ahead by doubling and then halving, so a shortcut of n cells takes log n looks. */
function farthestShortcut(walk: MeasuredWalk, from: number): number {
  const { last } = walk;
  let to = walk.runEnds[from];
  let stride = 1;
  for (; to < last && walk.hasShortcut(from, Math.min(to + stride, last)); stride *= 2) {
    to = Math.min(to + stride, last);
  }
  for (stride >>= 1; stride > 0; stride >>= 1) {
    if (to + stride <= last && walk.hasShortcut(from, to + stride)) to += stride;
  }
  return to;
}
