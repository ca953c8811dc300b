import { type Limits, overLimit } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import { Refusal } from '../base/refusal.js';
import { sharedArray } from '../base/shared-memory.js';

/** The shared words through which the main thread keeps hold of one task. */
export interface Leash {
  /** At `STOP` and `RESERVED`. */
  readonly task: BigInt64Array;
  /** The search memory that all tasks of a pool have reserved. */
  readonly pool: BigInt64Array;
}

const STOP = 0;
const RESERVED = 1;

/** About a tenth of a millisecond. */
const UNITS_BETWEEN_LOOKS = 1024;

export function newLeash(pool: BigInt64Array): Leash {
  return { task: sharedArray(BigInt64Array, 2), pool };
}

export function pull({ task }: Leash): void {
  Atomics.store(task, STOP, 1n);
}

/** The main thread does this, so that a worker that dies keeps nothing reserved. */
export function release({ task, pool }: Leash): void {
  Atomics.sub(pool, 0, Atomics.exchange(task, RESERVED, 0n));
}

/** The meter of work on a worker thread. */
export class LeashedMeter implements Meter {
  private untilNextLook = 0;
  private reserved = 0;

  constructor(
    private readonly leash: Leash,
    private readonly limits: Limits,
  ) {}

  spend(units: number): void {
    this.untilNextLook -= units;
    if (this.untilNextLook > 0) return;
    this.untilNextLook = UNITS_BETWEEN_LOOKS;
    if (Atomics.load(this.leash.task, STOP) !== 0n) throw new Refusal('DEADLINE_EXCEEDED', 'The work was stopped.');
  }

  reserve(bytes: number): void {
    if (bytes <= this.reserved) return;
    const { limits, leash } = this;
    if (bytes > limits.searchBytes) throw overLimit(limits, 'searchBytes', `The search needs ${bytes} bytes`);
    const more = BigInt(Math.ceil(bytes - this.reserved));
    this.reserved = bytes;
    Atomics.add(leash.task, RESERVED, more);
    if (Atomics.add(leash.pool, 0, more) + more > limits.searchBytes) {
      throw new Refusal(
        'OVERLOADED',
        'Other searches hold the search memory. Try again shortly, or raise PATHBAKE_SEARCH_MB.',
      );
    }
  }
}
