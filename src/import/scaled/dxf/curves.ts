import type { Point } from '../../../grid/point.js';
import { type Matrix, moved, turned } from '../matrix.js';

const TURN = 2 * Math.PI;
const MOST_SIDES_OF_AN_ARC = 1024;
const SIDES_OF_A_SPAN = 12;

/** The points `center + cos t · major + sin t · minor`, for t from `start` through `sweep`. A transform keeps this form. */
export interface Arc {
  readonly center: Point;
  readonly major: Point;
  readonly minor: Point;
  readonly start: number;
  readonly sweep: number;
}

/** A line through points and along arcs. */
export type Path = readonly (Point | Arc)[];

/** Anticlockwise from one angle to another, and all the way round if they are the same. */
export function sweepBetween(start: number, end: number): number {
  const sweep = (((end - start) % TURN) + TURN) % TURN;
  return sweep < 1e-6 ? TURN : sweep;
}

export function circularArc(center: Point, radius: number, start: number, sweep: number): Arc {
  return { center, major: { x: radius, y: 0 }, minor: { x: 0, y: radius }, start, sweep };
}

/** A bulge is the tangent of a quarter of the arc's angle. */
export function bulging(from: Point, to: Point, bulge: number): Arc {
  const rise = (1 / bulge - bulge) / 4;
  const center = { x: (from.x + to.x) / 2 - rise * (to.y - from.y), y: (from.y + to.y) / 2 + rise * (to.x - from.x) };
  const [x, y] = [from.x - center.x, from.y - center.y];
  return circularArc(center, Math.hypot(x, y), Math.atan2(y, x), 4 * Math.atan(bulge));
}

/** The points of a path that has been moved, with those of each arc at the angles that `anglesOf` picks. */
export function pointsOf(path: Path, matrix: Matrix, anglesOf: (arc: Arc) => number[]): Point[] {
  const points: Point[] = [];
  for (const piece of path) {
    if (!('center' in piece)) {
      points.push(moved(matrix, piece));
      continue;
    }
    const [center, major, minor] = [
      moved(matrix, piece.center),
      turned(matrix, piece.major),
      turned(matrix, piece.minor),
    ];
    for (const angle of anglesOf({ ...piece, center, major, minor })) {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      points.push({ x: center.x + cos * major.x + sin * minor.x, y: center.y + cos * major.y + sin * minor.y });
    }
  }
  return points;
}

/** An arc's ends, and where it reaches farthest along each axis. */
export function extremesOf({ major, minor, start, sweep }: Arc): number[] {
  const peaks = [Math.atan2(minor.x, major.x), Math.atan2(minor.y, major.y)].flatMap((peak) => [peak, peak + Math.PI]);
  return [
    start,
    start + sweep,
    ...peaks.filter((peak) => sweepBetween(start + Math.min(sweep, 0), peak) <= Math.abs(sweep)),
  ];
}

/** Angles so close that no chord strays farther than `tolerance` from the arc. */
export function stepsOf({ major, minor, start, sweep }: Arc, tolerance: number): number[] {
  const radius = Math.hypot(major.x, major.y, minor.x, minor.y);
  const sides = Math.min(Math.ceil(Math.abs(sweep) * Math.sqrt(radius / tolerance / 8)), MOST_SIDES_OF_AN_ARC) || 1;
  return Array.from({ length: sides + 1 }, (_, side) => start + (sweep * side) / sides);
}

/** Points along a rational B-spline, by de Boor's algorithm. There are `controls.length + degree + 1` knots. */
export function* splineThrough(
  controls: Point[],
  weights: number[],
  knots: number[],
  degree: number,
): Generator<Point> {
  for (let span = degree; span < controls.length; span++) {
    for (let side = 0; side <= SIDES_OF_A_SPAN && knots[span] < knots[span + 1]; side++) {
      const t = knots[span] + ((knots[span + 1] - knots[span]) * side) / SIDES_OF_A_SPAN;
      const blend = controls.slice(span - degree, span + 1).map(({ x, y }, at) => {
        const weight = weights[span - degree + at] ?? 1;
        return [x * weight, y * weight, weight];
      });
      for (let round = 1; round <= degree; round++) {
        for (let at = degree; at >= round; at--) {
          const low = knots[span - degree + at];
          const share = (t - low) / (knots[span + 1 + at - round] - low);
          for (const part of [0, 1, 2]) blend[at][part] += (1 - share) * (blend[at - 1][part] - blend[at][part]);
        }
      }
      const [x, y, weight] = blend[degree];
      yield { x: x / weight, y: y / weight };
    }
  }
}
