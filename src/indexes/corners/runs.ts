import type { Axes, Spoke } from './axes.js';

/**
 * A run says how far one can go from a spot along a spoke over plain cells (those that are not nodes): twice the
 * number of moves, plus `AT_NODE` when one more move reaches a node. A stored run is a byte, and the longest says to
 * read on from where it ends.
 */
export const AT_NODE = 1;
export const LONGEST_RUN = 254;

/**
 * Where runs are stored. A sweep walks along one spoke and reads the runs along the next, so each spoke has a table
 * that is ordered along the spoke before it, and a sweep reads neighbouring bytes.
 */
export class RunLayout {
  /** The length of all tables together. */
  readonly size: number;
  /** By spoke: how far apart the spots are whose runs are neighbours, and how many of them follow each other. */
  readonly strides: Int32Array;
  readonly lineLengths: Int32Array;
  private readonly tableSize: number;

  constructor({ spokes, size }: Axes) {
    this.strides = new Int32Array(spokes.length);
    for (const { offset, next } of spokes) this.strides[next.number] = Math.abs(offset);
    this.lineLengths = this.strides.map((stride) => Math.ceil(size / stride));
    this.tableSize = size + Math.max(...this.strides);
    this.size = spokes.length * this.tableSize;
  }

  placeOf(spot: number, { number }: Spoke): number {
    const stride = this.strides[number];
    const along = (spot / stride) | 0;
    return number * this.tableSize + (spot - along * stride) * this.lineLengths[number] + along;
  }
}
