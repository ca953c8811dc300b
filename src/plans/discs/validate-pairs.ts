// The half of the validator that holds discs against each other.

import type { Meter } from '../../base/meter.js';
import type { Point } from '../../grid/point.js';
import type { Problem, Waypoint } from '../fleet.js';

type Path = readonly Waypoint[];

/** From the point before `index` to that one. The first stands at the start, and the last at the end, without limit. */
interface Piece {
  /** Reserved paths are numbered after the agents. */
  readonly disc: number;
  readonly index: number;
  readonly from: Waypoint;
  readonly to: Waypoint;
  readonly radius: number;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** The first sign that two discs meet on time or, if the plan is to be robust, that they could meet or deadlock. */
export function meetingIn(
  paths: readonly Path[],
  problem: Problem,
  tolerance: number,
  meter: Meter,
): string | undefined {
  const { agents, reserved, robust } = problem;
  const early = robust ? earlyDepartureIn(paths) : undefined;
  if (early) return early;
  const awaited = paths.map(awaitedOn);
  const follows = (late: Piece, first: Piece): boolean =>
    (awaited[late.disc].get(first.disc) ?? []).some(
      ([at, point]) => at <= late.index && point >= Math.max(first.index, 1),
    );
  const nameOf = ({ disc, index }: Piece): string =>
    `${disc < agents.length ? `agent ${disc}` : `reserved path ${disc - agents.length}`} by its point ${index}`;

  const discs = [...agents.map(({ radius }, agent) => ({ radius, path: paths[agent] })), ...reserved];
  const pieces = discs.flatMap(({ path, radius }, disc) => piecesOf(path, radius, disc));
  meter.spend(4 * pieces.length);
  // A line sweeps to the right. These are the pieces of agents, and of reserved paths, that it may still cross.
  const crossed: Piece[][] = [[], []];
  for (const one of pieces.sort((first, second) => first.left - second.left)) {
    const isReserved = one.disc >= agents.length;
    for (const others of isReserved ? [crossed[0]] : crossed) {
      meter.spend(others.length / 8);
      let kept = 0;
      for (const other of others) {
        if (other.right < one.left) continue;
        others[kept++] = other;
        if (other.disc === one.disc || other.bottom < one.top || one.bottom < other.top) continue;
        const reach = one.radius + other.radius - tolerance;
        if (gapOnTime(one, other) < reach) return `${nameOf(one)} meets ${nameOf(other)}`;
        const mustBeOrdered = robust && !isReserved && other.disc < agents.length && gapAtAnyPace(one, other) < reach;
        if (mustBeOrdered && !follows(one, other) && !follows(other, one))
          return `${nameOf(one)} may meet ${nameOf(other)} if one is late`;
      }
      others.length = kept;
    }
    crossed[+isReserved].push(one);
  }
  return undefined;
}

/** Each wait is for something earlier in the timed plan, so no circle of them can form. */
function earlyDepartureIn(paths: readonly Path[]): string | undefined {
  for (const [own, path] of paths.entries()) {
    const at = path.findIndex(({ after = [] }, index) =>
      after.some(({ agent, point }) => !(paths[agent]?.[point]?.t <= path[index - 1]?.t)),
    );
    if (at >= 0) return `agent ${own} sets off toward point ${at} before its turn`;
  }
  return undefined;
}

/** By other agent: each own point that waits for it, and for which of its points. */
function awaitedOn(path: Path): Map<number, [at: number, point: number][]> {
  const awaited = new Map<number, [number, number][]>();
  for (const [at, { after = [] }] of path.entries()) {
    for (const { agent, point } of after) {
      const waits = awaited.get(agent) ?? [];
      waits.push([at, point]);
      awaited.set(agent, waits);
    }
  }
  return awaited;
}

function piecesOf(path: Path, radius: number, disc: number): Piece[] {
  const points = [{ ...path[0], t: -Infinity }, ...path, { ...path[path.length - 1], t: Infinity }];
  return points.slice(1).map((to, index) => {
    const from = points[index];
    const [left, right] = [Math.min(from.x, to.x) - radius, Math.max(from.x, to.x) + radius];
    const [top, bottom] = [Math.min(from.y, to.y) - radius, Math.max(from.y, to.y) + radius];
    return { disc, index, from, to, radius, left, right, top, bottom };
  });
}

function gapOnTime(one: Piece, other: Piece): number {
  const first = Math.max(one.from.t, other.from.t, 0);
  const last = Math.min(one.to.t, other.to.t);
  if (first >= last) return Infinity;
  const [start, end] = [first, last].map((time) => minus(positionOf(one, time), positionOf(other, time)));
  return distanceFromOrigin(start, end);
}

function positionOf({ from, to }: Piece, time: number): Point {
  const share = Number.isFinite(to.t - from.t) ? (time - from.t) / (to.t - from.t) : 0;
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/** The offsets between two segments fill a parallelogram, which holds the origin or is nearest to it on a side. */
function gapAtAnyPace(one: Piece, other: Piece): number {
  const corners = [
    minus(one.from, other.from),
    minus(one.to, other.from),
    minus(one.to, other.to),
    minus(one.from, other.to),
  ];
  let [least, turns] = [Infinity, 0];
  for (const [at, from] of corners.entries()) {
    const to = corners[(at + 1) % corners.length];
    least = Math.min(least, distanceFromOrigin(from, to));
    const area = from.x * to.y - from.y * to.x;
    if (Math.abs(area) > 1e-9) turns += Math.sign(area);
  }
  return Math.abs(turns) === corners.length ? 0 : least;
}

function minus(one: Point, other: Point): Point {
  return { x: one.x - other.x, y: one.y - other.y };
}

function distanceFromOrigin(from: Point, to: Point): number {
  const { x, y } = minus(to, from);
  const share = Math.min(Math.max(-(from.x * x + from.y * y) / (x * x + y * y || 1), 0), 1);
  return Math.sqrt((from.x + share * x) ** 2 + (from.y + share * y) ** 2);
}
