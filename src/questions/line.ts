import type { LinkUse, PathStyle } from '../contract/questions/routes.js';
import type { Lattice } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { CellRoute } from '../movement/cell-route.js';
import { exceeds } from '../search/budget.js';
import { cellsAlong, mapWalks } from '../search/runs.js';
import { smooth } from '../search/smooth.js';
import { onPlane } from './place.js';
import type { Traveller } from './traveller.js';

/** A route as the caller gets it, in the caller's units. */
export interface Line {
  readonly path: Point[];
  readonly length: number;
  readonly linksUsed: LinkUse[];
}

/** The caller's own points, for the ends that nothing moved. */
export interface OwnEnds {
  readonly from: Point | undefined;
  readonly to: Point | undefined;
}

/** The cells whose centres make a line. */
interface Thread {
  readonly cells: readonly number[];
  readonly linksUsed: LinkUse[];
  /** Whether the first and the last cell is a `via` point or a link's end, which a line keeps. */
  readonly keepsFirst: boolean;
  readonly keepsLast: boolean;
}

export function drawLine(traveller: Traveller, legs: readonly CellRoute[], style: PathStyle, ends: OwnEnds): Line {
  const thread = join(legs.map((leg) => restyle(traveller, leg, style)));
  if (traveller.units === 'world') return worldLine(traveller, thread, style, ends);
  const { lattice } = traveller.surface;
  const path = thread.cells.map((cell) => ({ x: lattice.xOf(cell), y: lattice.yOf(cell) }));
  const length = lengthOf(lattice.isHex ? path.map(({ x, y }) => lattice.centerOf(x, y)) : path);
  return { path: style === 'none' ? [] : path, length, linksUsed: thread.linksUsed };
}

function restyle(traveller: Traveller, leg: CellRoute, style: PathStyle): CellRoute {
  const { surface, meter } = traveller;
  let styled = leg;
  if (style === 'cells') styled = mapWalks(leg, (walk) => cellsAlong(surface.lattice, walk, meter));
  if (style === 'smooth') styled = mapWalks(leg, (walk) => smooth(surface, traveller.sight(), walk, meter));
  if (style === 'none') meter.spend(leg.waypoints.length / 4);
  else traveller.list(styled.waypoints.length);
  return styled;
}

function join(legs: readonly CellRoute[]): Thread {
  const linksUsed: LinkUse[] = [];
  let drawn = 0;
  for (const { waypoints, hops } of legs) {
    for (const { at, hop } of hops) linksUsed.push({ name: hop.name, pathIndex: drawn + at });
    drawn += waypoints.length - 1;
  }
  const first = legs[0].waypoints;
  const last = legs[legs.length - 1].waypoints;
  const hasVia = legs.length > 1;
  return {
    cells: hasVia ? [first[0], ...legs.flatMap(({ waypoints }) => waypoints.slice(1))] : first,
    linksUsed,
    keepsFirst: (hasVia && first.length === 1) || linksUsed.at(0)?.pathIndex === 0,
    keepsLast: (hasVia && last.length === 1) || linksUsed.at(-1)?.pathIndex === drawn - 1,
  };
}

/** Puts the caller's own points at the ends: in place of the end cell's centre where that is safe, else beside it. */
function worldLine(traveller: Traveller, thread: Thread, style: PathStyle, { from, to }: OwnEnds): Line {
  const { ruler } = traveller;
  const { cells, linksUsed, keepsFirst, keepsLast } = thread;
  const plane = cells.map((cell) => centerOf(ruler.lattice, cell));
  const path = style === 'none' ? [] : plane.map((center) => ruler.fromPlane(center));
  const start = from && onPlane(ruler, from);
  const end = to && onPlane(ruler, to);
  if (cells.length === 1 && from && to && start && end && !keepsFirst) {
    const isOnePoint = from.x === to.x && from.y === to.y;
    return { path: style === 'none' ? [] : isOnePoint ? [from] : [from, to], length: lengthOf([from, to]), linksUsed };
  }

  const canSkip = (before: Point, center: Point, after: Point): boolean =>
    (style !== 'smooth' && hasWideRuns(traveller)) || isShortcut(traveller, before, center, after);
  if (from && start) {
    const skips = isSame(start, plane[0]) || (!keepsFirst && plane.length > 1 && canSkip(start, plane[0], plane[1]));
    plane.splice(0, +skips, start);
    path.splice(0, +skips, from);
    if (!skips) for (const use of linksUsed) use.pathIndex++;
  }
  if (to && end) {
    const last = plane.length - 1;
    const skips = isSame(end, plane[last]) || (!keepsLast && last > 0 && canSkip(plane[last - 1], plane[last], end));
    plane[skips ? last : last + 1] = end;
    path.splice(skips ? last : last + 1, 1, to);
  }
  return { path: style === 'none' ? [] : path, length: lengthOf(plane) * ruler.scale, linksUsed };
}

/** True where a line from anywhere in a run's first cell to anywhere in its last is as good as the run. */
function hasWideRuns({ surface, radius }: Traveller): boolean {
  const { moves, corners, hasBans, leastCost, greatestCost } = surface;
  return (
    (moves === 4 || (moves === 8 && corners === 'avoid')) && radius === 0 && !hasBans && leastCost === greatestCost
  );
}

function isShortcut(traveller: Traveller, from: Point, middle: Point, to: Point): boolean {
  const { surface } = traveller;
  const sight = traveller.sight();
  const { cost } = sight.follow(from, to);
  if (cost === Infinity || surface.leastCost === surface.greatestCost) return cost < Infinity;
  return !exceeds(cost, sight.follow(from, middle).cost + sight.follow(middle, to).cost);
}

function centerOf(lattice: Lattice, cell: number): Point {
  return lattice.centerOf(lattice.xOf(cell), lattice.yOf(cell));
}

function isSame(one: Point, other: Point): boolean {
  return one.x === other.x && one.y === other.y;
}

function lengthOf(points: readonly Point[]): number {
  let length = 0;
  for (let i = 1; i < points.length; i++) {
    const across = points[i].x - points[i - 1].x;
    const down = points[i].y - points[i - 1].y;
    length += Math.sqrt(across * across + down * down);
  }
  return length;
}
