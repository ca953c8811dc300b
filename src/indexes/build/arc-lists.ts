import { doubled } from '../doubled.js';
import { type Arcs, findArc } from '../graph/arcs.js';
import type { UpwardArcs } from '../index-format.js';
import { PooledLists } from './pooled-lists.js';

/** Arcs that can be added and removed. */
export class ArcLists extends PooledLists implements Arcs {
  heads = new Int32Array(1024);
  costs = new Float64Array(1024);
  middles = new Int32Array(1024);
  bearings = new Uint8Array(1024);

  /** Adds an arc between nodes that have none. */
  add(node: number, head: number, cost: number, middle: number, bearings: number): void {
    this.write(this.append(node), head, cost, middle, bearings);
  }

  /** Adds an arc, or replaces a dearer one between the same nodes. */
  offer(node: number, head: number, cost: number, middle: number, bearings: number): void {
    const arc = findArc(this, node, head);
    if (arc === this.ends[node]) this.add(node, head, cost, middle, bearings);
    else if (cost < this.costs[arc]) this.write(arc, head, cost, middle, bearings);
  }

  remove(node: number, head: number): void {
    const arc = findArc(this, node, head);
    this.move(--this.ends[node], arc);
    this.count--;
  }

  /**
   * The lists without gaps, for nodes numbered anew: `order` lists the old numbers and `numbers` holds the new ones.
   * Only nodes from `first` up to `end`, by their new numbers, keep their arcs.
   */
  compact(order: Int32Array, numbers: Int32Array, first: number, end: number): UpwardArcs {
    const starts = new Int32Array(end + 1);
    for (let node = first; node < end; node++) starts[node + 1] = starts[node] + this.lengthOf(order[node]);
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

  protected ensureRoom(length: number): void {
    while (this.heads.length < length) {
      this.heads = doubled(this.heads);
      this.costs = doubled(this.costs);
      this.middles = doubled(this.middles);
      this.bearings = doubled(this.bearings);
    }
  }

  protected move(from: number, to: number): void {
    this.write(to, this.heads[from], this.costs[from], this.middles[from], this.bearings[from]);
  }

  private write(arc: number, head: number, cost: number, middle: number, bearings: number): void {
    this.heads[arc] = head;
    this.costs[arc] = cost;
    this.middles[arc] = middle;
    this.bearings[arc] = bearings;
  }
}
