import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import { trace, type Verdict } from '../lines/trace.js';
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
    const { surface, radius } = this.parts;
    const ray = new Ray(surface.lattice, surface, this.admits, from, to);
    let cost = 0;
    do {
      this.meter.spend(1 / 2);
      if (ray.isPinched || !this.admits(ray.cell, ray.heading)) return { cost: Infinity, blockedAt: ray.cell };
      cost += surface.costAt(ray.cell) * ray.lengthInCell;
    } while (ray.advance());
    return this.keepingClear(from, to, { cost, blockedAt: NO_CELL }, radius);
  }

  /** The same for a line at any angle, which may also touch blocked squares. */
  followAny(from: Point, to: Point, tolerance = TOUCH): Verdict {
    const { surface, aisles, radius } = this.parts;
    const verdict = trace(surface, from, to, this.meter, { tolerance, admits: aisles && this.admits });
    return verdict.blockedAt === NO_CELL ? this.keepingClear(from, to, verdict, radius - tolerance) : verdict;
  }

  private keepingClear(from: Point, to: Point, verdict: Verdict, radius: number): Verdict {
    // A usable cell may hold a point that is too near a wall. Staying there is allowed, so a route to itself costs nothing.
    const moves = from.x !== to.x || from.y !== to.y;
    const blockedAt = radius > 0 && moves ? wallNear(this.parts.walls, from, to, radius, this.meter) : NO_CELL;
    return blockedAt === NO_CELL ? verdict : { cost: Infinity, blockedAt };
  }

  private readonly admits = (cell: number, heading: Point): boolean => {
    const { surface, aisles } = this.parts;
    if (!surface.isUsable(cell)) return false;
    if (aisles === undefined || surface.bansAt(cell) === 0) return true;
    return !aisles.oppose(surface.lattice.xOf(cell), surface.lattice.yOf(cell), heading, this.meter);
  };
}
