import { distanceBetween, type Point } from '../grid/point.js';
import { exceeds } from './budget.js';
import type { LineRule } from './line-rule.js';

/** A point of a line on a square grid, at a cell's centre. */
export interface Bend {
  readonly at: Point;
  /** Of the segment that ends here. */
  readonly cost: number;
}

/** A third pass gains next to nothing. */
const PASSES = 2;

/** Pulls a line taut. Shortcuts between a route's own cells overshoot each corner, and keep the grid's wide turns. */
export function tighten(line: readonly Bend[], lineRule: LineRule): readonly Bend[] {
  let bends = line;
  for (let pass = 0; pass < PASSES; pass++) {
    const kept = bends.slice(0, 2);
    for (const next of bends.slice(2)) {
      const bend = kept.pop() as Bend;
      kept.push(...ease(kept[kept.length - 1].at, bend, next, lineRule));
    }
    bends = kept;
  }
  return bends;
}

/** The way from `start` to `next` without the bend, or else with it slid along its segments to where it is cheaper. */
function ease(start: Point, bend: Bend, next: Bend, lineRule: LineRule): Bend[] {
  const end = next.at;
  const direct = lineRule.follow(start, end).cost;
  if (!exceeds(direct, bend.cost + next.cost)) return [{ at: end, cost: direct }];

  let [best, onward] = [bend, next.cost];
  for (const toward of [start, end]) {
    for (let stride = distanceBetween(best.at, toward) / 2; stride > 0.5; stride /= 2) {
      const at = centerAlong(best.at, toward, stride);
      const before = lineRule.follow(start, at).cost;
      const after = before < Infinity ? lineRule.follow(at, end).cost : Infinity;
      if (exceeds(best.cost + onward, before + after)) [best, onward] = [{ at, cost: before }, after];
    }
  }
  return [best, { at: end, cost: onward }];
}

/** The centre nearest to the point that is `stride` along the way from one point to another. */
function centerAlong(from: Point, to: Point, stride: number): Point {
  const share = Math.min(stride / distanceBetween(from, to), 1);
  return { x: Math.round(from.x + share * (to.x - from.x)), y: Math.round(from.y + share * (to.y - from.y)) };
}
