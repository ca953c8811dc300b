import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import { type LineRoute, LineWriter } from '../lines/line-route.js';
import { pinchAt, sidesOf, trace } from '../lines/trace.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { exceeds } from '../search/budget.js';
import type { LineRule } from '../search/line-rule.js';
import { smooth } from '../search/smooth.js';
import type { LinePlanner } from './line-planners.js';
import type { Planner } from './planner.js';

const TO_CORNERS: readonly Point[] = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].map((y) => ({ x, y })));

/** Lines over ground of several costs or with one-way zones: a cheapest route of 8 moves, smoothed and drawn tight. */
export class SmoothingPlanner implements LinePlanner {
  constructor(
    private readonly planner: Planner,
    private readonly surface: Surface,
    private readonly lineRule: LineRule,
    private readonly meter: Meter,
  ) {}

  get algorithm(): Planner['algorithm'] {
    return this.planner.algorithm;
  }

  route(from: Point, to: Point): LineRoute | undefined {
    let cheapest: LineRoute | undefined;
    for (const start of sidesOf(this.surface, from)) {
      for (const end of sidesOf(this.surface, to)) {
        const moves = this.planner.route(start, end);
        const line = typeof moves === 'string' ? undefined : this.lineAlong(moves, from, to);
        if (line && line.cost < (cheapest?.cost ?? Infinity)) cheapest = line;
      }
    }
    return cheapest;
  }

  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array {
    return Float64Array.from(sources.flatMap((from) => targets.map((to) => this.route(from, to)?.cost ?? Infinity)));
  }

  private lineAlong({ waypoints, hops }: CellRoute, from: Point, to: Point): LineRoute {
    const { surface, lineRule, meter } = this;
    const { lattice } = surface;
    const line = new LineWriter(from);
    let cost = 0;
    for (let walk = 0, first = 0; walk <= hops.length; walk++) {
      const end = walk < hops.length ? hops[walk].at + 1 : waypoints.length;
      const centers = smooth(surface, lineRule, waypoints.slice(first, end), meter).map((cell) =>
        lattice.centerOfCell(cell),
      );
      const points = this.tightened([...(walk === 0 ? [from] : []), ...centers, ...(walk === hops.length ? [to] : [])]);
      for (let at = 1; at < points.length; at++) {
        cost += this.priceOf(points[at - 1], points[at]);
        line.lineTo(points[at], false);
      }
      if (walk === hops.length) break;
      line.hopTo(lattice.centerOfCell(hops[walk].hop.to), hops[walk].hop);
      cost += hops[walk].hop.cost;
      first = end;
    }
    return line.asRoute(cost);
  }

  /** Leaves out each bend that is not needed, or moves it to a corner of its cell, where that is clear and no dearer. */
  private tightened(points: readonly Point[]): Point[] {
    const { lineRule, surface } = this;
    const kept = [points[0]];
    for (let at = 1; at < points.length - 1; at++) {
      const [before, after] = [kept[kept.length - 1], points[at + 1]];
      let bend = points[at];
      let least = this.priceOf(before, bend) + this.priceOf(bend, after);
      if (!exceeds(lineRule.followAny(before, after).cost, least)) continue;
      for (const { x, y } of TO_CORNERS) {
        const corner = { x: points[at].x + x, y: points[at].y + y };
        const there = lineRule.followAny(before, corner).cost;
        const cost = there < least ? there + lineRule.followAny(corner, after).cost : Infinity;
        if (exceeds(least, cost) && pinchAt(surface, before, corner, after) === NO_CELL) [bend, least] = [corner, cost];
      }
      kept.push(bend);
    }
    return points.length > 1 ? [...kept, points[points.length - 1]] : kept;
  }

  /** Of a segment that is known to be allowed, as one inside a cell always is. */
  private priceOf(from: Point, to: Point): number {
    return trace(this.surface, from, to, this.meter).cost;
  }
}
