import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import type { Aisles } from './aisles.js';
import { wallNear } from './clearance.js';
import { Ray } from './ray.js';

export interface LineRuleParts {
  readonly surface: Surface;
  /** The surface before the radius is applied. */
  readonly walls: Surface;
  readonly radius: number;
  /** Present when the surface has bans. */
  readonly aisles: Aisles | undefined;
}

export interface Verdict {
  /** The length in each cell times its cost; `Infinity` when the line is not clear. */
  readonly cost: number;
  /** The cell that stops it, or `NO_CELL`. */
  readonly blockedAt: number;
}

/**
 * The one rule of which straight lines are clear, for smoothing and for `check`. A clear line crosses only usable
 * cells, never slips between two blocked ones that touch, and keeps the radius and the directions of zones.
 */
export class LineRule {
  constructor(
    private readonly parts: LineRuleParts,
    private readonly meter: Meter,
  ) {}

  /** Follows a line between two points of the plane. It must start on the map. */
  follow(from: Point, to: Point): Verdict {
    const { surface, walls, radius } = this.parts;
    const ray = new Ray(surface, this.admits, from, to);
    let cost = 0;
    do {
      this.meter.spend(1 / 2);
      if (ray.isPinched || !this.admits(ray.cell, ray.heading)) return { cost: Infinity, blockedAt: ray.cell };
      cost += surface.costAt(ray.cell) * ray.lengthInCell;
    } while (ray.advance());
    const blockedAt = radius > 0 && ray.length > 0 ? wallNear(walls, from, to, radius, this.meter) : NO_CELL;
    return { cost: blockedAt === NO_CELL ? cost : Infinity, blockedAt };
  }

  private readonly admits = (cell: number, heading: Point): boolean => {
    const { surface, aisles } = this.parts;
    if (!surface.isUsable(cell)) return false;
    if (aisles === undefined || surface.bansAt(cell) === 0) return true;
    return !aisles.oppose(surface.lattice.xOf(cell), surface.lattice.yOf(cell), heading, this.meter);
  };
}
