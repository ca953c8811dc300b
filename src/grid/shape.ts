import { ensureWithin, type Limits } from '../base/limits.js';
import type { Point } from './point.js';

export type Shape =
  | { readonly type: 'rect'; readonly from: Point; readonly to: Point }
  | { readonly type: 'circle'; readonly center: Point; readonly radius: number }
  | { readonly type: 'polygon'; readonly points: readonly Point[] }
  | { readonly type: 'cells'; readonly points: readonly Point[] };

/** Keeps the products of a shape's coordinates finite. */
export const FARTHEST_COORDINATE = 1e12;

export function ensureShapesWithin(limits: Limits, shapes: readonly Shape[]): void {
  ensureWithin(limits, 'shapes', shapes.length, 'shapes');
  const points = shapes.reduce((sum, shape) => sum + ('points' in shape ? shape.points.length : 0), 0);
  ensureWithin(limits, 'shapePoints', points, 'shape points');
}
