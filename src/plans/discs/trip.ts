import type { Meter } from '../../base/meter.js';
import type { Point } from '../../grid/point.js';
import type { Body, Waypoint } from '../fleet.js';
import type { Path } from './moves.js';
import type { Navigator, Way } from './navigator.js';
import type { Traffic } from './traffic.js';

export interface Robot extends Body {
  readonly navigator: Navigator;
}

export interface Errand {
  readonly stops: readonly { readonly point: Point; readonly dwell: number }[];
  /** Without one it ends wherever it can stay for ever. */
  readonly goal: Point | undefined;
  /** What else such a place must be. */
  readonly isRefuge?: (point: Point) => boolean;
}

export interface Leg {
  /** None on the last leg of a trip without a goal. */
  readonly way: Way | undefined;
  /** Those of its course. */
  readonly points: readonly Point[];
  readonly dwell: number;
  /** The time that the trip takes alone from the end of this leg on. */
  readonly rest: number;
}

/** One robot's errand, from where and when it sets out. */
export class Trip {
  readonly legs: Leg[] = [];
  /** When it would end alone, or `Infinity`. */
  readonly loneArrival: number;

  constructor(
    readonly robot: Robot,
    readonly start: Waypoint,
    readonly errand: Errand,
    readonly meter: Meter,
  ) {
    const { stops, goal } = errand;
    let rest = 0;
    for (let leg = stops.length; leg >= 0; leg--) {
      const from = stops[leg - 1]?.point ?? start;
      const { point: to, dwell } = stops[leg] ?? { point: goal, dwell: 0 };
      const way = to && robot.navigator.wayBetween(from, to);
      this.legs.unshift({ way, points: way?.points ?? [from], dwell, rest: rest + dwell });
      rest += dwell + (way?.cost ?? 0) / robot.speed;
    }
    this.loneArrival = start.t + rest;
  }

  lonePath(): Path {
    const path = [this.start];
    for (const { way, dwell } of this.legs) {
      for (const to of way?.line.slice(1) ?? []) this.drive(path, to);
      waitUntil(path, path[path.length - 1].t + dwell);
    }
    return path;
  }

  /** Adds a clear line to a path, at the greatest speed that each stretch allows. */
  drive(path: Waypoint[], to: Point): void {
    const { navigator, speed } = this.robot;
    const from = path[path.length - 1];
    let { t } = from;
    for (const stretch of navigator.floor.stretchesOf(from, to, this.meter)) {
      if (stretch.cost === 0) continue;
      // However short the stretch, the time must rise.
      t += Math.max(stretch.cost / speed, t * Number.EPSILON);
      path.push({ x: stretch.to.x, y: stretch.to.y, t });
    }
  }

  /** The intervals after `since` in which the robot must not set off along a clear line. */
  conflictsOn(from: Point, to: Point, since: number, traffic: Traffic): number[] {
    const { navigator, speed, radius } = this.robot;
    const conflicts: number[] = [];
    let [start, delay] = [from, 0];
    for (const { to: end, cost } of navigator.floor.stretchesOf(from, to, this.meter)) {
      const duration = cost / speed;
      const speedX = duration && (end.x - start.x) / duration;
      const speedY = duration && (end.y - start.y) / duration;
      traffic.addConflicts({ from: start, to: end, speedX, speedY, duration }, radius, since, delay, conflicts);
      start = end;
      delay += duration;
    }
    return conflicts;
  }
}

export function waitUntil(path: Waypoint[], t: number): void {
  const { x, y, t: now } = path[path.length - 1];
  if (t > now) path.push({ x, y, t });
}
