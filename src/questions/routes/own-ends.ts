import type { Point } from '../../grid/point.js';
import { exceeds } from '../../search/budget.js';
import { onPlane } from '../position.js';
import type { Traveller } from '../traveller.js';

/** The caller's own world points, for the ends that nothing moved. */
export interface OwnEnds {
  readonly from: Point | undefined;
  readonly to: Point | undefined;
}

export interface CenterLine {
  /** On the plane. */
  readonly centers: readonly Point[];
  /** Whether the first and the last is a `via` point or a link's end, which a line keeps. */
  readonly keepsFirst: boolean;
  readonly keepsLast: boolean;
  /** False when it is all runs of moves and links. */
  readonly hasShortcuts: boolean;
}

/**
 * The line on the plane with the caller's own points at its ends: in place of the end cell's centre where that is as
 * clear, and else beside it. `shift` is how far that moved the other points' indexes.
 */
export function withOwnEnds(traveller: Traveller, line: CenterLine, ends: OwnEnds): { points: Point[]; shift: number } {
  const start = ends.from && onPlane(traveller.ruler, ends.from);
  const end = ends.to && onPlane(traveller.ruler, ends.to);
  if (start && end && line.centers.length === 1 && !line.keepsFirst) {
    return { points: isSame(start, end) ? [start] : [start, end], shift: 0 };
  }
  const isSafe = !line.hasShortcuts && hasWideRuns(traveller);
  const canSkip = (before: Point | undefined, center: Point, after: Point | undefined): boolean =>
    before !== undefined && after !== undefined && (isSafe || isShortcut(traveller, before, center, after));

  const points = [...line.centers];
  if (start) {
    const [first, second] = points;
    if (isSame(start, first) || (!line.keepsFirst && canSkip(start, first, second))) points[0] = start;
    else points.unshift(start);
  }
  const shift = points.length - line.centers.length;
  if (end) {
    const last = points[points.length - 1];
    if (isSame(end, last) || (!line.keepsLast && canSkip(points.at(-2), last, end))) points.pop();
    points.push(end);
  }
  return { points, shift };
}

/** True where a line from anywhere in a run's first cell to anywhere in its last is as good as the run. */
function hasWideRuns({ surface, radius }: Traveller): boolean {
  const { moves, corners, hasBans, leastCost, greatestCost } = surface;
  const clearsCorners = moves === 4 || (moves === 8 && corners === 'avoid');
  return clearsCorners && radius === 0 && !hasBans && leastCost === greatestCost;
}

function isShortcut(traveller: Traveller, from: Point, middle: Point, to: Point): boolean {
  const { surface } = traveller;
  const lineRule = traveller.lineRule();
  const { cost } = lineRule.follow(from, to);
  if (cost === Infinity || surface.leastCost === surface.greatestCost) return cost < Infinity;
  return !exceeds(cost, lineRule.follow(from, middle).cost + lineRule.follow(middle, to).cost);
}

function isSame(one: Point, other: Point): boolean {
  return one.x === other.x && one.y === other.y;
}
