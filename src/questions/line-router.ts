import type { RouteAnswer } from '../contract/questions/routes.js';
import { NO_CELL } from '../grid/lattice.js';
import { distanceBetween, type Point } from '../grid/point.js';
import type { LineRoute } from '../lines/line-route.js';
import { pinchAt, trace } from '../lines/trace.js';
import type { LinePlanner } from '../planners/line-planners.js';
import { exceeds } from '../search/budget.js';
import { orderStops } from '../search/stop-order.js';
import { Tally } from '../search/tally.js';
import { rowsOf } from './best-order.js';
import { firstFailure, goalFault, type Journey, orderFor } from './journey.js';
import { type Line, lengthOf } from './line.js';
import { lineToGoal } from './line-destination.js';
import { onPlane, type Position, usablePoints } from './position.js';
import { presentJourney } from './present-route.js';
import type { RouteRules } from './route-rules.js';
import type { Traveller } from './traveller.js';

/** Halving a segment this often finds a place on it to within rounding. */
const HALVINGS = 50;

/** Finds and presents one route at any angle. */
export class LineRouter {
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

  plan(from: Position, to: Position): Journey<LineRoute> {
    const { traveller, rules, planner } = this;
    const { via = [], maxCost } = rules;
    const order = rules.bestOrder ? orderFor(rules, from, to, (stops) => this.bestOrder(from, stops, to)) : undefined;
    const legs: LineRoute[] = [];
    for (let leg = 0, spent = 0, start = onPlane(traveller.ruler, from.point); ; leg++) {
      const isLast = leg === via.length;
      const end = isLast ? to : via[order?.[leg] ?? leg];
      const failure = firstFailure(from, isLast ? goalFault(to, rules) : end.fault);
      if (failure !== undefined) return { status: failure, leg, order };
      const stop = onPlane(traveller.ruler, end.point);
      const { route, hasArrived } = isLast
        ? lineToGoal(this, start, to)
        : { route: planner.route(start, stop), hasArrived: true };
      if (route === undefined || this.slipsThrough(legs, route)) return { status: 'unreachable', leg, order };
      if (exceeds(spent + route.cost, maxCost)) {
        if (!isLast || !rules.partial) return { status: 'over_budget', leg, order };
        return { status: 'partial', legs: [...legs, this.affordablePart(route, Math.max(maxCost - spent, 0))], order };
      }
      legs.push(route);
      if (isLast) return { status: hasArrived ? 'found' : 'partial', legs, order };
      spent += route.cost;
      start = stop;
    }
  }

  present(journey: Journey<LineRoute>, from: Position, to: Position): RouteAnswer {
    const answer = presentJourney(this, journey, journey.legs && this.lineOf(journey.legs, from, to), from, to);
    answer.exact = this.traveller.isExact;
    return answer;
  }

  /** Whether a stop where two walls touch would take the line from one side of them to the other. */
  private slipsThrough(legs: readonly LineRoute[], { points: [stop, after] }: LineRoute): boolean {
    const before = legs.findLast(({ points }) => points.length > 1)?.points.at(-2);
    return (
      before !== undefined && after !== undefined && pinchAt(this.traveller.surface, before, stop, after) !== NO_CELL
    );
  }

  private lineOf(legs: readonly LineRoute[], from: Position, to: Position): Line {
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
    if (distanceBetween(points[points.length - 1], onPlane(ruler, to.point)) === 0) path[path.length - 1] = to.point;
    path[0] = from.point;
    return { path, points, length, linksUsed };
  }

  private bestOrder(from: Position, stops: readonly Position[], to: Position): number[] | undefined {
    const { traveller, planner } = this;
    const points = usablePoints(traveller, stops);
    const [fromStart, ...between] = rowsOf(
      planner.costs([...usablePoints(traveller, [from]), ...points], points),
      points.length,
    );
    const toGoal = points.map((point) => lineToGoal(this, point, to).route?.cost ?? Infinity);
    return orderStops({ headings: 1, fromStart, between, toGoal }, traveller.meter);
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
    const along = (share: number): Point => ({
      x: from.x + share * (to.x - from.x),
      y: from.y + share * (to.y - from.y),
    });
    let share = 0;
    for (let halving = 1; halving <= HALVINGS; halving++) {
      if (cost + trace(surface, from, along(share + 2 ** -halving), meter).cost <= budget) share += 2 ** -halving;
    }
    return { ...part, cost: budget, points: [...part.points, along(share)] };
  }
}
