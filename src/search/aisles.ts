import type { Meter } from '../base/meter.js';
import { cover } from '../grid/cover.js';
import type { Zone } from '../grid/features.js';
import type { Ruler, Units } from '../grid/frame.js';
import { type Point, TOUCH } from '../grid/point.js';

interface Stretch {
  readonly left: number;
  readonly right: number;
  /** A unit vector on the plane. */
  readonly direction: Point;
}

/** The exact directions of one-way zones. A surface only knows which moves they ban, and a line has any angle. */
export class Aisles {
  private readonly rows = new Map<number, Stretch[]>();

  constructor(zones: readonly Zone[], rulers: Readonly<Record<Units, Ruler>>, meter: Meter) {
    for (const zone of zones) {
      if (zone.direction === undefined) continue;
      const { x, y } = rulers[zone.units].vectorToPlane(zone.direction);
      const direction = { x: x / Math.hypot(x, y), y: y / Math.hypot(x, y) };
      cover(zone.shape, rulers[zone.units], meter, (row, left, right) => {
        if (!this.rows.has(row)) this.rows.set(row, []);
        this.rows.get(row)?.push({ left, right, direction });
      });
    }
  }

  /** Whether a zone over this column and row forbids travel along a unit vector. */
  oppose(x: number, y: number, heading: Point, meter: Meter): boolean {
    const stretches = this.rows.get(y) ?? [];
    meter.spend(stretches.length / 8);
    return stretches.some(
      ({ left, right, direction }) =>
        left <= x && x <= right && direction.x * heading.x + direction.y * heading.y < -TOUCH,
    );
  }
}
