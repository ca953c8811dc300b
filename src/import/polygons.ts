import { distanceBetween, type Point, signedArea } from '../grid/point.js';

/** An outer ring and then its holes, each wound either way. */
export type Area = readonly (readonly Point[])[];

/** The rectangle that a segment sweeps as it moves half of `width` to either side. */
export function stripAlong(from: Point, to: Point, width: number): Point[] {
  const share = width / 2 / distanceBetween(from, to);
  if (!Number.isFinite(share)) return [];
  const beside = ({ x, y }: Point, side: number): Point => ({
    x: x + side * share * (from.y - to.y),
    y: y + side * share * (to.x - from.x),
  });
  return [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)];
}

/** The index of the ring that encloses the most. */
export function largestOf(rings: readonly (readonly Point[])[]): number {
  const sizes = rings.map((ring) => Math.abs(signedArea(ring)));
  return sizes.reduce((largest, size, index) => (size > sizes[largest] ? index : largest), 0);
}

/** A line round a ring, back to its start. */
export function closed(ring: readonly Point[]): Point[] {
  return [...ring, ...ring.slice(0, 1)];
}
