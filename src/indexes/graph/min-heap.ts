import { doubled } from '../doubled.js';

/** A binary heap of whole numbers by key. An item may be in it several times. */
export class MinHeap {
  size = 0;
  private keys = new Float64Array(256);
  private items = new Int32Array(256);

  /** The heap must not be empty. */
  get leastKey(): number {
    return this.keys[0];
  }

  push(key: number, item: number): void {
    if (this.size === this.keys.length) {
      this.keys = doubled(this.keys);
      this.items = doubled(this.items);
    }
    this.keys[this.size] = key;
    this.raise(this.size++, item);
  }

  /** Sinks the hole to the bottom and raises the last item from there, which takes half the comparisons. */
  pop(): number {
    const { keys, items } = this;
    const least = items[0];
    const last = --this.size;
    let hole = 0;
    for (let child = 1; child < last; child = 2 * hole + 1) {
      child += +(keys[child + 1] < keys[child]);
      keys[hole] = keys[child];
      items[hole] = items[child];
      hole = child;
    }
    keys[hole] = keys[last];
    this.raise(hole, items[last]);
    return least;
  }

  /** The key is at `from`, because a fraction that is passed to a call is allocated. */
  private raise(from: number, item: number): void {
    const { keys, items } = this;
    const key = keys[from];
    let hole = from;
    for (let parent = (hole - 1) >> 1; hole > 0 && keys[parent] > key; parent = (hole - 1) >> 1) {
      keys[hole] = keys[parent];
      items[hole] = items[parent];
      hole = parent;
    }
    keys[hole] = key;
    items[hole] = item;
  }
}

/** A `MinHeap` that keeps its least item at hand, for searches whose next node is often one that they have just reached. */
export class FrontedHeap {
  private readonly rest = new MinHeap();
  private frontKey = Infinity;
  private frontItem = 0;

  clear(): void {
    this.rest.size = 0;
    this.frontKey = Infinity;
  }

  /** `Infinity` when it is empty. */
  get leastKey(): number {
    return this.frontKey < Infinity || this.rest.size === 0 ? this.frontKey : this.rest.leastKey;
  }

  push(key: number, item: number): void {
    if (key > this.leastKey) {
      this.rest.push(key, item);
      return;
    }
    if (this.frontKey < Infinity) this.rest.push(this.frontKey, this.frontItem);
    this.frontKey = key;
    this.frontItem = item;
  }

  pop(): number {
    if (this.frontKey === Infinity) return this.rest.pop();
    this.frontKey = Infinity;
    return this.frontItem;
  }
}
