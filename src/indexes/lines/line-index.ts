import type { Cache } from '../../base/cache.js';
import type { Meter } from '../../base/meter.js';
import { NO_CELL } from '../../grid/lattice.js';
import { type Point, TOUCH } from '../../grid/point.js';
import type { LineRoute } from '../../lines/line-route.js';
import { POCKET_REACH } from '../../lines/pockets.js';
import { WallBits } from '../../lines/wall-bits.js';
import type { Ground } from '../../movement/ground.js';
import type { Hops } from '../../movement/hops.js';
import type { Lines } from '../../movement/rules.js';
import { type BuiltIndex, indexKey } from '../cached-indexes.js';
import { NO_NODE } from '../graph/node-costs.js';
import { type IndexParts, unpackIndex } from '../index-format.js';
import { Origin } from '../origin.js';
import { type Entrance, Hierarchy, type Walker } from '../query/hierarchy.js';
import { meet } from '../query/meeting.js';
import { searches } from '../query/upward-search.js';
import { Bends, NO_BEARING, NUMBERS, TAUT, TAUT_BY_SHAPE } from './bends.js';
import { DEAD_END, DOWNWARD, FLAG_BITS, headingOf, OPEN_WINDOW, rectangleAt, stepOf, type Views } from './views.js';
import { routeOver } from './way.js';

const WINDOWS_PER_UNIT = 6;

/** The hierarchy over a visibility graph, whose routes run between points. It is read in place on one thread. */
export class LineIndex extends Hierarchy<Point> {
  readonly origin: Origin;

  private readonly bends: Bends;
  private readonly nodesByBend: Int32Array;
  private readonly bendsByNode: Int32Array;
  private readonly views: Views;
  /** What a cell costs, and the least that a line does for each unit of distance between its ends. */
  private readonly rate: number;
  private readonly leastRate: number;

  private constructor(parts: IndexParts, { map, surface, rules }: Ground, cache: Cache, meter: Meter) {
    super(parts, { shapes: parts.bendNodes.shapes, taut: TAUT_BY_SHAPE });
    const { radius, cost } = rules.lines as Lines;
    this.origin = new Origin(parts.surface, surface, meter);
    const walls = WallBits.of(this.origin.surface, meter, { cache, base: map.base });
    this.bends = new Bends(this.origin.surface, walls, radius, meter, parts.bends);
    this.nodesByBend = parts.bendNodes.nodesByBend;
    this.bendsByNode = parts.bendNodes.bendsByNode;
    this.views = parts.views;
    this.rate = cost;
    this.leastRate = this.bends.leastRate(cost);
  }

  /** For any ground of its family. */
  static open(index: BuiltIndex, ground: Ground, cache: Cache, meter: Meter): LineIndex {
    return cache.memo(
      `open ${index.key}`,
      () => new LineIndex(unpackIndex(index.buffer), ground, cache, meter),
      ({ origin, bends }) => ({ bytes: origin.surface.bytes + bends.bytes, needs: [indexKey(index.key)] }),
    );
  }

  /** `hops` are the index's own, under their names. */
  route(from: Point, to: Point, hops: Hops, meter: Meter): LineRoute | undefined {
    const { cost, node } = meet(this, from, to, meter);
    if (cost === Infinity) return undefined;
    return routeOver(node === NO_NODE ? [] : this.wayThrough(node, meter), from, to, cost, this.bends, hops);
  }

  plainCost(from: Point, to: Point, meter: Meter): number {
    return this.bends.directCost(from, to, this.rate, meter);
  }

  isPlainBest(): boolean {
    return this.rate === this.leastRate;
  }

  look(point: Point, other: Point | undefined, entrance: Entrance, meter: Meter): void {
    const rectangle = rectangleAt(this.views, this.bends.surface, point);
    if (rectangle !== NO_CELL) {
      this.readView(rectangle, point, other, entrance, meter);
      return;
    }
    const { nodes, distances, bearings, count } = this.bends.lookFrom(point, meter);
    for (let at = 0; at < count; at++)
      entrance.enter(this.nodesByBend[nodes[at]], this.rate * distances[at], TAUT[bearings[at]]);
  }

  locate({ x, y }: Point, place: Float64Array): void {
    place[0] = x;
    place[1] = y;
  }

  leastCost(node: number, place: Float64Array): number {
    const { numbers } = this.bends;
    const at = NUMBERS * this.bendsByNode[node];
    const across = place[0] - numbers[at];
    const down = place[1] - numbers[at + 1];
    return this.leastRate * Math.sqrt(across * across + down * down);
  }

  /** With the route's `other` end, it passes over the pockets that do not hold that. */
  private readView(rectangle: number, point: Point, other: Point | undefined, entrance: Entrance, meter: Meter): void {
    const { bends, nodesByBend, rate } = this;
    const { starts, windows } = this.views;
    const { numbers } = bends;
    const { x, y } = point;
    const { x: otherX, y: otherY } = other ?? point;
    const reach = other ? POCKET_REACH + TOUCH : Infinity;
    const end = starts[rectangle + 1];
    meter.spend(((end - starts[rectangle]) / (2 * WINDOWS_PER_UNIT)) | 0);
    for (let at = starts[rectangle], last = -1; at < end; at += 2) {
      const bend = windows[at] >> FLAG_BITS;
      const bendX = numbers[NUMBERS * bend];
      const bendY = numbers[NUMBERS * bend + 1];
      if (windows[at] & DEAD_END && (Math.abs(otherY - bendY) > reach || Math.abs(otherX - bendX) > reach)) continue;
      const across = x - bendX;
      const down = y - bendY;
      if (bend === last || (windows[at] & DOWNWARD ? down : -down) < -TOUCH) continue;
      const ends = windows[at + 1];
      let margin = 2;
      if (ends !== OPEN_WINDOW) {
        const step = stepOf(headingOf(across, Math.abs(down)));
        margin = Math.min(step - (ends & 0xffff), (ends >>> 16) - step);
      }
      const bearing = margin < -1 ? NO_BEARING : bends.bearingOfEnd(bend, across, down);
      // A disc needs more than a ray to get by.
      const isSure = margin >= 2 && bends.radius === 0;
      if (bearing === NO_BEARING || (!isSure && !bends.isClear(point, bends.pointOf(bend), meter))) continue;
      last = bend;
      entrance.enter(nodesByBend[bend], rate * Math.sqrt(across * across + down * down), TAUT[bearing]);
    }
  }

  /** The `Way` of the last meeting. */
  private wayThrough(top: number, meter: Meter): number[] {
    const [start, goal] = searches.withRoom(this.nodeCount, meter);
    const last = start.traceWay(top);
    const { bendsByNode } = this;
    const way = [2 * bendsByNode[start.way[0]]];
    const walker: Walker = {
      walkTo: (node) => way.push(2 * bendsByNode[node]),
      hopTo: (node) => way.push(2 * bendsByNode[node] + 1),
    };
    for (let at = 0; at < last; at += 2) this.followArc(start.way[at], start.way[at + 1], start.way[at + 2], walker);
    for (let at = goal.traceWay(top); at > 0; at -= 2)
      this.followArc(goal.way[at], goal.way[at - 1], goal.way[at - 2], walker);
    return way;
  }
}
