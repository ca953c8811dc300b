import type { Meter } from '../base/meter.js';
import { distanceBetween, type Point } from '../grid/point.js';

interface Footprint {
  readonly point: Point;
  readonly radius: number;
  readonly owner: string;
}

const AROUND = [-1, 0, 1];
const BUCKETS_A_ROW = 2 ** 15;

/** Where bodies stand, in a spatial hash. */
export class Footprints {
  private readonly buckets = new Map<number, Footprint[]>();
  private readonly side: number;

  /** Bodies that overlap by no more than `noise` only touch. */
  constructor(
    greatestRadius: number,
    private readonly noise: number,
    private readonly meter: Meter,
  ) {
    this.side = Math.max(2 * greatestRadius, 1);
  }

  add(point: Point, radius: number, owner: string): void {
    const key = this.keyOf(point);
    const bucket = this.buckets.get(key) ?? [];
    bucket.push({ point, radius, owner });
    this.buckets.set(key, bucket);
  }

  /** Adds a body, unless it would overlap another. Then it gives that one's owner. */
  claim(point: Point, radius: number, owner: string): string | undefined {
    const other = this.ownerAt(point, radius);
    if (other === undefined) this.add(point, radius, owner);
    return other;
  }

  /** The owner of one that a body would overlap there. */
  ownerAt(point: Point, radius: number): string | undefined {
    const key = this.keyOf(point);
    for (const down of AROUND) {
      for (const across of AROUND) {
        const bucket = this.buckets.get(key + down * BUCKETS_A_ROW + across);
        if (bucket === undefined) continue;
        this.meter.spend(bucket.length / 8);
        const under = bucket.find((other) => distanceBetween(point, other.point) < radius + other.radius - this.noise);
        if (under) return under.owner;
      }
    }
    return undefined;
  }

  private keyOf({ x, y }: Point): number {
    return Math.floor(y / this.side) * BUCKETS_A_ROW + Math.floor(x / this.side);
  }
}
