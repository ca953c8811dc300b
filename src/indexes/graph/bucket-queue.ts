import { doubled } from '../doubled.js';
import { MinHeap } from './min-heap.js';

const BUCKETS = 256;
const NONE = -1;

/**
 * Whole numbers, in the order of their keys to within one `width`, for keys that are never far below the last one out
 * (Dial, "Shortest-Path Forest with Topological Ordering", 1969). Those beyond a ring of buckets wait in a heap.
 */
export class BucketQueue {
  /** Where the bucket at the cursor starts. */
  private floor = 0;
  private width = 1;
  private cursor = 0;
  private inRing = 0;
  private readonly firsts = new Int32Array(BUCKETS);
  private readonly lasts = new Int32Array(BUCKETS);
  /** Two numbers an entry: its item, and the next entry of its bucket. */
  private entries = new Int32Array(512);
  private used = 0;
  private readonly beyond = new MinHeap();

  get size(): number {
    return this.inRing + this.beyond.size;
  }

  clear(width: number): void {
    this.firsts.fill(NONE);
    this.width = width;
    this.floor = this.inRing = this.used = this.beyond.size = 0;
  }

  push(key: number, item: number): void {
    const ahead = (key - this.floor) / this.width;
    if (ahead < BUCKETS) this.append(ahead > 0 ? ahead | 0 : 0, item);
    else this.beyond.push(key, item);
  }

  /** Whether an item may have a key below this. Only then may one be popped. */
  hasBelow(horizon: number): boolean {
    const { firsts, beyond } = this;
    while (firsts[this.cursor] === NONE) {
      if (this.size === 0) return false;
      this.cursor = (this.cursor + 1) & (BUCKETS - 1);
      this.floor = this.inRing > 0 ? this.floor + this.width : beyond.leastKey;
      while (beyond.size > 0 && (beyond.leastKey - this.floor) / this.width < BUCKETS)
        this.push(beyond.leastKey, beyond.pop());
    }
    return this.floor < horizon;
  }

  pop(): number {
    const { firsts, entries, cursor } = this;
    const entry = firsts[cursor];
    firsts[cursor] = entries[entry + 1];
    this.inRing--;
    return entries[entry];
  }

  private append(ahead: number, item: number): void {
    if (this.used === this.entries.length) this.entries = doubled(this.entries);
    const { firsts, lasts, entries, used } = this;
    const bucket = (this.cursor + ahead) & (BUCKETS - 1);
    entries[used] = item;
    entries[used + 1] = NONE;
    if (firsts[bucket] === NONE) firsts[bucket] = used;
    else entries[lasts[bucket] + 1] = used;
    lasts[bucket] = used;
    this.used += 2;
    this.inRing++;
  }
}
