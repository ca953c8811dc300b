import type { Meter } from '../base/meter.js';

export const NO_NODE = -1;

const PAGE_BITS = 6;
const PAGE_SIZE = 1 << PAGE_BITS;
const FIRST_CAPACITY = 64 * PAGE_SIZE;

/** A node's `place` when it is not in the heap. */
const UNSEEN = -1;
const SETTLED = -2;

/** For each node: its cost, parent, step and place, and room for its entry in the heap. */
const NODE_BYTES = 8 + 4 + 1 + 4 + (8 + 4);

/**
 * What one search knows of the states that it has touched, and the heap of those that are still open.
 *
 * A state gets a node when its page of 64 is first touched, so memory and the reset follow the search and not the map.
 * Growing replaces the arrays, so none may be held across `nodeOf`.
 */
export class OpenList {
  costs = new Float64Array(0);
  parents = new Int32Array(0);
  /** How each node was reached from its parent. */
  steps = new Uint8Array(0);
  /** The number of open nodes. */
  openCount = 0;
  private places = new Int32Array(0);
  private heap = new Int32Array(0);
  private keys = new Float64Array(0);
  /** The first node of each page of states, or 0 while it has none. */
  private firstNodes = new Int32Array(0);
  /** The page of states that each page of nodes stands for. */
  private statePages = new Int32Array(0);
  private used = PAGE_SIZE;
  /** No search of the current map needs more nodes. */
  private most = 0;

  get bytes(): number {
    return this.costs.length * NODE_BYTES + this.firstNodes.byteLength;
  }

  /** Forgets the last search, finished or not, and makes ready for states below `stateCount`. */
  reset(stateCount: number, meter: Meter): void {
    for (let page = 1; page < this.used >> PAGE_BITS; page++) this.firstNodes[this.statePages[page]] = 0;
    this.used = PAGE_SIZE;
    this.openCount = 0;
    const pageCount = Math.ceil(stateCount / PAGE_SIZE);
    this.most = (pageCount + 1) * PAGE_SIZE;
    if (pageCount <= this.firstNodes.length) return;
    meter.reserve(pageCount * Int32Array.BYTES_PER_ELEMENT);
    this.firstNodes = new Int32Array(pageCount);
  }

  nodeOf(state: number, meter: Meter): number {
    const page = state >>> PAGE_BITS;
    return (this.firstNodes[page] || this.addPage(page, meter)) + (state & (PAGE_SIZE - 1));
  }

  stateOf(node: number): number {
    return ((this.statePages[node >> PAGE_BITS] << PAGE_BITS) | (node & (PAGE_SIZE - 1))) >>> 0;
  }

  isSettled(node: number): boolean {
    return this.places[node] === SETTLED;
  }

  /** Puts a node in the heap, or lowers its key there. */
  open(node: number, key: number): void {
    const place = this.places[node] === UNSEEN ? this.openCount++ : this.places[node];
    this.keys[place] = key;
    this.siftUp(place, node);
  }

  /** Takes the node with the lowest key out of the heap, for good. */
  settle(): number {
    const { heap, keys, places } = this;
    const first = heap[0];
    const last = --this.openCount;
    // The hole sinks to the bottom without a look at the last entry, which nearly always belongs there.
    let hole = 0;
    for (let child = 1; child < last; child = 2 * hole + 1) {
      child += +(keys[child + 1] < keys[child]);
      const node = heap[child];
      heap[hole] = node;
      keys[hole] = keys[child];
      places[node] = hole;
      hole = child;
    }
    keys[hole] = keys[last];
    if (hole < last) this.siftUp(hole, heap[last]);
    places[first] = SETTLED;
    return first;
  }

  /** The node's key is at `start`. */
  private siftUp(start: number, node: number): void {
    const { heap, keys, places } = this;
    const key = keys[start];
    let hole = start;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (keys[parent] <= key) break;
      const other = heap[parent];
      heap[hole] = other;
      keys[hole] = keys[parent];
      places[other] = hole;
      hole = parent;
    }
    heap[hole] = node;
    keys[hole] = key;
    places[node] = hole;
  }

  private addPage(page: number, meter: Meter): number {
    if (this.used >= this.costs.length) this.grow(meter);
    const first = this.used;
    const { costs, places } = this;
    for (let node = first; node < first + PAGE_SIZE; node++) {
      costs[node] = Infinity;
      places[node] = UNSEEN;
    }
    this.used += PAGE_SIZE;
    this.statePages[first >> PAGE_BITS] = page;
    this.firstNodes[page] = first;
    return first;
  }

  private grow(meter: Meter): void {
    const capacity = Math.max(Math.min(2 * this.costs.length, this.most), FIRST_CAPACITY);
    meter.reserve(capacity * NODE_BYTES);
    this.parents = filled(new Int32Array(capacity), this.parents);
    this.steps = filled(new Uint8Array(capacity), this.steps);
    this.places = filled(new Int32Array(capacity), this.places);
    this.heap = filled(new Int32Array(capacity), this.heap.subarray(0, this.openCount));
    this.keys = filled(new Float64Array(capacity), this.keys.subarray(0, this.openCount));
    this.statePages = filled(new Int32Array(capacity >> PAGE_BITS), this.statePages);
    this.costs = filled(new Float64Array(capacity), this.costs);
  }
}

function filled<Elements extends { set(values: ArrayLike<number>): void }>(
  array: Elements,
  values: ArrayLike<number>,
): Elements {
  array.set(values);
  return array;
}
