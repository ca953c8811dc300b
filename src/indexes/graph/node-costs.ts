export const NO_NODE = -1;

/** A cost for each node that a search has reached, forgotten in time by the search and not by the graph. */
export class NodeCosts {
  static readonly BYTES_PER_NODE: number = 12;

  /** `Infinity` where the search has not been. */
  readonly costs: Float64Array;
  /** The first `count` are the nodes that have a cost. */
  readonly reached: Int32Array;
  count = 0;

  constructor(nodeCount: number) {
    this.costs = new Float64Array(nodeCount).fill(Infinity);
    this.reached = new Int32Array(nodeCount);
  }

  clear(): void {
    const { costs, reached } = this;
    for (let index = 0; index < this.count; index++) costs[reached[index]] = Infinity;
    this.count = 0;
  }

  lower(node: number, cost: number): void {
    if (this.costs[node] === Infinity) this.reached[this.count++] = node;
    this.costs[node] = cost;
  }
}
