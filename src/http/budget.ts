import type { ServerResponse } from 'node:http';
import { overloaded } from '../base/semaphore.js';
import type { Log } from '../service/log.js';
import { hungUp } from './hang-up.js';

export interface BudgetOptions {
  readonly bytes: number;
  /** What it holds, for messages: "answers". */
  readonly of: string;
  readonly setting?: string;
  readonly log: Log;
}

/** What is held for one request. */
export interface Claim {
  readonly response: ServerResponse;
  bytes: number;
  /** When the caller last sent or read something; `Infinity` while it is we who are waited for. */
  waitingSince: number;
}

/** A caller who has moved no byte for this long is dropped as soon as another needs the room. */
const STALLED_MS = 2000;

/** Memory that is held for callers. One claim may take it past its end, so that a lone one fits whatever its size. */
export class Budget {
  private held = 0;
  private readonly claims = new Set<Claim>();

  constructor(private readonly options: BudgetOptions) {}

  /** It lasts until it is released, or the response is over. */
  open(response: ServerResponse): Claim {
    if (response.destroyed) throw hungUp();
    const claim = { response, bytes: 0, waitingSince: performance.now() };
    this.claims.add(claim);
    response.once('close', () => this.release(claim));
    return claim;
  }

  /** Refuses when the other claims hold it all, even without those that have stalled. */
  ensureRoom(claim: Claim): void {
    const { bytes, of, setting } = this.options;
    const isFull = (): boolean => this.held - claim.bytes >= bytes;
    if (!isFull()) return;
    const stalledBefore = performance.now() - STALLED_MS;
    for (const other of this.claims) {
      if (other.bytes > 0 && other.waitingSince < stalledBefore) this.drop(other);
      if (!isFull()) return;
    }
    throw overloaded(`Too many large ${of} are in transit: they hold ${this.held} bytes.`, setting);
  }

  /** Counts bytes that the caller has just sent. */
  received(claim: Claim, bytes: number): void {
    claim.waitingSince = performance.now();
    this.ensureRoom(claim);
    this.add(claim, bytes);
  }

  add(claim: Claim, bytes: number): void {
    if (!this.claims.has(claim)) throw hungUp();
    claim.bytes += bytes;
    this.held += bytes;
  }

  release(claim: Claim): void {
    if (this.claims.delete(claim)) this.held -= claim.bytes;
  }

  drop(claim: Claim): void {
    const { log, of } = this.options;
    log.warn({ bytes: claim.bytes, of }, 'dropped a caller who had stalled');
    this.release(claim);
    claim.response.destroy();
  }
}
