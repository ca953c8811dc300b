import type { Meter } from '../../base/meter.js';
import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import { trace } from '../../lines/trace.js';
import type { WallBits } from '../../lines/wall-bits.js';
import type { Surface } from '../../movement/surface.js';
import type { Aisles } from '../../search/aisles.js';

/** A line that is in a cell for less than this only passes its corner. */
const SLIVER = 1e-8;

interface FloorParts {
  /** What each cell costs, before any radius closes it. */
  readonly surface: Surface;
  readonly walls: WallBits;
  /** Present when the surface has bans. */
  readonly aisles: Aisles | undefined;
  readonly radius: number;
  /** How far rounding may have moved the caller's points. */
  readonly noise: number;
}

/** A part of a line on which one speed can be held. */
export interface Stretch {
  readonly to: Point;
  /** The length that the disc would drive in the same time on ground that does not slow it. */
  readonly cost: number;
}

/** Where a disc of one radius can drive, and how much the ground slows it. */
export class Floor {
  /** True when every clear line costs its length. */
  readonly isPlain: boolean;

  constructor(readonly parts: FloorParts) {
    this.isPlain = parts.surface.greatestCost <= 1 && parts.aisles === undefined;
  }

  isClear(from: Point, to: Point, meter: Meter): boolean {
    const { surface, walls, radius, noise } = this.parts;
    if (radius <= noise) return trace(surface, from, to, meter).blockedAt === NO_CELL;
    return walls.near(from, to, radius - noise, meter) === NO_CELL;
  }

  /** Infinite where a wall or a one-way zone forbids the line. */
  costOf(from: Point, to: Point, meter: Meter): number {
    return this.isClear(from, to, meter) ? this.costOfClear(from, to, meter) : Infinity;
  }

  costOfClear(from: Point, to: Point, meter: Meter): number {
    if (this.isPlain) return distanceBetween(from, to);
    return this.stretchesOf(from, to, meter).reduce((sum, { cost }) => sum + cost, 0);
  }

  /** Cuts a clear line wherever the ground changes its speed. Against a one-way zone it is one stretch without end. */
  stretchesOf(from: Point, to: Point, meter: Meter): Stretch[] {
    const length = distanceBetween(from, to);
    if (this.isPlain || length === 0) return [{ to, cost: length }];
    const { surface, aisles } = this.parts;
    const heading = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
    const [stepX, stepY] = [Math.sign(heading.x), Math.sign(heading.y)];
    meter.spend(1 + length / 4);
    const stretches: Stretch[] = [];
    let [x, y] = [Math.round(from.x), Math.round(from.y)];
    let [begun, done, pace] = [0, 0, 0];
    while (done < length) {
      const toColumn = stepX === 0 ? Infinity : (x + stepX / 2 - from.x) / heading.x;
      const toRow = stepY === 0 ? Infinity : (y + stepY / 2 - from.y) / heading.y;
      const leaves = Math.min(toColumn, toRow, length);
      if (leaves - done > SLIVER) {
        const cell = surface.lattice.cellAt(x, y);
        if (surface.bansAt(cell) !== 0 && aisles?.oppose(x, y, heading, meter)) return [{ to, cost: Infinity }];
        // Only a disc without a radius runs along a wall's very face.
        const here = Math.max(surface.costAt(cell) || surface.greatestCost, 1);
        if (pace !== 0 && here !== pace) {
          stretches.push({ to: pointBetween(from, to, done / length), cost: pace * (done - begun) });
          begun = done;
        }
        pace = here;
      }
      done = leaves;
      if (toColumn < toRow) x += stepX;
      else y += stepY;
    }
    stretches.push({ to, cost: (pace || 1) * (length - begun) });
    return stretches;
  }

  /** The nearest point of a wall to a point of the map, if there is one within a range. */
  nearestWall(point: Point, range: number, meter: Meter): Point | undefined {
    const { walls } = this.parts;
    const { lattice } = walls;
    const [column, row] = [Math.round(point.x), Math.round(point.y)];
    if (!lattice.contains(column, row)) return point;
    meter.spend(1 + range / 2);
    const [left, right] = [Math.max(column - Math.ceil(range), -1), Math.min(column + Math.ceil(range), lattice.width)];
    let nearest: Point | undefined;
    let least = range * range;
    for (let way = -1; way <= 1; way += 2) {
      for (let y = way < 0 ? row : row + 1; y >= -1 && y <= lattice.height; y += way) {
        const level = Math.min(Math.max(point.y, y - 0.5), y + 0.5);
        if ((level - point.y) ** 2 >= least) break;
        const origin = lattice.cellAt(0, y);
        // Where a side has no wall, these stop out of range.
        const after = Math.max(walls.next(origin + column, 1, origin + right + 1) - origin - 0.5, point.x);
        const before = walls.runStart(origin + column, origin + left) - origin - 0.5;
        const x = after - point.x <= point.x - before ? after : before;
        const squared = (x - point.x) ** 2 + (level - point.y) ** 2;
        if (squared >= least) continue;
        least = squared;
        nearest = { x, y: level };
      }
    }
    return nearest;
  }
}

/** A disc's radius as a measure of what is near or soon, which has to be above 0. */
export function girthOf({ radius }: { readonly radius: number }): number {
  return Math.max(radius, 0.1);
}
