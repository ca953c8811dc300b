import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import { exceeds } from '../../search/budget.js';
import type { Traveller } from '../traveller.js';

/** In cells. A line that strays no farther from a straight one does so because it runs on a grid. */
const GRID_NOISE = 1;
/** Where a straight line would do, a line may stray from it by this share of its length. A right angle has up to half. */
const MOST_BOW = 0.35;
/** Splitting takes quadratic time on a line that winds to and fro, so a long one is taken in pieces. */
const MOST_CORNERS_AT_ONCE = 256;

/**
 * The indexes of the points from `first` to `last` at which a person would see a line bend, with those two. It is
 * Douglas and Peucker's method, with a tolerance that widens where no wall or dearer ground is the reason for a bend.
 */
export function bendsOf(traveller: Traveller, points: readonly Point[], first: number, last: number): number[] {
  const corners = [first];
  for (let at = first + 1; at <= last; at++) {
    const from = points[corners[corners.length - 1]];
    if (at === last || distanceToSegment(points[at], from, points[at + 1]) > TOUCH) corners.push(at);
  }
  const line = corners.map((at) => points[at]);
  const bends = [first];
  const split = (from: number, to: number): void => {
    const bend = bendBetween(traveller, line, from, to);
    if (bend === undefined) bends.push(corners[to]);
    else {
      split(from, bend);
      split(bend, to);
    }
  };
  for (let from = 0; from + 1 < line.length; from += MOST_CORNERS_AT_ONCE)
    split(from, Math.min(from + MOST_CORNERS_AT_ONCE, line.length - 1));
  return bends;
}

/** The point that strays farthest, unless the line between two of its points counts as straight. */
function bendBetween(traveller: Traveller, line: readonly Point[], from: number, to: number): number | undefined {
  let [farthest, stray] = [from, 0];
  traveller.meter.spend((to - from) / 4);
  for (let at = from + 1; at < to; at++) {
    const distance = distanceToSegment(line[at], line[from], line[to]);
    if (distance > stray + TOUCH) [farthest, stray] = [at, distance];
  }
  if (stray <= GRID_NOISE + TOUCH) return undefined;
  const isSlim = stray <= MOST_BOW * distanceBetween(line[from], line[to]);
  return isSlim && couldGoStraight(traveller, line.slice(from, to + 1)) ? undefined : farthest;
}

function couldGoStraight(traveller: Traveller, line: readonly Point[]): boolean {
  const { leastCost, greatestCost } = traveller.surface;
  const costOf = (from: Point, to: Point): number => traveller.lineRule().follow(from, to).cost;
  const straight = costOf(line[0], line[line.length - 1]);
  if (straight === Infinity || leastCost === greatestCost) return straight < Infinity;
  return !exceeds(
    straight,
    line.slice(1).reduce((sum, point, at) => sum + costOf(line[at], point), 0),
  );
}

function distanceToSegment(point: Point, from: Point, to: Point): number {
  const [runX, runY] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * runX + (point.y - from.y) * runY) / (runX * runX + runY * runY || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distanceBetween(point, { x: from.x + share * runX, y: from.y + share * runY });
}
