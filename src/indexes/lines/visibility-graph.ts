import type { Cache } from '../../base/cache.js';
import type { Meter } from '../../base/meter.js';
import { mapKey } from '../../grid/cached-maps.js';
import type { Point } from '../../grid/point.js';
import type { LineRoute } from '../../lines/line-route.js';
import { WallBits } from '../../lines/wall-bits.js';
import type { Ground } from '../../movement/ground.js';
import type { Lines } from '../../movement/rules.js';
import type { Surface } from '../../movement/surface.js';
import { ROUNDING } from '../graph/arcs.js';
import { MinHeap } from '../graph/min-heap.js';
import { ALL_BEARINGS } from '../subgoals/turns.js';
import { Bends, SECTORS, TAUT } from './bends.js';
import { routeOver } from './way.js';

/** An arc is its head, its length, the bearing on which it sets out as a set, and the bearings that may follow. */
const ARC = 4;
const BYTES_A_LIST = 64;
const BYTES_A_VISIT = 96;
const FINISHES_PER_UNIT = 16;

interface Visit {
  readonly node: number;
  cost: number;
  onward: number;
  before: Visit | undefined;
  byHop: boolean;
}

/** The arcs along the first few bearings of one side of a node. */
interface Fan {
  readonly sectors: number;
  readonly arcs: readonly number[];
}

/** The last leg of a line: to which goal, and how long. */
type Finish = readonly [goal: number, length: number];

/** The bends of a surface and the lines between them, each found when a search first needs it. Nothing is built. */
export class VisibilityGraph {
  /** By twice the node, plus its side. */
  private readonly fans = new Map<number, Fan>();
  private arcBytes = 0;
  /** The part of those that the cache has counted. The rest are the search's memory. */
  private cachedArcBytes = 0;
  /** No line costs less for each unit of distance between its ends. */
  private readonly leastRate: number;

  /** `rate` is the cost of every usable cell. */
  private constructor(
    readonly bends: Bends,
    readonly rate: number,
    private readonly cache: Cache,
    private readonly key: string,
  ) {
    this.leastRate = bends.leastRate(rate);
  }

  /** For a ground of lines. That of the ground's own surface is cached until the surface changes. */
  static of(ground: Ground, surface: Surface, cache: Cache, meter: Meter): VisibilityGraph {
    const key = `visibility ${ground.name}`;
    const cached = cache.get<VisibilityGraph>(key);
    if (cached?.bends.surface === surface) return cached;
    const { radius, cost } = ground.rules.lines as Lines;
    const walls = WallBits.of(surface, meter, { cache, base: ground.map.base });
    const graph = new VisibilityGraph(new Bends(surface, walls, radius, meter), cost, cache, key);
    if (surface === ground.surface) cache.set(key, graph, { bytes: graph.bytes, needs: [mapKey(ground.map.id)] });
    return graph;
  }

  get bytes(): number {
    return this.bends.bytes + this.arcBytes;
  }

  route(from: Point, to: Point, meter: Meter): LineRoute | undefined {
    const { bends, rate } = this;
    const direct = bends.directCost(from, to, rate, meter);
    const isShortest = direct < Infinity && this.leastRate === rate;
    const costs = Float64Array.of(direct);
    const last = isShortest
      ? undefined
      : this.growing(() => this.search(from, this.finishesOf([to], meter), costs, to, meter));
    if (costs[0] === Infinity) return undefined;
    const way: number[] = [];
    for (let visit = last; visit; visit = visit.before) way.push(2 * visit.node + +visit.byHop);
    return routeOver(way.reverse(), from, to, costs[0], bends, bends.surface.hops);
  }

  costs(sources: readonly Point[], targets: readonly Point[], meter: Meter): Float64Array {
    const matrix = new Float64Array(sources.length * targets.length);
    this.growing(() => {
      const finishes = this.finishesOf(targets, meter);
      for (const [row, source] of sources.entries()) {
        const costs = Float64Array.from(targets, (target) => this.bends.directCost(source, target, this.rate, meter));
        this.search(source, finishes, costs, targets.length === 1 ? targets[0] : undefined, meter);
        matrix.set(costs, row * targets.length);
      }
    });
    return matrix;
  }

  /** Does work that may add nodes and arcs, and tells the cache of them even if the meter stops it. */
  private growing<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      const { cache, key, bytes } = this;
      const entry = cache.entryAt(key);
      const hasGrown = entry?.value === this && entry.bytes !== bytes;
      if (hasGrown && cache.set(key, this, { bytes, needs: entry.needs })) this.cachedArcBytes = this.arcBytes;
    }
  }

  private finishesOf(goals: readonly Point[], meter: Meter): Map<number, Finish[]> {
    const finishes = new Map<number, Finish[]>();
    let count = 0;
    for (const [goal, point] of goals.entries()) {
      const { nodes, distances, count: seen } = this.bends.lookFrom(point, meter);
      count += seen;
      meter.reserve(count * BYTES_A_LIST);
      for (let at = 0; at < seen; at++) {
        if (!finishes.has(nodes[at])) finishes.set(nodes[at], []);
        finishes.get(nodes[at])?.push([goal, distances[at]]);
      }
    }
    return finishes;
  }

  /**
   * Lowers the goals' costs to the least, by A* toward `aim` or else by Dijkstra's algorithm. Returns the visit from which a
   * cost was last lowered, which for a lone goal is the last bend of its line.
   */
  private search(
    from: Point,
    finishes: ReadonlyMap<number, readonly Finish[]>,
    costs: Float64Array,
    aim: Point | undefined,
    meter: Meter,
  ): Visit | undefined {
    const { bends, rate, leastRate } = this;
    const visits = new Map<number, Visit>();
    const queue = new MinHeap();
    const reach = (node: number, cost: number, onward: number, before?: Visit, byHop = false): void => {
      if (cost * ROUNDING >= (visits.get(node)?.cost ?? Infinity)) return;
      visits.set(node, { node, cost, onward, before, byHop });
      queue.push(aim ? cost + leastRate * bends.distance(node, aim) : cost, node);
    };
    const start = bends.lookFrom(from, meter);
    for (let at = 0; at < start.count; at++)
      reach(start.nodes[at], rate * start.distances[at], TAUT[start.bearings[at]]);

    let last: Visit | undefined;
    const dearest = (): number => costs.reduce((most, cost) => Math.max(most, cost), 0);
    for (let horizon = dearest(), turn = 1; queue.size > 0 && queue.leastKey < horizon; turn++) {
      const visit = visits.get(queue.pop()) as Visit;
      const { node, cost, onward } = visit;
      if (onward === 0) continue;
      visit.onward = 0;
      const lastLegs = finishes.get(node);
      if (lastLegs) meter.spend(lastLegs.length / FINISHES_PER_UNIT);
      for (const [goal, length] of lastLegs ?? []) {
        if (cost + rate * length >= costs[goal]) continue;
        costs[goal] = cost + rate * length;
        last = visit;
      }
      if (turn % costs.length === 0) horizon = dearest();
      for (let side = 0; side < 2; side++) {
        const sectors = 32 - Math.clz32((onward >> (side * SECTORS)) & ((1 << SECTORS) - 1));
        if (sectors === 0) continue;
        const arcs = this.arcsOf(node, side, sectors, meter);
        meter.spend(2 + arcs.length / (2 * ARC));
        for (let arc = 0; arc < arcs.length; arc += ARC) {
          if (arcs[arc + 2] & onward) reach(arcs[arc], cost + rate * arcs[arc + 1], arcs[arc + 3], visit);
        }
      }
      for (const hop of node < bends.hopEnds.length ? bends.surface.hops.from(bends.hopEnds[node]) : []) {
        const exit = bends.nodeAtHopEnd(hop.to);
        if (exit >= 0) reach(exit, cost + hop.cost, ALL_BEARINGS, visit, true);
      }
      meter.reserve(this.arcBytes - this.cachedArcBytes + visits.size * BYTES_A_VISIT);
    }
    return last;
  }

  /** The first look goes no wider than the turn allows, which is all that most nodes ever need. */
  private arcsOf(node: number, side: number, needed: number, meter: Meter): readonly number[] {
    const known = this.fans.get(2 * node + side);
    if (known && known.sectors >= needed) return known.arcs;
    const sectors = known || this.bends.radius > 0 ? SECTORS : needed;
    const { nodes, distances, bearings, ownBearings, count } = this.bends.lookOnward(node, side, sectors, meter);
    const arcs: number[] = [];
    for (let at = 0; at < count; at++)
      arcs.push(nodes[at], distances[at], 1 << (ownBearings[at] % (2 * SECTORS)), TAUT[bearings[at]]);
    this.fans.set(2 * node + side, { sectors, arcs });
    this.arcBytes += BYTES_A_LIST + 8 * arcs.length;
    return arcs;
  }
}
