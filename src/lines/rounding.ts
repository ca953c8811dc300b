// A disc goes round an outer corner on a quarter circle. Lines follow a polygon that is drawn round that arc.

import { firstWhere } from '../base/bisect.js';
import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import type { WallBits } from './wall-bits.js';

/** A polygon of this many sides to the quarter circle is 0.6% longer than the arc inside it. */
const SIDES = 6;
const TURN = Math.PI / 2 / SIDES;

/** No vertex is more than this many radii from its corner. */
export const CIRCUMRADIUS = 1 / Math.cos(TURN / 2);

/** All that decides the polygons. */
export interface Rounding {
  readonly walls: WallBits;
  readonly radius: number;
  /** The cells at which links start or end, rising. */
  readonly hopEnds: readonly number[];
}

/** A point round which a line may bend, and the unit vectors along the obstacle's two edges that end there. */
export interface Vertex extends Point {
  readonly edges: readonly [Point, Point];
}

/** An outer corner, with coordinates of its own that rise away from its wall. Normals are given in those. */
export class Corner {
  private constructor(
    /** The cell at whose least x and y it lies. */
    readonly cell: number,
    private readonly place: Point,
    /** From the corner into its one blocked square, as 1 or -1 along each axis. */
    readonly wallward: Point,
  ) {}

  /** `undefined` unless exactly one of the four squares there is blocked. */
  static at(walls: WallBits, cell: number): Corner | undefined {
    const { lattice } = walls;
    const above = cell - lattice.stride;
    const [right, left] = [walls.at(cell), walls.at(cell - 1)];
    const [aboveRight, aboveLeft] = [walls.at(above), walls.at(above - 1)];
    if (right + left + aboveRight + aboveLeft !== 1) return undefined;
    const wallward = { x: right + aboveRight > 0 ? 1 : -1, y: right + left > 0 ? 1 : -1 };
    return new Corner(cell, { x: lattice.xOf(cell) - 0.5, y: lattice.yOf(cell) - 0.5 }, wallward);
  }

  /** The corner itself, for a line without a radius. */
  get tip(): Vertex {
    // Spreading the point here would double the time of a line on a changing map.
    const { x, y } = this.place;
    return { x, y, edges: [this.vectorTo(-1, 0), this.vectorTo(0, -1)] };
  }

  /** Where two sides meet that touch the arc, given their normals in turn. */
  vertexBetween(before: Point, after: Point, radius: number): Vertex {
    const reach = radius / (1 + dot(before, after));
    const { x, y } = this.pointAt(reach * (before.x + after.x), reach * (before.y + after.y));
    return { x, y, edges: [this.vectorTo(-after.y, after.x), this.vectorTo(before.y, -before.x)] };
  }

  /** From its own coordinates to the plane's. */
  pointAt(x: number, y: number): Point {
    return { x: this.place.x - this.wallward.x * x, y: this.place.y - this.wallward.y * y };
  }

  /** From the plane's coordinates to its own. */
  offsetOf({ x, y }: Point): Point {
    return this.vectorTo(x - this.place.x, y - this.place.y);
  }

  private vectorTo(x: number, y: number): Point {
    return { x: -this.wallward.x * x, y: -this.wallward.y * y };
  }
}

/** Where a line bends round an outer corner: at the corner, or with a radius at those vertices where a disc fits. */
export function verticesAt(rounding: Rounding, cell: number, meter: Meter): Vertex[] {
  const { walls, radius } = rounding;
  const corner = Corner.at(walls, cell) as Corner;
  if (radius === 0) return [corner.tip];
  if (2 * (radius - TOUCH) > Math.min(walls.lattice.width, walls.lattice.height)) return [];

  const normals = normalsAt(rounding, corner, meter);
  return normals
    .slice(1)
    .map((after, at) => corner.vertexBetween(normals[at], after, radius))
    .filter((vertex) => walls.near(vertex, vertex, radius - TOUCH, meter) === NO_CELL);
}

/**
 * The normals of a polygon's sides, in turn. Besides the regular sides, one faces each wall that leaves a disc too little
 * room to pass a vertex, and one each end of a link that would otherwise lie inside the polygon.
 */
export function normalsAt({ walls, radius, hopEnds }: Rounding, corner: Corner, meter: Meter): Point[] {
  const { lattice } = walls;
  meter.spend(radius + radius ** 2 / 32);
  const cellAt = (x: number, y: number): number => {
    const center = corner.pointAt(x, y);
    return lattice.contains(center.x, center.y) ? lattice.cellAt(center.x, center.y) : NO_CELL;
  };
  const angles = Array.from({ length: SIDES - 1 }, (_, side) => (side + 1) * TURN);
  for (const { x, y } of pointsInRing(1, 2 * (radius - TOUCH), 2 * radius * CIRCUMRADIUS)) {
    const cell = cellAt(x + 0.5, y + 0.5);
    if (cell !== NO_CELL && walls.at(cell)) angles.push(Math.atan2(y, x));
  }
  for (const { x, y } of pointsInRing(0.5, radius - TOUCH, radius * CIRCUMRADIUS)) {
    const cell = cellAt(x, y);
    if (hopEnds[firstWhere(hopEnds, (end) => end >= cell)] === cell) angles.push(Math.atan2(y, x));
  }
  const distinct = angles
    .sort((one, other) => one - other)
    .filter((angle, at) => at === 0 || angle - angles[at - 1] > TOUCH);
  return [{ x: 1, y: 0 }, ...distinct.map((angle) => ({ x: Math.cos(angle), y: Math.sin(angle) })), { x: 0, y: 1 }];
}

/** The points between two distances from the origin, among those whose coordinates count up from `first`. */
function pointsInRing(first: number, inner: number, outer: number): Point[] {
  const points: Point[] = [];
  for (let x = first; x < outer; x++) {
    const skipped = Math.max(Math.ceil(Math.sqrt(Math.max(inner ** 2 - x ** 2, 0)) - first), 0);
    for (let y = first + skipped; Math.hypot(x, y) < outer; y++) points.push({ x, y });
  }
  return points;
}

export function dot(one: Point, other: Point): number {
  return one.x * other.x + one.y * other.y;
}
