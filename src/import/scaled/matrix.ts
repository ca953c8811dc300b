import type { Point } from '../../grid/point.js';

/** An affine transform, in the order of SVG's `matrix(a b c d e f)`. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export function moved(matrix: Matrix, { x, y }: Point): Point {
  return { x: matrix[0] * x + matrix[2] * y + matrix[4], y: matrix[1] * x + matrix[3] * y + matrix[5] };
}

/** A vector is turned and stretched, but not shifted. */
export function turned(matrix: Matrix, { x, y }: Point): Point {
  return { x: matrix[0] * x + matrix[2] * y, y: matrix[1] * x + matrix[3] * y };
}

/** The last is applied first. */
export function product(...matrices: readonly Matrix[]): Matrix {
  return matrices.reduce((outer, [a, b, c, d, e, f]) => {
    const [across, down] = [turned(outer, { x: a, y: b }), turned(outer, { x: c, y: d })];
    const shift = moved(outer, { x: e, y: f });
    return [across.x, across.y, down.x, down.y, shift.x, shift.y];
  });
}

export function translation(x: number, y: number): Matrix {
  return [1, 0, 0, 1, x, y];
}

export function scaling(x: number, y: number): Matrix {
  return [x, 0, 0, y, 0, 0];
}

export function rotation(radians: number): Matrix {
  return [Math.cos(radians), Math.sin(radians), -Math.sin(radians), Math.cos(radians), 0, 0];
}
