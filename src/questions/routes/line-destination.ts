// Where a route at any angle ends with `within` or `partial`: as with moves, at the centre of a cell.

import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import type { LineRoute } from '../../lines/line-route.js';
import { sidesOf } from '../../lines/trace.js';
import { Ground } from '../../movement/ground.js';
import { findRegions, regionOf } from '../../movement/regions.js';
import { traitsOf } from '../../movement/rules.js';
import { cheapestFirst } from '../../planners/planner.js';
import { setOff } from '../../search/astar.js';
import { type CellTest, Disc } from '../../search/disc.js';
import { satisfies } from '../../search/goal.js';
import { hasUsableCenter, onPlane, type Position } from '../position.js';
import type { Traveller } from '../traveller.js';
import { goalAt } from './destination.js';
import type { LineRouter } from './line-router.js';
import { MoveRouter } from './move-router.js';

/** A line into a disc passes cheaper centres before it is this deep, unless it comes by a link or must see the goal. */
const RIM = 3;
/** From a centre to the farthest point of its cell. */
const HALF_DIAGONAL = Math.SQRT1_2;

export interface Ending {
  readonly route: LineRoute | undefined;
  /** False when it only comes as near as it can. */
  readonly hasArrived: boolean;
}

export function lineToGoal(router: LineRouter, start: Point, to: Position): Ending {
  const { traveller, rules } = router;
  const goal = onPlane(traveller.ruler, to.point);
  if (isWithin(router, start, to)) return { route: router.planner.route(start, start), hasArrived: true };
  if (traveller.ground.rules.lines === undefined) return smoothedToGoal(router, start, to);
  const route = cheapestLine(router, start, [...(to.fault === undefined ? [goal] : []), ...endsWithin(router, to)]);
  if (route !== undefined || !rules.partial) return { route, hasArrived: true };
  return { route: lineToward(router, start, goal), hasArrived: false };
}

function isWithin(
  { traveller: { surface, ruler }, rules: { within, visibility } }: LineRouter,
  start: Point,
  to: Position,
): boolean {
  if (within === undefined || to.cell === NO_CELL || distanceBetween(start, onPlane(ruler, to.point)) > within + TOUCH)
    return false;
  return visibility === undefined || sidesOf(surface, start).some((side) => visibility.between(side, to.cell));
}

/** Such a line is made from a route of moves, so a search for those says where it ends. */
function smoothedToGoal(router: LineRouter, start: Point, to: Position): Ending {
  const { traveller, rules, planner } = router;
  const { surface, ruler } = traveller;
  const goal = onPlane(ruler, to.point);
  if (rules.within === undefined && !rules.partial) return { route: planner.route(start, goal), hasArrived: true };
  const moveRouter = new MoveRouter(traveller, rules);
  const cells = sidesOf(surface, start).flatMap((side) => {
    const moves = moveRouter.toGoal([setOff(side)], to, Infinity);
    return typeof moves === 'string' ? [] : [moves[0].cell];
  });
  const wanted = goalAt(traveller, to, rules);
  const pointOf = (cell: number): Point => (cell === to.cell ? goal : surface.lattice.centerOfCell(cell));
  const arrivals = cells.filter((cell) => satisfies(cell, wanted));
  const ends = arrivals.length > 0 ? arrivals.map(pointOf) : nearestTo(goal, cells.map(pointOf));
  return { route: cheapestLine(router, start, ends), hasArrived: arrivals.length > 0 };
}

function cheapestLine({ planner }: LineRouter, start: Point, ends: readonly Point[]): LineRoute | undefined {
  const cheapest = cheapestFirst(planner, start, ends).at(0);
  return cheapest === undefined ? undefined : planner.route(start, ends[cheapest]);
}

function endsWithin({ traveller, rules }: LineRouter, to: Position): Point[] {
  const { disc } = goalAt(traveller, to, rules);
  if (disc === undefined) return [];
  const { surface, meter } = traveller;
  const own = to.fault !== undefined && hasUsableCenter(traveller, to.cell) ? [to.cell] : [];
  const mayBeFirst = (cell: number): boolean =>
    rules.visibility !== undefined || disc.distanceTo(cell) > disc.radius - RIM || surface.hops.endAt(cell);
  return centersOf(
    traveller,
    own.concat(disc.select((cell) => mayBeFirst(cell) && hasUsableCenter(traveller, cell), Infinity, meter)),
  );
}

/** To the centre nearest the goal that can be reached, and of those the cheapest. Rings round the goal are tried in turn. */
function lineToward(router: LineRouter, start: Point, goal: Point): LineRoute | undefined {
  const { traveller, planner } = router;
  const { surface, meter } = traveller;
  const { lattice } = surface;
  const inRegion = regionRound(traveller, start);
  const everywhere = new Disc(lattice, goal, Infinity);
  const nearest = everywhere.nearest(inRegion, meter);
  // The start itself will do, so nothing farther off is tried.
  const farthest = distanceBetween(start, goal);
  for (let done = -Infinity, depth = 0; nearest !== NO_CELL && done < farthest; depth = 2 * depth + 1) {
    const ring = new Disc(lattice, goal, Math.min(everywhere.distanceTo(nearest) + depth, farthest));
    const isNew = (cell: number): boolean =>
      inRegion(cell) && ring.distanceTo(cell) > done && hasUsableCenter(traveller, cell);
    const ends = centersOf(traveller, ring.select(isNew, Infinity, meter));
    const costs = planner.costs([start], ends);
    const reached = ends.filter((_, at) => costs[at] < Infinity);
    if (reached.length > 0) return cheapestLine(router, start, nearestTo(goal, reached));
    done = ring.radius;
  }
  return planner.route(start, start);
}

/** The cells that a line from a point may reach, and not many more. */
function regionRound(traveller: Traveller, start: Point): CellTest {
  const { map, ground, avoided, meter, context } = traveller;
  const { lines, terrain, zones, links } = ground.traits;
  // Each cell that the middle of a disc passes has nearly its clearance.
  const fields = { moves: 4, radius: (lines?.radius ?? 0) - HALF_DIAGONAL - TOUCH, terrain, zones, links } as const;
  const loose =
    fields.radius > 0 ? Ground.of(map, traitsOf(map, fields, 'cells', meter), context.cache, meter) : ground;
  const surface = avoided ? loose.avoiding(avoided, meter) : loose.surface;
  const regions = avoided ? findRegions(surface, meter) : loose.regions(meter);
  const own = sidesOf(surface, start).map((side) => regionOf(regions, side));
  return (cell) => surface.isUsable(cell) && own.includes(regionOf(regions, cell));
}

function nearestTo(goal: Point, points: readonly Point[]): Point[] {
  const least = points.reduce((distance, point) => Math.min(distance, distanceBetween(point, goal)), Infinity);
  return points.filter((point) => distanceBetween(point, goal) <= least + TOUCH);
}

function centersOf({ surface }: Traveller, cells: readonly number[]): Point[] {
  return cells.map((cell) => surface.lattice.centerOfCell(cell));
}
