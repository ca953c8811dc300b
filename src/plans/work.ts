import type { Meter } from '../base/meter.js';
import { TimeLimit } from './time-limit.js';

/** The meter of one plan. Its parts take memory bit by bit, so it keeps their total. */
export class Work extends TimeLimit {
  constructor(
    meter: Meter,
    public bytes: number,
  ) {
    super(meter);
  }

  take(bytes: number): void {
    this.bytes += bytes;
    this.reserve(this.bytes);
  }

  /** Reports bytes that are needed for the moment, on top of all that has been taken. */
  borrow(bytes: number): void {
    this.reserve(this.bytes + bytes);
  }

  release(bytes: number): void {
    this.bytes -= bytes;
  }

  ints(length: number): Int32Array {
    this.take(length * Int32Array.BYTES_PER_ELEMENT);
    return new Int32Array(length);
  }

  /** A copy with room for `length` elements, and at least twice as many as before. */
  grown(array: Int32Array, length = 0): Int32Array {
    const larger = this.ints(Math.max(length, 2 * array.length));
    larger.set(array);
    this.release(array.byteLength);
    return larger;
  }
}
