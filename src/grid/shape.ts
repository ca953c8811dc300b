import { ensureWithin, type Limits } from '../base/limits.js';
import { ensureAdmitted, type Ruler } from './frame.js';
import type { Point } from './point.js';

export type Shape =
  | { readonly type: 'rect'; readonly from: Point; readonly to: Point }
  | { readonly type: 'circle'; readonly center: Point; readonly radius: number }
  | { readonly type: 'polygon'; readonly points: readonly Point[] }
  | { readonly type: 'cells'; readonly points: readonly Point[] };

/** Keeps the products of a shape's coordinates finite. */
export const FARTHEST_COORDINATE = 1e12;

/** The points that it is written with. */
export function pointsOf(shape: Shape): readonly Point[] {
  if (shape.type === 'rect') return [shape.from, shape.to];
  return shape.type === 'circle' ? [shape.center] : shape.points;
}

export function ensureShapeAdmitted(ruler: Ruler, shape: Shape, field: string): void {
  for (const point of pointsOf(shape)) ensureAdmitted(ruler, point, field);
}

export function ensureShapesWithin(limits: Limits, shapes: readonly Shape[]): void {
  ensureWithin(limits, 'shapes', shapes.length, 'shapes');
  const points = shapes.reduce((sum, shape) => sum + ('points' in shape ? shape.points.length : 0), 0);
  ensureWithin(limits, 'shapePoints', points, 'shape points');
}
