import type { Point } from '../grid/point.js';
import type { Canvas } from './canvas.js';
import type { Color } from './color.js';

export type CellColors = (cell: number) => Color;

/** Where each cell of a grid falls in its picture. */
export interface Layout {
  readonly width: number;
  readonly height: number;
  /** The pixels between neighbouring centres. */
  readonly scale: number;
  /** Of a point of the plane. */
  pixelOf(point: Point): Point;
  paint(canvas: Canvas, colorOf: CellColors): void;
}
