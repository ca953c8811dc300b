const FIRST_ROOM = 8;

/** A growing list for each node, all in one pool of parallel arrays. A list that outgrows its room moves to the end. */
export abstract class PooledLists {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** The elements of all lists together. */
  count = 0;
  private readonly limits: Int32Array;
  private used = 0;

  constructor(nodeCount: number) {
    this.starts = new Int32Array(nodeCount);
    this.ends = new Int32Array(nodeCount);
    this.limits = new Int32Array(nodeCount);
  }

  lengthOf(node: number): number {
    return this.ends[node] - this.starts[node];
  }

  /** Lengthens a list by one, and returns where its new element goes. */
  protected append(node: number): number {
    if (this.ends[node] === this.limits[node]) this.relocate(node);
    this.count++;
    return this.ends[node]++;
  }

  protected abstract ensureRoom(length: number): void;

  protected abstract move(from: number, to: number): void;

  private relocate(node: number): void {
    const length = this.lengthOf(node);
    const start = this.used;
    this.used += Math.max(2 * length, FIRST_ROOM);
    this.ensureRoom(this.used);
    for (let offset = 0; offset < length; offset++) this.move(this.starts[node] + offset, start + offset);
    this.starts[node] = start;
    this.ends[node] = start + length;
    this.limits[node] = this.used;
  }
}
