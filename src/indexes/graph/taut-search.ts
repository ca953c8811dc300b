import { onwardBearings, type Turns } from '../subgoals/turns.js';
import { type Arcs, farBearing, nearBearing } from './arcs.js';
import { MinHeap } from './min-heap.js';
import { NO_NODE, NodeCosts } from './node-costs.js';

/** Dijkstra's search over taut turns only, a step at a time so that each caller can prune it in its own way. */
export class TautSearch extends NodeCosts {
  static override readonly BYTES_PER_NODE = NodeCosts.BYTES_PER_NODE + 10;

  /** By node. They are stale where the search has not been. */
  readonly parents: Int32Array;
  readonly arcs: Int32Array;
  readonly onward: Uint16Array;
  private readonly queue = new MinHeap();

  constructor(nodeCount: number) {
    super(nodeCount);
    this.parents = new Int32Array(nodeCount);
    this.arcs = new Int32Array(nodeCount);
    this.onward = new Uint16Array(nodeCount);
  }

  override clear(): void {
    super.clear();
    this.queue.size = 0;
  }

  /** Reaches a node more cheaply than before, and queues it. */
  reach(node: number, cost: number, onward: number, parent: number): void {
    this.lower(node, cost);
    this.onward[node] = onward;
    this.parents[node] = parent;
    this.queue.push(cost, node);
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
