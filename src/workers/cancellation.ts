import { type Limits, MIB, overLimit } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import { Refusal } from '../base/refusal.js';
import { sharedArray } from '../base/shared-memory.js';

/** The shared words through which the main thread keeps hold of one task. */
export interface CancellationToken {
  /** What this task holds, and at `STOP` whether it is to stop. */
  readonly task: BigInt64Array;
  /** What all tasks of a pool hold. */
  readonly pool: BigInt64Array;
}

/** Bytes of search memory. */
const RESERVED = 0;
/** Bytes of room for bodies and answers. */
const ROOM = 1;
/** 1 for the task that may take more room than there is, so that those who wait cannot wait for each other. */
const OVERDRAFT = 2;
const HOLDINGS = [RESERVED, ROOM, OVERDRAFT];
const STOP = HOLDINGS.length;

const ROOM_FOR_A_SEARCH_BYTE = 1 / 4;
/** A task that takes less is not counted, and never waits. */
const FREE_ROOM = 8 * MIB;
const WAIT_MS = 5;

/** About a tenth of a millisecond. */
const UNITS_BETWEEN_LOOKS = 1024;

export function newHoldings(): BigInt64Array {
  return sharedArray(BigInt64Array, HOLDINGS.length);
}

export function newToken(pool: BigInt64Array): CancellationToken {
  return { task: sharedArray(BigInt64Array, STOP + 1), pool };
}

export function cancel({ task }: CancellationToken): void {
  Atomics.store(task, STOP, 1n);
}

/** The main thread does this, so that a worker that dies keeps nothing reserved. */
export function release({ task, pool }: CancellationToken): void {
  for (const holding of HOLDINGS) Atomics.sub(pool, holding, Atomics.exchange(task, holding, 0n));
}

/** The meter of work on a worker thread. */
export class CancellableMeter implements Meter {
  private untilNextLook = 0;
  private reserved = 0;
  private room = 0;

  constructor(
    private readonly token: CancellationToken,
    private readonly limits: Limits,
  ) {}

  /** Whether the task leaves garbage that the next must not find there. */
  get tookRoom(): boolean {
    return this.room > FREE_ROOM;
  }

  spend(units: number): void {
    this.untilNextLook -= units;
    if (this.untilNextLook > 0) return;
    this.untilNextLook = UNITS_BETWEEN_LOOKS;
    this.ensureNotStopped();
  }

  reserve(bytes: number): void {
    if (bytes <= this.reserved) return;
    const { limits } = this;
    if (bytes > limits.searchBytes) throw overLimit(limits, 'searchBytes', `The search needs ${bytes} bytes`);
    this.reserved = bytes;
    if (this.hold(RESERVED, bytes) > limits.searchBytes) {
      throw new Refusal(
        'OVERLOADED',
        'Other searches hold the search memory. Try again shortly, or raise PATHBAKE_SEARCH_MB.',
      );
    }
  }

  makeRoom(bytes: number): void {
    this.room += bytes;
    if (!this.tookRoom) return;
    const { task, pool } = this.token;
    this.hold(ROOM, this.room);
    while (task[OVERDRAFT] === 0n && Atomics.load(pool, ROOM) > ROOM_FOR_A_SEARCH_BYTE * this.limits.searchBytes) {
      if (Atomics.compareExchange(pool, OVERDRAFT, 0n, 1n) === 0n) task[OVERDRAFT] = 1n;
      else Atomics.wait(task, STOP, 0n, WAIT_MS);
      this.ensureNotStopped();
    }
  }

  /** Raises what this task holds, and gives what all hold. */
  private hold(holding: number, bytes: number): bigint {
    const total = BigInt(Math.ceil(bytes));
    const more = total - Atomics.exchange(this.token.task, holding, total);
    return Atomics.add(this.token.pool, holding, more) + more;
  }

  private ensureNotStopped(): void {
    if (Atomics.load(this.token.task, STOP) !== 0n) throw new Refusal('DEADLINE_EXCEEDED', 'The work was stopped.');
  }
}
