import type { Meter } from '../base/meter.js';
import type { Point } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import { exceeds } from './budget.js';
import { cellsAlong } from './runs.js';
import type { Sight } from './sight.js';

/** Some cells of a walk on a square grid, its ends among them, such that the lines between are clear and no dearer. */
export function smooth(surface: Surface, sight: Sight, walk: readonly number[], meter: Meter): readonly number[] {
  if (walk.length <= 2) return walk;
  const trail = new Trail(surface, sight, cellsAlong(surface.lattice, walk, meter));
  return tighten(trail, shortcuts(trail)).map((index) => trail.cells[index]);
}

/** A walk's cells, and the costs of lines between them by their indexes. */
class Trail {
  readonly last: number;
  /** The cost of the walk up to each cell, measured as a line's is. */
  private readonly walked: Float64Array;
  /** Where the straight run that leaves each cell ends. */
  readonly runEnds: Int32Array;

  constructor(
    private readonly surface: Surface,
    private readonly sight: Sight,
    readonly cells: readonly number[],
  ) {
    this.last = cells.length - 1;
    this.walked = new Float64Array(cells.length);
    this.runEnds = new Int32Array(cells.length).fill(this.last);
    const { lattice } = surface;
    for (let i = 0; i < this.last; i++) {
      const length = lattice.lengths[lattice.offsetsAt(cells[i]).indexOf(cells[i + 1] - cells[i])];
      this.walked[i + 1] = this.walked[i] + (length * (surface.costAt(cells[i]) + surface.costAt(cells[i + 1]))) / 2;
    }
    for (let i = this.last - 2; i >= 0; i--) {
      this.runEnds[i] = cells[i + 1] - cells[i] === cells[i + 2] - cells[i + 1] ? this.runEnds[i + 1] : i + 1;
    }
  }

  /** `Infinity` when the line is not clear. The walk's own runs always are. */
  lineCost(from: number, to: number): number {
    if (to <= this.runEnds[from]) return this.walked[to] - this.walked[from];
    return this.sight.follow(this.centerOf(from), this.centerOf(to)).cost;
  }

  hasShortcut(from: number, to: number): boolean {
    return !exceeds(this.lineCost(from, to), this.walked[to] - this.walked[from]);
  }

  private centerOf(index: number): Point {
    return { x: this.surface.lattice.xOf(this.cells[index]), y: this.surface.lattice.yOf(this.cells[index]) };
  }
}

/** From each corner, looks ahead by doubling and then halving, so a shortcut of n cells takes log n looks. */
function shortcuts(trail: Trail): number[] {
  const { last } = trail;
  if (trail.hasShortcut(0, last)) return [0, last];
  const corners = [0];
  for (let from = 0; from < last; corners.push(from)) {
    let to = trail.runEnds[from];
    let stride = 1;
    for (; to < last && trail.hasShortcut(from, Math.min(to + stride, last)); stride *= 2) {
      to = Math.min(to + stride, last);
    }
    for (stride >>= 1; stride > 0; stride >>= 1) {
      if (to + stride <= last && trail.hasShortcut(from, to + stride)) to += stride;
    }
    from = to;
  }
  return corners;
}

/** Looking ahead overshoots each bend. This slides a corner back to where it is cheapest, or drops it. */
function tighten(trail: Trail, corners: readonly number[]): number[] {
  const kept = [0];
  for (let i = 1; i + 1 < corners.length; i++) {
    const before = kept[kept.length - 1];
    const after = corners[i + 1];
    const costVia = (corner: number): number => trail.lineCost(before, corner) + trail.lineCost(corner, after);
    let corner = corners[i];
    let cost = costVia(corner);
    if (!exceeds(trail.lineCost(before, after), cost)) continue;
    for (let stride = 2 ** Math.floor(Math.log2(corner - before)); stride >= 1; stride /= 2) {
      const slid = corner - stride > before ? costVia(corner - stride) : Infinity;
      if (exceeds(cost, slid)) {
        corner -= stride;
        cost = slid;
      }
    }
    kept.push(corner);
  }
  return [...kept, trail.last];
}
