import type { Cache } from '../../base/cache.js';
import type { Meter } from '../../base/meter.js';
import type { Point } from '../../grid/point.js';
import type { LineRoute } from '../../lines/line-route.js';
import { WallBits } from '../../lines/wall-bits.js';
import type { Ground } from '../../movement/ground.js';
import type { Hops } from '../../movement/hops.js';
import type { Lines } from '../../movement/rules.js';
import { type BuiltIndex, indexKey } from '../cached-indexes.js';
import { HOP } from '../graph/arcs.js';
import { NO_NODE, NodeCosts } from '../graph/node-costs.js';
import { type Labels, unpackIndex } from '../index-format.js';
import { Origin } from '../origin.js';
import { Scratch } from '../query/scratch.js';
import { BEARINGS } from '../subgoals/axes.js';
import { Bends, TAUT } from './bends.js';
import { routeOver } from './way.js';

const ENTRIES_PER_UNIT = 48;
/** The way to a node that is in sight. */
const NO_ENTRY = -1;

/** The hubs of one end of a line. */
class Hubs extends NodeCosts {
  /** By hub: the label entry that gave it its cost, and the node whose label that is. */
  readonly entries: Int32Array;
  readonly owners: Uint16Array;

  constructor(room: number) {
    super(room);
    this.entries = new Int32Array(room);
    this.owners = new Uint16Array(room);
  }
}

const scratch = new Scratch(2 * (NodeCosts.BYTES_PER_NODE + 6), (room) => [new Hubs(room), new Hubs(room)]);

/** Hub labels over a visibility graph, read in place on one thread. */
export class LineIndex {
  readonly origin: Origin;
  readonly bends: Bends;

  private readonly forward: Labels;
  private readonly backward: Labels;
  private readonly rate: number;

  private constructor(
    buffer: SharedArrayBuffer,
    { map, surface: relative, rules }: Ground,
    cache: Cache,
    meter: Meter,
  ) {
    const { surface, bends, forwardLabels, backwardLabels } = unpackIndex(buffer);
    const lines = rules.lines as Lines;
    this.origin = new Origin(surface, relative, meter);
    const walls = WallBits.of(this.origin.surface, meter, { cache, base: map.base });
    this.bends = new Bends(this.origin.surface, walls, lines.radius, meter, bends);
    this.forward = forwardLabels;
    this.backward = backwardLabels.sectors.length > 0 ? backwardLabels : forwardLabels;
    this.rate = lines.cost;
  }

  /** For any ground of its family. */
  static open(index: BuiltIndex, ground: Ground, cache: Cache, meter: Meter): LineIndex {
    return cache.memo(
      `open ${index.key}`,
      () => new LineIndex(index.buffer, ground, cache, meter),
      ({ origin, bends }) => ({ bytes: origin.surface.bytes + bends.bytes, needs: [indexKey(index.key)] }),
    );
  }

  /** `hops` are the index's own, under their names. */
  route(from: Point, to: Point, hops: Hops, meter: Meter): LineRoute | undefined {
    const { bends, forward, backward } = this;
    let cost = this.bends.directCost(from, to, this.rate, meter);
    if (cost < Infinity && bends.hopEnds.length === 0) return routeOver([], from, to, cost, bends, hops);
    const [start, goal] = scratch.withRoom(bends.count, meter);
    this.spread(from, forward, start, meter);
    this.spread(to, backward, goal, meter);
    let meeting = NO_NODE;
    for (let at = 0; at < goal.count; at++) {
      const hub = goal.reached[at];
      if (start.costs[hub] + goal.costs[hub] >= cost) continue;
      cost = start.costs[hub] + goal.costs[hub];
      meeting = hub;
    }
    if (cost === Infinity) return undefined;
    if (meeting === NO_NODE) return routeOver([], from, to, cost, bends, hops);
    const way = wayTo(meeting, start, forward);
    // Backward, a step's mark is for the hop that leaves its node.
    const back = wayTo(meeting, goal, backward);
    for (let at = back.length - 2; at >= 0; at--) way.push((back[at] & ~1) | (back[at + 1] & 1));
    return routeOver(way, from, to, cost, bends, hops);
  }

  costs(sources: readonly Point[], targets: readonly Point[], meter: Meter): Float64Array {
    const [hubs] = scratch.withRoom(this.bends.count, meter);
    let listed = 0;
    const lists = targets.map((target) => {
      this.spread(target, this.backward, hubs, meter);
      listed += hubs.count;
      meter.reserve(listed * NodeCosts.BYTES_PER_NODE);
      const nodes = hubs.reached.slice(0, hubs.count);
      return { nodes, costs: Float64Array.from(nodes, (node) => hubs.costs[node]) };
    });
    const matrix = new Float64Array(sources.length * targets.length);
    for (const [row, source] of sources.entries()) {
      this.spread(source, this.forward, hubs, meter);
      meter.spend(listed / ENTRIES_PER_UNIT);
      for (const [column, { nodes, costs }] of lists.entries()) {
        let least = this.bends.directCost(source, targets[column], this.rate, meter);
        for (let at = 0; at < nodes.length; at++) least = Math.min(least, hubs.costs[nodes[at]] + costs[at]);
        matrix[row * targets.length + column] = least;
      }
    }
    return matrix;
  }

  /** Reaches the nodes in sight of a point, and the hubs of their labels that lie behind them. */
  private spread(point: Point, { sectors, hubs, costs: hubCosts }: Labels, found: Hubs, meter: Meter): void {
    const { nodes, distances, bearings, count } = this.bends.lookFrom(point, meter);
    const { costs, entries, owners } = found;
    found.clear();
    let read = 0;
    for (let at = 0; at < count; at++) {
      const node = nodes[at];
      const soFar = this.rate * distances[at];
      if (soFar < costs[node]) {
        found.lower(node, soFar);
        entries[node] = NO_ENTRY;
      }
      const onward = TAUT[bearings[at]];
      const end = sectors[node * BEARINGS + 32 - Math.clz32(onward)];
      let entry = sectors[node * BEARINGS + 31 - Math.clz32(onward & -onward)];
      for (read += end - entry; entry < end; entry++) {
        const hub = hubs[entry];
        const cost = soFar + hubCosts[entry];
        if (cost >= costs[hub]) continue;
        found.lower(hub, cost);
        entries[hub] = entry;
        owners[hub] = node;
      }
    }
    meter.spend(count / 4 + read / ENTRIES_PER_UNIT);
  }
}

/** From the first node in sight to a hub, as a `Way`. */
function wayTo(hub: number, { entries, owners }: Hubs, { twigs, roots, trees }: Labels): number[] {
  if (entries[hub] === NO_ENTRY) return [2 * hub];
  const way = [2 * owners[hub]];
  const root = roots[hub];
  for (let step = root + twigs[entries[hub]]; step !== root; step = root + (trees[2 * step] >>> 16)) {
    way.push(2 * (trees[2 * step] & 0xffff) + +(trees[2 * step + 1] === HOP));
  }
  return way;
}
