import { distanceToSegment, type Point } from '../../grid/point.js';

interface Segment {
  readonly from: Point;
  readonly to: Point;
}

export function distanceBetweenSegments(one: Segment, other: Segment): number {
  if (straddles(one, other) && straddles(other, one)) return 0;
  return Math.min(
    distanceToSegment(one.from, other.from, other.to),
    distanceToSegment(one.to, other.from, other.to),
    distanceToSegment(other.from, one.from, one.to),
    distanceToSegment(other.to, one.from, one.to),
  );
}

/** Whether a segment's ends lie on both sides of another's line, by more than rounding would put them. */
function straddles(segment: Segment, { from, to }: Segment): boolean {
  const sideOf = ({ x, y }: Point): number => (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  const [first, second] = [sideOf(segment.from), sideOf(segment.to)];
  return first * second < 0 && Math.abs(first - second) > 1e-9 * (Math.abs(to.x - from.x) + Math.abs(to.y - from.y));
}
