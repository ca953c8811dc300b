import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import { distanceBetween, type Point, pointBetween, TOUCH } from '../grid/point.js';
import type { Bends } from '../indexes/lines/bends.js';
import type { LineRoute } from '../lines/line-route.js';
import { CIRCUMRADIUS } from '../lines/rounding.js';
import { Sliver } from '../lines/slivers.js';
import { exceeds } from '../search/budget.js';
import type { LinePlanner } from './line-planners.js';
import type { Labels } from './planner.js';

/** Enough for the two walls of a room's corner, each met first by a square beside the nearest. */
const MOST_PUSHES = 4;

/** A point from which the other planner takes over, and the cost between it and an end. That is 0 for the end itself. */
interface Gate {
  readonly point: Point;
  readonly cost: number;
}

interface End {
  readonly point: Point;
  readonly slivers: readonly Sliver[];
  readonly gates: readonly Gate[];
}

/**
 * Leads a disc's line to and from ends that another planner serves badly: one in a `Sliver`, and one that rounding has
 * put a hair too near a wall. All other lines are that planner's own.
 */
export class DiscEndsPlanner implements LinePlanner {
  /** `rate` is the cost of every usable cell. */
  constructor(
    private readonly inner: LinePlanner,
    private readonly bends: Bends,
    private readonly rate: number,
    private readonly meter: Meter,
  ) {}

  get algorithm(): LinePlanner['algorithm'] {
    return this.inner.algorithm;
  }

  route(from: Point, to: Point): LineRoute | undefined {
    const [start, end] = [this.endAt(from), this.endAt(to)];
    if (this.areInTheOpen([start, end], [from, to])) return this.inner.route(from, to);
    const pairs = start.gates.flatMap((first) => end.gates.map((last) => [first, last]));
    let cheapest: LineRoute | undefined;
    for (const [first, last] of [...pairs, ...this.sharedGates(start, end)]) {
      const middle = this.inner.route(first.point, last.point);
      const route = middle && extended(middle, from, first, last, to);
      if (route && exceeds(cheapest?.cost ?? Infinity, route.cost)) cheapest = route;
    }
    return cheapest;
  }

  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array {
    const [starts, ends] = [sources, targets].map((points) => points.map((point) => this.endAt(point)));
    if (this.areInTheOpen(starts, sources) && this.areInTheOpen(ends, targets))
      return this.inner.costs(sources, targets);

    const [firsts, lasts] = [starts, ends].map((list) =>
      list.flatMap(({ gates }, owner) => gates.map((gate) => ({ ...gate, owner }))),
    );
    this.meter.reserve(firsts.length * lasts.length * Float64Array.BYTES_PER_ELEMENT);
    const pointOf = ({ point }: Gate): Point => point;
    const between = this.inner.costs(firsts.map(pointOf), lasts.map(pointOf));
    const matrix = new Float64Array(sources.length * targets.length).fill(Infinity);
    const lower = (row: number, column: number, cost: number): void => {
      matrix[row * targets.length + column] = Math.min(matrix[row * targets.length + column], cost);
    };
    for (const [row, first] of firsts.entries()) {
      this.meter.spend(lasts.length / 2);
      for (const [column, last] of lasts.entries())
        lower(first.owner, last.owner, first.cost + between[row * lasts.length + column] + last.cost);
    }
    for (const [row, start] of starts.entries()) {
      for (let column = 0; start.slivers.length > 0 && column < ends.length; column++)
        for (const [first, last] of this.sharedGates(start, ends[column])) lower(row, column, first.cost + last.cost);
    }
    return matrix;
  }

  labels(points: readonly Point[]): Labels<Point> | undefined {
    const labels = this.inner.labels?.(points);
    if (labels === undefined) return undefined;
    const ends = points.map((point) => this.endAt(point));
    return this.areInTheOpen(ends, points) ? labels : undefined;
  }

  private endAt(given: Point): End {
    const { bends, meter } = this;
    const isNearWall = bends.walls.near(given, given, bends.radius * CIRCUMRADIUS, meter) !== NO_CELL;
    const point = isNearWall ? this.pushedClear(given) : given;
    const slivers = isNearWall ? Sliver.holding(point, bends, meter) : [];
    const exits = slivers.flatMap(({ exits }) => exits.flatMap((exit) => this.gateAt(exit, point) ?? []));
    return { point, slivers, gates: [{ point, cost: 0 }, ...exits] };
  }

  private areInTheOpen(ends: readonly End[], given: readonly Point[]): boolean {
    return ends.every(({ point, slivers }, at) => point === given[at] && slivers.length === 0);
  }

  /** For two ends in one sliver: the one bend between them, as a gate of each. */
  private sharedGates(start: End, end: End): [Gate, Gate][] {
    const bends = start.slivers.flatMap((one) => end.slivers.flatMap((other) => one.bendToward(other) ?? []));
    return bends.flatMap((bend) => {
      const [first, last] = [this.gateAt(bend, start.point), this.gateAt(bend, end.point)];
      return first && last ? [[first, last]] : [];
    });
  }

  private gateAt(point: Point, end: Point): Gate | undefined {
    const cost = this.bends.directCost(end, point, this.rate, this.meter);
    return cost < Infinity ? { point, cost } : undefined;
  }

  /** Far from the origin, a point counts as usable that is too near a wall by no more than its rounding error. */
  private pushedClear(given: Point): Point {
    const { walls, radius } = this.bends;
    let point = given;
    for (let push = 0; push < MOST_PUSHES; push++) {
      const wall = walls.near(point, point, radius - TOUCH, this.meter);
      if (wall === NO_CELL) break;
      const { x, y } = walls.lattice.centerOfCell(wall);
      const nearest = {
        x: Math.min(Math.max(point.x, x - 0.5), x + 0.5),
        y: Math.min(Math.max(point.y, y - 0.5), y + 0.5),
      };
      const gap = distanceBetween(nearest, point);
      if (gap === 0) break;
      point = pointBetween(nearest, point, radius / gap);
    }
    return point;
  }
}

/** A line between two gates, carried on to the ends. An end takes the place of a gate that is the end itself. */
function extended(middle: LineRoute, from: Point, first: Gate, last: Gate, to: Point): LineRoute {
  const added = first.cost > 0 ? 1 : 0;
  const points = [from, ...middle.points.slice(1 - added)];
  if (last.cost > 0) points.push(to);
  else if (points.length > 1) points[points.length - 1] = to;
  const hops = middle.hops.map(({ at, hop }) => ({ at: at + added, hop }));
  return { cost: first.cost + middle.cost + last.cost, points, hops };
}
