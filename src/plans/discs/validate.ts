// Judges a plan of discs by the contract alone. It has its own geometry for discs that meet, and holds lines against the
// walls as the `check` question does, so that a fault in the search is not repeated here.

import type { Meter } from '../../base/meter.js';
import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point } from '../../grid/point.js';
import { trace } from '../../lines/trace.js';
import type { Surface } from '../../movement/surface.js';
import type { Aisles } from '../../search/aisles.js';
import { wallNear } from '../../search/clearance.js';
import type { Agent, Problem, Waypoint } from '../fleet.js';
import { meetingIn } from './validate-pairs.js';

/** In cells, beside the noise of the caller's units. */
const TOLERANCE = 1e-7;

export interface Rulebook {
  /** The ground as a disc of this radius finds it, before the radius closes any of it. */
  groundOf(radius: number): { readonly surface: Surface; readonly aisles: Aisles | undefined };
  readonly noise: number;
}

export function faultInDiscs(
  paths: readonly (readonly Waypoint[])[],
  problem: Problem,
  rulebook: Rulebook,
  meter: Meter,
): string | undefined {
  const tolerance = TOLERANCE + 4 * rulebook.noise;
  if (paths.length !== problem.agents.length) return 'not every agent has a path';
  for (const [index, agent] of problem.agents.entries()) {
    const path = paths[index];
    const fault = faultInErrand(path, agent) ?? faultInDriving(path, agent, rulebook, tolerance, meter);
    if (fault) return `agent ${index} ${fault}`;
  }
  return meetingIn(paths, problem, tolerance, meter);
}

/** How far rounding may have moved a time. */
function roundingOf(time: number): number {
  return 8 * Number.EPSILON * time;
}

function faultInErrand(path: readonly Waypoint[], { from, stops, goal }: Agent): string | undefined {
  const isAt = (at: number, { x, y }: Point): boolean => path[at]?.x === x && path[at].y === y;
  if (!isAt(0, from.point) || path[0].t !== 0) return 'does not begin at its start';
  if (path.some(({ t }, at) => at > 0 && !(t > path[at - 1].t && t < Infinity))) return 'has times that do not rise';
  if (goal && !isAt(path.length - 1, goal.point)) return 'does not end at its goal';
  let [at, busyUntil] = [0, 0];
  for (const [index, { point, dwell }] of stops.entries()) {
    for (let since = Infinity; ; at++) {
      if (at === path.length) return `misses stop ${index}`;
      const { t } = path[at];
      const arrived = isAt(at - 1, point) ? path[at - 1].t : t;
      since = isAt(at, point) ? Math.min(since, Math.max(arrived, busyUntil)) : Infinity;
      if (since === Infinity || since + dwell > t + roundingOf(t)) continue;
      busyUntil = since + dwell;
      break;
    }
  }
  return undefined;
}

function faultInDriving(
  path: readonly Waypoint[],
  { radius, speed }: Agent,
  rulebook: Rulebook,
  tolerance: number,
  meter: Meter,
): string | undefined {
  const { surface, aisles } = rulebook.groundOf(radius);
  const { lattice } = surface;
  for (const [at, to] of path.entries()) {
    const from = path[at - 1] ?? to;
    if (!lattice.contains(Math.round(to.x), Math.round(to.y))) return `leaves the map at point ${at}`;
    if (wallNear(surface, from, to, radius - tolerance, meter) !== NO_CELL) return `touches a wall by point ${at}`;
    const length = distanceBetween(from, to) - tolerance;
    const range = speed * (to.t - from.t + roundingOf(to.t));
    if (length > range) return `is too fast before point ${at}`;
    const admits = (cell: number, heading: Point): boolean =>
      length * surface.costAt(cell) <= range && !aisles?.oppose(lattice.xOf(cell), lattice.yOf(cell), heading, meter);
    if (length > 0 && trace(surface, from, to, meter, { tolerance, admits }).blockedAt !== NO_CELL)
      return `crosses a wall, slow ground too fast or a one-way zone the wrong way before point ${at}`;
  }
  return undefined;
}
