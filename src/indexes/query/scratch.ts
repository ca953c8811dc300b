import type { Meter } from '../../base/meter.js';

/** Working arrays with an element for each node. Queries are synchronous, so one set serves all of a thread's indexes. */
export class Scratch<Arrays> {
  private room = 0;
  private arrays: Arrays;

  constructor(
    private readonly bytesPerNode: number,
    private readonly make: (room: number) => Arrays,
  ) {
    this.arrays = make(0);
  }

  withRoom(nodeCount: number, meter: Meter): Arrays {
    if (nodeCount > this.room) {
      meter.reserve(nodeCount * this.bytesPerNode);
      this.arrays = this.make(nodeCount);
      this.room = nodeCount;
    }
    return this.arrays;
  }
}
