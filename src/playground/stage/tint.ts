import type { Point } from '../api/types.js';
import type { Geometry } from '../model/geometry.js';
import { drawingOn } from '../model/pictures.js';
import type { Painter } from './canvas-layer.js';
import { cellPainter } from './painters.js';

/** The largest canvas that phones allow. */
const MOST_PIXELS = 2 ** 24;

/** Colours for some of a map's cells. */
export class Tint {
  readonly painter: Painter;
  private readonly context: OffscreenCanvasRenderingContext2D;

  constructor(private readonly grid: Geometry) {
    const { width, height } = grid.facts;
    const shrink = Math.min(Math.sqrt(MOST_PIXELS / (width * height)), 1);
    const canvas = new OffscreenCanvas(Math.ceil(width * shrink), Math.ceil(height * shrink));
    this.context = drawingOn(canvas);
    this.context.scale(shrink, shrink);
    this.painter = cellPainter(grid, canvas);
  }

  /** The points are in the map's units. */
  add(points: readonly Point[], color: string): void {
    this.context.fillStyle = color;
    for (const point of points) {
      const { x, y } = this.grid.cellOf(point);
      this.context.fillRect(x, this.grid.pictureRow(y), 1, 1);
    }
  }
}
