import type { Point } from '../../grid/point.js';
import type { Waypoint } from '../fleet.js';
import type { Motion } from './encounter.js';

export type Path = readonly Waypoint[];

/** The owner of all reserved paths. */
export const NOBODY = -1;

/** What a disc does from one point of its path to the next, or after the last. */
export interface Move extends Motion {
  readonly to: Point;
  readonly start: number;
  readonly end: number;
  readonly owner: number;
  /** Of the point at which it ends. */
  readonly index: number;
  readonly radius: number;
  /** The last query that has seen it. */
  seenBy: number;
}

export function moveOf(from: Waypoint, to: Waypoint, radius: number, owner: number, index: number): Move {
  const duration = to.t - from.t;
  const [speedX, speedY] = [(to.x - from.x) / duration, (to.y - from.y) / duration];
  return { from, speedX, speedY, duration, to, start: from.t, end: to.t, owner, index, radius, seenBy: 0 };
}

/** The last is to stand until `end`. */
export function movesOf(path: Path, radius: number, owner: number, end = Infinity): Move[] {
  return path
    .map((from, at) => moveOf(from, path[at + 1] ?? { x: from.x, y: from.y, t: end }, radius, owner, at + 1))
    .filter(({ duration }) => duration > 0);
}
