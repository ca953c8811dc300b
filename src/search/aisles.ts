import type { Meter } from '../base/meter.js';
import type { Block } from '../grid/features.js';
import { rulersOf } from '../grid/frame.js';
import { type Point, TOUCH } from '../grid/point.js';
import { forEachSpan } from '../grid/spans.js';
import type { Ground } from '../movement/ground.js';

const known = new WeakMap<Ground, Aisles>();

interface Stretch {
  readonly left: number;
  readonly right: number;
  /** A unit vector on the plane. */
  readonly direction: Point;
}

/** The exact directions of one-way zones. A surface only knows which moves they ban, and a line has any angle. */
export class Aisles {
  private readonly rows = new Map<number, Stretch[]>();
  private readonly block: Block;

  private constructor(ground: Ground, meter: Meter) {
    this.block = ground.rules.size ?? { width: 1, height: 1 };
    const rulers = rulersOf(ground.map);
    const { lattice } = rulers.cells;
    for (const zone of ground.rules.zones) {
      if (zone.direction === undefined) continue;
      const { x, y } = rulers[zone.units].vectorToPlane(zone.direction);
      const direction = { x: x / Math.hypot(x, y), y: y / Math.hypot(x, y) };
      forEachSpan(ground.cellsOf(zone, meter), (first, end) => {
        const row = lattice.yOf(first);
        meter.spend(1);
        if (!this.rows.has(row)) this.rows.set(row, []);
        this.rows.get(row)?.push({ left: lattice.xOf(first), right: lattice.xOf(end - 1), direction });
      });
    }
  }

  static of(ground: Ground, meter: Meter): Aisles {
    const aisles = known.get(ground) ?? new Aisles(ground, meter);
    known.set(ground, aisles);
    return aisles;
  }

  /** Whether a zone over any cell of the traveller's block, at this column and row, forbids travel along a unit vector. */
  oppose(x: number, y: number, heading: Point, meter: Meter): boolean {
    const { width, height } = this.block;
    const opposes = ({ left, right, direction }: Stretch): boolean =>
      left < x + width && x <= right && direction.x * heading.x + direction.y * heading.y < -TOUCH;
    for (let row = y; row < y + height; row++) {
      const stretches = this.rows.get(row) ?? [];
      meter.spend((1 + stretches.length) / 8);
      if (stretches.some(opposes)) return true;
    }
    return false;
  }
}
