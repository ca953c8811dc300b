import type { Point } from '../grid/point.js';

/** The upright box round the points that it was given. */
export class Box {
  readonly least = { x: Infinity, y: Infinity };
  readonly most = { x: -Infinity, y: -Infinity };

  static round(points: Iterable<Point>): Box {
    const box = new Box();
    for (const point of points) box.add(point);
    return box;
  }

  static at(x: number, y: number, width: number, height: number): Box {
    return Box.round([
      { x, y },
      { x: x + width, y: y + height },
    ]);
  }

  get isEmpty(): boolean {
    return this.least.x > this.most.x;
  }

  get width(): number {
    return this.most.x - this.least.x;
  }

  get height(): number {
    return this.most.y - this.least.y;
  }

  get middle(): Point {
    return { x: this.least.x + this.width / 2, y: this.least.y + this.height / 2 };
  }

  get corners(): Point[] {
    const { least, most } = this;
    return [least, { x: most.x, y: least.y }, most, { x: least.x, y: most.y }];
  }

  add({ x, y }: Point): void {
    const { least, most } = this;
    least.x = Math.min(least.x, x);
    least.y = Math.min(least.y, y);
    most.x = Math.max(most.x, x);
    most.y = Math.max(most.y, y);
  }

  join(other: Box): void {
    if (other.isEmpty) return;
    this.add(other.least);
    this.add(other.most);
  }

  holds({ x, y }: Point): boolean {
    return x >= this.least.x && x <= this.most.x && y >= this.least.y && y <= this.most.y;
  }
}
