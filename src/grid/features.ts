import type { Units } from './frame.js';
import type { Point } from './point.js';
import type { Shape } from './shape.js';

/** A door, a slow area or a one-way aisle. It has at least one of `blocked`, `cost` and `direction`. */
export interface Zone {
  readonly name: string;
  readonly shape: Shape;
  readonly blocked?: boolean;
  readonly cost?: number;
  readonly direction?: Point;
  readonly active: boolean;
  readonly units: Units;
}

/** Stairs, a lift or a portal. `cost` is the whole price of taking it, in `units`. */
export interface Link {
  readonly name: string;
  readonly from: Point;
  readonly to: Point;
  readonly cost: number;
  readonly oneWay: boolean;
  readonly active: boolean;
  readonly units: Units;
}
