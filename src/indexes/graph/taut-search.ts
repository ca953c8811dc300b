import { BEARINGS } from '../corners/axes.js';
import { type Arcs, farBearing, nearBearing } from './arcs.js';
import { MinHeap } from './min-heap.js';

export const NO_NODE = -1;

/** While building, a way that is dearer by no more than this share is as good: the difference is rounding. */
export const ROUNDING = 1 + 1e-13;

/** Each node's shape, and the table of taut turns for each shape. */
export interface Turns {
  readonly shapes: Uint8Array;
  readonly taut: Uint16Array;
}

/** The bearings along which a route may go on from a node, when it came from this one. */
export function onwardBearings({ shapes, taut }: Turns, node: number, bearing: number): number {
  return taut[shapes[node] * BEARINGS + bearing];
}

/** Dijkstra's search over taut turns only, a step at a time so that each caller can prune it in its own way. */
export class TautSearch {
  static readonly BYTES_PER_NODE = 22;

  /** By node. `costs` is `Infinity` where the search has not been, and the others are then stale. */
  readonly costs: Float64Array;
  readonly parents: Int32Array;
  readonly arcs: Int32Array;
  readonly onward: Uint16Array;
  /** The nodes that have a cost. */
  readonly reached: Int32Array;
  count = 0;
  private readonly queue = new MinHeap();
  private firstQueued = 0;

  constructor(nodeCount: number) {
    this.costs = new Float64Array(nodeCount).fill(Infinity);
    this.parents = new Int32Array(nodeCount);
    this.arcs = new Int32Array(nodeCount);
    this.onward = new Uint16Array(nodeCount);
    this.reached = new Int32Array(nodeCount);
  }

  /** Starts again. Nodes below `firstQueued` will be reached but never settled. */
  clear(firstQueued = 0): void {
    const { costs, reached } = this;
    for (let index = 0; index < this.count; index++) costs[reached[index]] = Infinity;
    this.count = 0;
    this.queue.size = 0;
    this.firstQueued = firstQueued;
  }

  /** Lowers a node's cost, and does not queue it. */
  lower(node: number, cost: number): void {
    if (this.costs[node] === Infinity) this.reached[this.count++] = node;
    this.costs[node] = cost;
  }

  /** Reaches a node more cheaply than before. */
  reach(node: number, cost: number, onward: number, parent: number): void {
    this.lower(node, cost);
    this.onward[node] = onward;
    this.parents[node] = parent;
    if (node >= this.firstQueued) this.queue.push(cost, node);
  }

  /** The cheapest node not yet settled, or `NO_NODE`. */
  settle(): number {
    const { queue, costs } = this;
    while (queue.size > 0) {
      const cost = queue.leastKey;
      const node = queue.pop();
      if (cost === costs[node]) return node;
    }
    return NO_NODE;
  }

  /** Whether one of the arcs into a node gives a cheaper way to it than the search has found. */
  hasShorterWay(node: number, { starts, ends, heads, costs: arcCosts }: Arcs): boolean {
    const { costs } = this;
    const bound = costs[node] / ROUNDING;
    for (let arc = starts[node]; arc < ends[node]; arc++) if (costs[heads[arc]] + arcCosts[arc] < bound) return true;
    return false;
  }

  /** Follows a node's arcs as far as they stay within `bound`, and returns how many it has. */
  expand(node: number, graph: Arcs, turns: Turns, bound = Infinity): number {
    const { heads, costs: arcCosts, bearings } = graph;
    const { costs } = this;
    const soFar = costs[node];
    const onward = this.onward[node];
    const end = graph.ends[node];
    for (let arc = graph.starts[node]; arc < end; arc++) {
      if (((onward >> nearBearing(bearings[arc])) & 1) === 0) continue;
      const head = heads[arc];
      const cost = soFar + arcCosts[arc];
      if (cost >= costs[head] || cost > bound) continue;
      this.arcs[head] = arc;
      this.reach(head, cost, onwardBearings(turns, head, farBearing(bearings[arc])), node);
    }
    return end - graph.starts[node];
  }
}
