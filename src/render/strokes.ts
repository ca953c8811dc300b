import type { Point } from '../grid/point.js';
import type { Canvas } from './canvas.js';
import type { Layout } from './layout.js';
import { COLORS } from './palette.js';
import type { DrawnRoute } from './sketch.js';

/** Draws what lies over the cells, at a weight that stays visible on a large map and in proportion on a small one. */
export class Strokes {
  /** Half the width of the route, in pixels. */
  private readonly weight: number;

  constructor(
    private readonly canvas: Canvas,
    private readonly layout: Layout,
  ) {
    this.weight = Math.max(layout.scale / 7, Math.max(layout.width, layout.height) / 600, 0.5);
  }

  /** A thin line, with a dot at each end that the link leads to. */
  hop(from: Point, to: Point): void {
    const { canvas, layout, weight } = this;
    canvas.line(layout.pixelOf(from), layout.pixelOf(to), weight / 3, COLORS.link);
    canvas.disc(layout.pixelOf(to), 1.8 * weight, COLORS.link);
  }

  /** A pale casing keeps the line clear on any terrain. It is thin where it takes a link. */
  route({ points: onPlane, hopEntries, marksPoints }: DrawnRoute): void {
    const points = onPlane.map((point) => this.layout.pixelOf(point));
    for (const [color, weight] of [
      [COLORS.paper, 1.5 * this.weight],
      [COLORS.route, this.weight],
    ]) {
      for (let at = 0; at + 1 < points.length; at++) {
        this.canvas.line(points[at], points[at + 1], hopEntries.has(at) ? weight / 3 : weight, color);
      }
      if (marksPoints) for (const point of points) this.canvas.disc(point, 1.8 * weight, color);
    }
  }

  /** The start is a ring and the goal is solid, so that they differ in more than colour. */
  start(point: Point): void {
    this.goal(point);
    this.canvas.disc(this.layout.pixelOf(point), 1.4 * this.weight, COLORS.paper);
  }

  goal(point: Point): void {
    const center = this.layout.pixelOf(point);
    this.canvas.disc(center, 3.2 * this.weight, COLORS.paper);
    this.canvas.disc(center, 2.6 * this.weight, COLORS.route);
  }
}
