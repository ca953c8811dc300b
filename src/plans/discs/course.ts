import type { Meter } from '../../base/meter.js';
import { distanceBetween, type Point } from '../../grid/point.js';
import { doubled } from '../../indexes/doubled.js';
import { MinHeap } from '../../indexes/graph/min-heap.js';
import { EDGE, type Roadmap } from './roadmap.js';

/** A course's first own point. The later ones count down from it. */
export const FIRST_POINT = -1;

/** A roadmap with some points of a request joined to it, and the cost from each node to the last of those. */
export class Course {
  readonly goal: number;

  /** The whole lists of the nodes that have an edge to an own point. */
  private readonly joined = new Map<number, number[]>();
  private readonly queue = new MinHeap();
  /** By node, less `goal`: one more than its cost, so that 0 is unreached, and negated until the cost is final. */
  private costs = new Float64Array(1024);
  private onward = new Int32Array(1024);

  /** If the points `areChained`, each is also joined to the next, and the search for costs aims at the first. */
  constructor(
    readonly roadmap: Roadmap,
    private readonly points: readonly Point[],
    private readonly areChained: boolean,
    private readonly meter: Meter,
  ) {
    const { floor } = roadmap;
    this.goal = -points.length;
    for (const [at, point] of points.entries()) {
      const own = FIRST_POINT - at;
      this.joined.set(own, []);
      const edges = roadmap.edgesAt(point, meter);
      const before = points[at - 1];
      if (areChained && before)
        edges.push(own + 1, floor.costOf(point, before, meter), floor.costOf(before, point, meter));
      for (let edge = 0; edge < edges.length; edge += EDGE)
        this.join(own, edges[edge], edges[edge + 1], edges[edge + 2]);
    }
    this.reach(this.goal, 0, this.goal);
  }

  pointOf(node: number): Point {
    return node < 0 ? this.points[FIRST_POINT - node] : this.roadmap.nodes[node];
  }

  edgesOf(node: number): readonly number[] {
    return this.joined.get(node) ?? this.roadmap.edgesOf(node, this.meter);
  }

  /** Resumes a search backward from the goal until it has passed this node (Silver's reverse resumable A*). */
  costFrom(node: number): number {
    const { queue, goal } = this;
    while (!(node - goal < this.costs.length && this.costs[node - goal] > 0)) {
      if (queue.size === 0) return Infinity;
      const next = queue.pop();
      const known = this.costs[next - goal];
      if (known > 0) continue;
      const edges = this.edgesOf(next);
      this.meter.spend(edges.length / 16);
      this.costs[next - goal] = -known;
      for (let edge = 0; edge < edges.length; edge += EDGE) this.reach(edges[edge], edges[edge + 2] - known - 1, next);
    }
    return this.costs[node - goal] - 1;
  }

  /** The points of the cheapest way from the first to the last, if there is one. */
  cheapestWay(): Point[] | undefined {
    if (this.costFrom(FIRST_POINT) === Infinity) return undefined;
    const way = [this.pointOf(FIRST_POINT)];
    for (let node = FIRST_POINT; node !== this.goal; way.push(this.pointOf(node))) node = this.onward[node - this.goal];
    return way;
  }

  private join(own: number, other: number, there: number, back: number): void {
    if (!this.joined.has(other)) this.joined.set(other, [...this.edgesOf(other)]);
    this.joined.get(own)?.push(other, there, back);
    this.joined.get(other)?.push(own, back, there);
  }

  private reach(node: number, cost: number, next: number): void {
    const at = node - this.goal;
    while (at >= this.costs.length) [this.costs, this.onward] = [doubled(this.costs), doubled(this.onward)];
    const known = this.costs[at];
    if (cost === Infinity || (known !== 0 && cost + 1 >= -known)) return;
    this.costs[at] = -(cost + 1);
    this.onward[at] = next;
    this.queue.push(this.areChained ? cost + distanceBetween(this.pointOf(node), this.points[0]) : cost, node);
  }
}
