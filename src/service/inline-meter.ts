import type { Meter } from '../base/meter.js';

/** About 0.4 ms, a few times what handing a question to a thread costs. */
const INLINE_UNITS = 4000;
const INLINE_BYTES = 32 * 2 ** 20;

/** Thrown when a question turns out to be too long for the event loop. It has no stack, which would cost time. */
export const TOO_LONG = Symbol('too long for the event loop');

/** The meter of a question that is tried on the event loop. */
export class InlineMeter implements Meter {
  private left: number;

  constructor(
    private readonly searchBytes: number,
    extraUnits = 0,
  ) {
    this.left = INLINE_UNITS + extraUnits;
  }

  spend(units: number): void {
    this.left -= units;
    if (this.left < 0) throw TOO_LONG;
  }

  reserve(bytes: number): void {
    if (bytes > INLINE_BYTES || bytes > this.searchBytes) throw TOO_LONG;
  }
}
