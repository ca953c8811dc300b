export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Lengths, in cells, that differ by no more than this are the same length. */
export const TOUCH = 1e-9;

/** In radians. */
export const DEGREE = Math.PI / 180;

export function distanceBetween(from: Point, to: Point): number {
  const across = to.x - from.x;
  const down = to.y - from.y;
  return Math.sqrt(across * across + down * down);
}

/** `share` of the way from one point to another. */
export function pointBetween(from: Point, to: Point, share: number): Point {
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

export function distanceToSegment(point: Point, from: Point, to: Point): number {
  const across = to.x - from.x;
  const down = to.y - from.y;
  const x = point.x - from.x;
  const y = point.y - from.y;
  const share = Math.min(Math.max((x * across + y * down) / (across * across + down * down || 1), 0), 1);
  return Math.sqrt((x - share * across) ** 2 + (y - share * down) ** 2);
}

/** Positive for a ring that turns from x towards y. It is taken about the first point, so a far origin costs no digits. */
export function signedArea(ring: readonly Point[]): number {
  const [first] = ring;
  const cross = (from: Point, to: Point): number =>
    (from.x - first.x) * (to.y - first.y) - (to.x - first.x) * (from.y - first.y);
  return ring.slice(1).reduce((sum, to, index) => sum + cross(ring[index], to), 0) / 2;
}
