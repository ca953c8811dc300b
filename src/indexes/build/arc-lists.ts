import { doubled } from '../doubled.js';
import { type Arcs, findArc } from '../graph/arcs.js';
import type { UpwardArcs } from '../index-format.js';

const FIRST_ROOM = 8;

/** Arcs that can be added and removed. All lists share one pool, and one that outgrows its room moves to the end. */
export class ArcLists implements Arcs {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  heads = new Int32Array(1024);
  costs = new Float64Array(1024);
  middles = new Int32Array(1024);
  bearings = new Uint8Array(1024);
  count = 0;
  private readonly limits: Int32Array;
  private used = 0;

  constructor(nodeCount: number) {
    this.starts = new Int32Array(nodeCount);
    this.ends = new Int32Array(nodeCount);
    this.limits = new Int32Array(nodeCount);
  }

  degreeOf(node: number): number {
    return this.ends[node] - this.starts[node];
  }

  /** Adds an arc between nodes that have none. */
  add(node: number, head: number, cost: number, middle: number, bearings: number): void {
    if (this.ends[node] === this.limits[node]) this.makeRoom(node);
    this.write(this.ends[node]++, head, cost, middle, bearings);
    this.count++;
  }

  /** Adds an arc, or replaces a dearer one between the same nodes. */
  offer(node: number, head: number, cost: number, middle: number, bearings: number): void {
    const arc = findArc(this, node, head);
    if (arc === this.ends[node]) this.add(node, head, cost, middle, bearings);
    else if (cost < this.costs[arc]) this.write(arc, head, cost, middle, bearings);
  }

  remove(node: number, head: number): void {
    const arc = findArc(this, node, head);
    const last = --this.ends[node];
    this.write(arc, this.heads[last], this.costs[last], this.middles[last], this.bearings[last]);
    this.count--;
  }

  /**
   * The lists without gaps, for nodes numbered anew: `order` lists the old numbers and `numbers` holds the new ones.
   * Only nodes from `first` up to `end`, by their new numbers, keep their arcs.
   */
  compact(order: Int32Array, numbers: Int32Array, first: number, end: number): UpwardArcs {
    const starts = new Int32Array(end + 1);
    for (let node = first; node < end; node++) starts[node + 1] = starts[node] + this.degreeOf(order[node]);
    const sources = new Int32Array(starts[end]);
    for (let node = first; node < end; node++) {
      for (let arc = starts[node], source = this.starts[order[node]]; arc < starts[node + 1]; )
        sources[arc++] = source++;
    }
    const costs = new Float64Array(sources.length);
    const bearings = new Uint8Array(sources.length);
    sources.forEach((source, arc) => {
      costs[arc] = this.costs[source];
      bearings[arc] = this.bearings[source];
    });
    const heads = sources.map((source) => numbers[this.heads[source]]);
    const middles = sources
      .map((source) => this.middles[source])
      .map((middle) => (middle < 0 ? middle : numbers[middle]));
    return { starts, heads, costs, middles, bearings };
  }

  private write(arc: number, head: number, cost: number, middle: number, bearings: number): void {
    this.heads[arc] = head;
    this.costs[arc] = cost;
    this.middles[arc] = middle;
    this.bearings[arc] = bearings;
  }

  private makeRoom(node: number): void {
    const degree = this.degreeOf(node);
    const room = Math.max(2 * degree, FIRST_ROOM);
    while (this.used + room > this.heads.length) {
      this.heads = doubled(this.heads);
      this.costs = doubled(this.costs);
      this.middles = doubled(this.middles);
      this.bearings = doubled(this.bearings);
    }
    for (let arc = this.starts[node], moved = this.used; arc < this.ends[node]; arc++) {
      this.write(moved++, this.heads[arc], this.costs[arc], this.middles[arc], this.bearings[arc]);
    }
    this.starts[node] = this.used;
    this.ends[node] = this.used + degree;
    this.used += room;
    this.limits[node] = this.used;
  }
}
