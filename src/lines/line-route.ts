import { distanceBetween, type Point, TOUCH } from '../grid/point.js';
import type { Hop } from '../movement/hops.js';

/** A route at any angle. */
export interface LineRoute {
  /** In cell units. */
  readonly cost: number;
  /** On the plane: the ends, each bend, and both ends of each hop. */
  readonly points: readonly Point[];
  /** In order; `at` is the index of the hop's entry in `points`. */
  readonly hops: readonly { readonly at: number; readonly hop: Hop }[];
}

/** Writes down a line's points, but for those at which it goes straight on. */
export class LineWriter {
  private readonly points: Point[];
  private readonly hops: { at: number; hop: Hop }[] = [];
  /** The points up to this one stay. */
  private fixed = 0;

  constructor(start: Point) {
    this.points = [start];
  }

  /** Unless it `mayMerge`, the point before stays even where the line goes straight on. */
  lineTo(point: Point, mayMerge = true): void {
    const { points } = this;
    const last = points.length - 1;
    if (distanceBetween(points[last], point) <= TOUCH) return;
    if (mayMerge && last > this.fixed && liesBetween(points[last - 1], points[last], point)) points[last] = point;
    else points.push(point);
  }

  hopTo(exit: Point, hop: Hop): void {
    this.hops.push({ at: this.points.length - 1, hop });
    this.fixed = this.points.push(exit) - 1;
  }

  asRoute(cost: number): LineRoute {
    return { cost, points: this.points, hops: this.hops };
  }
}

function liesBetween(from: Point, middle: Point, to: Point): boolean {
  const inX = middle.x - from.x;
  const inY = middle.y - from.y;
  const outX = to.x - middle.x;
  const outY = to.y - middle.y;
  return inX * outY === inY * outX && inX * outX + inY * outY > 0;
}

/** The index of the start of each segment that is no hop. */
export function walkedSegments({ points, hops }: LineRoute): number[] {
  const entries = new Set(hops.map(({ at }) => at));
  return [...points.keys()].filter((at) => at < points.length - 1 && !entries.has(at));
}
