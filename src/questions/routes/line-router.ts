import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import type { LineRoute } from '../../lines/line-route.js';
import { pinchAt, sidesOf, trace } from '../../lines/trace.js';
import type { LinePlanner } from '../../planners/line-planners.js';
import { cheapestFirst } from '../../planners/planner.js';
import { exceeds } from '../../search/budget.js';
import { orderStops } from '../../search/stop-order.js';
import { Tally } from '../../search/tally.js';
import type { Failure } from '../outcome.js';
import { onPlane, type Position, usablePoints } from '../position.js';
import type { Traveller } from '../traveller.js';
import { rowsOf } from './best-order.js';
import type { Arrival } from './journey.js';
import { type Line, lengthOf } from './line.js';
import { type Ending, lineToGoal } from './line-destination.js';
import type { RouteRules } from './route-rules.js';
import type { Router } from './router.js';

/** Halving a segment this often finds a place on it to within rounding. */
const HALVINGS = 50;
/** This share of the way from a corner to a centre is inside the cell by more than a touch, and costs next to nothing. */
const NUDGE = 1e-8;

/** How far a journey has got. */
interface Progress {
  readonly point: Point;
  readonly cost: number;
  readonly legs: readonly LineRoute[];
}

/** Finds routes at any angle. */
export class LineRouter implements Router<LineRoute, Progress> {
  readonly tally = new Tally();
  readonly planner: LinePlanner;

  constructor(
    readonly traveller: Traveller,
    readonly rules: RouteRules,
  ) {
    this.planner = traveller.linePlanner(this.tally);
  }

  get algorithm(): LinePlanner['algorithm'] {
    return this.planner.algorithm;
  }

  bestOrder(from: Position, stops: readonly Position[], to: Position): number[] | undefined {
    const { traveller, planner } = this;
    const [start, ...points] = usablePoints(traveller, [from, ...stops]);
    const [fromStart, ...between] = rowsOf(planner.costs([start, ...points], points), points.length);
    const toGoal = points.map((point) => lineToGoal(this, point, to).route?.cost ?? Infinity);
    return orderStops({ headings: 1, fromStart, between, toGoal }, traveller.meter);
  }

  setOff(from: Position): Progress {
    return { point: onPlane(this.traveller.ruler, from.point), cost: 0, legs: [] };
  }

  pass(progress: Progress, stop: Position): Progress | Failure {
    const point = onPlane(this.traveller.ruler, stop.point);
    const { route } = this.onward(progress, (start) => ({ route: this.planner.route(start, point), hasArrived: true }));
    if (route === undefined) return 'unreachable';
    const cost = progress.cost + route.cost;
    return exceeds(cost, this.rules.maxCost) ? 'over_budget' : { point, cost, legs: [...progress.legs, route] };
  }

  finish(progress: Progress, to: Position): Arrival<LineRoute> | Failure {
    const { maxCost, partial } = this.rules;
    const { cost, legs } = progress;
    const { route, hasArrived } = this.onward(progress, (start) => lineToGoal(this, start, to));
    if (route === undefined) return 'unreachable';
    if (!exceeds(cost + route.cost, maxCost))
      return { status: hasArrived ? 'found' : 'partial', legs: [...legs, route] };
    if (!partial) return 'over_budget';
    return { status: 'partial', legs: [...legs, this.affordablePart(route, Math.max(maxCost - cost, 0))] };
  }

  *nearest(from: Position, targets: readonly Position[]): Generator<[LineRoute, number]> {
    const usable = [...targets.keys()].filter((at) => targets[at].fault === undefined);
    const [start, ...ends] = usablePoints(this.traveller, [from, ...targets]);
    for (const at of cheapestFirst(this.planner, start, ends)) {
      const route = this.planner.route(start, ends[at]);
      if (route) yield [route, usable[at]];
    }
  }

  lineOf(legs: readonly LineRoute[], from: Position, to: Position | undefined): Line {
    const { traveller } = this;
    const { ruler } = traveller;
    const points = [legs[0].points[0]];
    const linksUsed: Line['linksUsed'] = [];
    for (const leg of legs) {
      for (const { at, hop } of leg.hops) linksUsed.push({ name: hop.name, pathIndex: points.length - 1 + at });
      for (let at = 1; at < leg.points.length; at++) points.push(leg.points[at]);
    }
    const length = lengthOf(points) * ruler.scale;
    if (this.rules.pathStyle === 'none') return { path: [], points, length, linksUsed };
    traveller.list(points.length);
    const path = points.map((point) => ruler.fromPlane(point));
    // The caller's own numbers have not been through the frame and back.
    if (to) path[path.length - 1] = to.point;
    path[0] = from.point;
    return { path, points, length, linksUsed };
  }

  endsAt({ points }: LineRoute, to: Position): boolean {
    return distanceBetween(points[points.length - 1], onPlane(this.traveller.ruler, to.point)) === 0;
  }

  /** The next leg. From a stop where two walls touch, it leaves on the side that the line came by. */
  private onward({ point, legs }: Progress, legFrom: (start: Point) => Ending): Ending {
    const { surface } = this.traveller;
    const ending = legFrom(point);
    const [before, after] = [legs.findLast(({ points }) => points.length > 1)?.points.at(-2), ending.route?.points[1]];
    if (!before || !after || pinchAt(surface, before, point, after) === NO_CELL) return ending;
    const centers = sidesOf(surface, point).map((cell) => surface.lattice.centerOfCell(cell));
    const side = centers.find((center) => pinchAt(surface, before, point, center) === NO_CELL) as Point;
    const { route, hasArrived } = legFrom(pointBetween(point, side, NUDGE));
    return { route: route && { ...route, points: route.points.with(0, point) }, hasArrived };
  }

  /** As far along a line as a budget pays for, but not part of the way over a link. */
  private affordablePart({ points, hops }: LineRoute, budget: number): LineRoute {
    const { surface, meter } = this.traveller;
    const hopCosts = new Map(hops.map(({ at, hop }) => [at, hop.cost]));
    let [last, cost] = [0, 0];
    for (; last + 1 < points.length; last++) {
      const more = hopCosts.get(last) ?? trace(surface, points[last], points[last + 1], meter).cost;
      if (exceeds(cost + more, budget)) break;
      cost += more;
    }
    const part = { cost, points: points.slice(0, last + 1), hops: hops.filter(({ at }) => at < last) };
    if (last + 1 === points.length || hopCosts.has(last) || !exceeds(budget, cost)) return part;

    const [from, to] = [points[last], points[last + 1]];
    const along = (share: number): Point => pointBetween(from, to, share);
    let share = 0;
    for (let halving = 1; halving <= HALVINGS; halving++) {
      if (cost + trace(surface, from, along(share + 2 ** -halving), meter).cost <= budget) share += 2 ** -halving;
    }
    return { ...part, cost: budget, points: [...part.points, along(share)] };
  }
}
