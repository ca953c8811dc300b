import type { Axes, Direction } from './axes.js';

/**
 * A run says how far one can go from a spot along a direction over plain cells (those that are not nodes): twice the
 * number of moves, plus `AT_NODE` when one more move reaches a node.
 */
export const AT_NODE = 1;

/** A run is stored in a byte. From this one on, it is rounded down, and the rest is read from where that ends. */
export const FIRST_ROUNDED = 192;
export const LONGEST_BYTE = 255;
const ROUNDED_BITS = 5;

const BAND = 64;

export function byteOf(run: number): number {
  return run < FIRST_ROUNDED ? run : Math.min(FIRST_ROUNDED + ((run - FIRST_ROUNDED) >> ROUNDED_BITS), LONGEST_BYTE);
}

export function runOf(byte: number): number {
  return byte < FIRST_ROUNDED ? byte : FIRST_ROUNDED + ((byte - FIRST_ROUNDED) << ROUNDED_BITS);
}

/** No run of fewer than these moves is stored as this byte or a higher one. It may be past 255. */
export function leastByteFor(moves: number): number {
  return byteOf(2 * moves - 1) + 1;
}

/**
 * Where runs are stored. A sweep walks along one direction and reads the runs along the next, so each direction has a table
 * that is ordered along the direction before it, and a sweep reads neighbouring bytes.
 */
export class RunLayout {
  /** The length of all tables together. */
  readonly size: number;
  /** By direction: how far apart the spots are whose runs are neighbours, and how many of them follow each other. */
  private readonly strides: Int32Array;
  private readonly lineLengths: Int32Array;
  private readonly tableSize: number;

  constructor({ directions, size }: Axes) {
    this.strides = new Int32Array(directions.length);
    for (const { offset, next } of directions) this.strides[next.number] = Math.abs(offset);
    this.lineLengths = this.strides.map((stride) => Math.ceil(size / stride));
    this.tableSize = size + Math.max(...this.strides);
    this.size = directions.length * this.tableSize;
  }

  placeOf(spot: number, { number }: Direction): number {
    const stride = this.strides[number];
    const along = (spot / stride) | 0;
    return number * this.tableSize + (spot - along * stride) * this.lineLengths[number] + along;
  }

  /** Puts a byte for each spot in a direction's table. It goes in bands, to read and write a cache line at a time. */
  store(bySpot: Uint8Array, direction: Direction, tables: Uint8Array): void {
    const stride = this.strides[direction.number];
    const lineLength = this.lineLengths[direction.number];
    const table = tables.subarray(this.placeOf(0, direction));
    for (let first = 0; first < lineLength; first += BAND) {
      const end = Math.min((first + BAND) * stride, bySpot.length);
      for (let line = 0; line < stride; line++) {
        let place = line * lineLength + first;
        for (let spot = first * stride + line; spot < end; spot += stride) table[place++] = bySpot[spot];
      }
    }
  }
}
