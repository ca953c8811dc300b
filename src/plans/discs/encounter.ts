import type { Point } from '../../grid/point.js';

/** A disc that drives straight at an even speed, or stands. */
export interface Motion {
  readonly from: Point;
  readonly speedX: number;
  readonly speedY: number;
  /** Only one that stands may do so for ever. */
  readonly duration: number;
}

/** Two numbers that a function fills in, since searches ask too often to allocate them. */
export class Span {
  first = 0.5;
  last = 0.5;
}

const root = new Span();

/** When, from 0 to `limit`, a point that starts at (x, y) is nearer than `reach` to the origin. The times go in `root`. */
function isEverNear(x: number, y: number, speedX: number, speedY: number, limit: number, reach: number): boolean {
  const squared = speedX * speedX + speedY * speedY;
  if (squared === 0) {
    root.first = 0;
    root.last = limit;
    return x * x + y * y < reach * reach;
  }
  const aside = x * speedY - y * speedX;
  const room = reach * reach * squared - aside * aside;
  if (room <= 0) return false;
  const nearest = -(x * speedX + y * speedY) / squared;
  const half = Math.sqrt(room) / squared;
  root.first = Math.max(nearest - half, 0);
  root.last = Math.min(nearest + half, limit);
  return root.first < root.last;
}

function widen(lags: Span, one: number, other: number): void {
  lags.first = Math.min(lags.first, one);
  lags.last = Math.max(lags.last, other);
}

/**
 * Whether two motions can bring their centres nearer than `reach`. If so, `lags` gets how long after the other's start
 * one's own would have to start for that. The pairs of times at which the two are too near form an ellipse, cut off by
 * the durations, so the lags are one interval. It ends on a side of that box or on a tangent of the ellipse.
 */
export function canMeet(own: Motion, other: Motion, reach: number, lags: Span): boolean {
  const { speedX: ownX, speedY: ownY, duration: ownTime } = own;
  const { speedX: otherX, speedY: otherY, duration: otherTime } = other;
  const x = own.from.x - other.from.x;
  const y = own.from.y - other.from.y;
  lags.first = Infinity;
  lags.last = -Infinity;
  if (otherX === 0 && otherY === 0) {
    if (isEverNear(x, y, ownX, ownY, ownTime, reach)) widen(lags, -root.last, otherTime - root.first);
    return lags.first <= lags.last;
  }
  if (ownX === 0 && ownY === 0) {
    if (isEverNear(x, y, -otherX, -otherY, otherTime, reach)) widen(lags, root.first - ownTime, root.last);
    return lags.first <= lags.last;
  }

  const turn = ownX * otherY - ownY * otherX;
  const closing = Math.sqrt((ownX - otherX) ** 2 + (ownY - otherY) ** 2);
  for (let end = 0; end < 2; end++) {
    const mine = end * ownTime;
    if (isEverNear(x + mine * ownX, y + mine * ownY, -otherX, -otherY, otherTime, reach))
      widen(lags, root.first - mine, root.last - mine);
    const theirs = end * otherTime;
    if (isEverNear(x - theirs * otherX, y - theirs * otherY, ownX, ownY, ownTime, reach))
      widen(lags, theirs - root.last, theirs - root.first);
    if (turn === 0) continue;
    // At a tangent the discs graze: the line between them is square to their relative velocity.
    const side = ((2 * end - 1) * reach) / closing;
    const toX = side * (otherY - ownY) - x;
    const toY = side * (ownX - otherX) - y;
    const ownAt = (toX * otherY - toY * otherX) / turn;
    const otherAt = (toX * ownY - toY * ownX) / turn;
    if (ownAt >= 0 && ownAt <= ownTime && otherAt >= 0 && otherAt <= otherTime)
      widen(lags, otherAt - ownAt, otherAt - ownAt);
  }
  return lags.first < lags.last;
}
