import { setTimeout as sleep } from 'node:timers/promises';
import { tooLate, within } from '../../base/deadline.js';
import type { Limits } from '../../base/limits.js';
import { Semaphore } from '../../base/semaphore.js';
import type { Warning } from '../../grid/grid-map.js';
import type { Change, MapHead, Store } from '../../store/store.js';
import { type Outline, withHead } from '../maps/outline.js';
import type { Repository } from '../maps/repository.js';
import type { Metrics } from '../metrics/metrics.js';
import { queueFor } from '../queue-for.js';
import type { Draft } from './drafts.js';

export interface ReviserParts {
  readonly store: Store;
  readonly repository: Repository;
  readonly metrics: Metrics;
  readonly limits: Limits;
  /** How many writes may wait for their turn at one map. */
  readonly line: number;
}

/** Works from the latest revision, or from `undefined` where there is no map. It may be called again. */
type Drafter<Result> = (before: Outline | undefined) => Result | Promise<Result>;

interface Revised {
  /** `undefined` where there was no map. */
  readonly before: Outline | undefined;
  readonly after: Outline;
  readonly warnings: readonly Warning[];
}

/** A lease is for this many times as long as the try that lost, and a little more. */
const LEASE_TRIES = 3;
const LEASE_MARGIN_MS = 100;
/** How often a writer looks whether another's lease is over. */
const LEASE_POLL_MS = 10;

/**
 * Makes revisions. Writes to one map take turns in this process. One that another process overtakes takes a lease and
 * starts over, so a long write gets through a stream of short ones.
 */
export class Reviser {
  private readonly lines = new Map<string, Semaphore>();

  constructor(private readonly parts: ReviserParts) {}

  /** Runs all of a write under its deadline. */
  inTime<Result>(hangUp: AbortSignal | undefined, write: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const ms = this.parts.limits.writeMs;
    return within({ ms, refusal: () => tooLate('writeMs', ms), hangUp }, write);
  }

  /** Resolves once the change is durable and questions see it. The signal stops it only before it is committed. */
  revise(id: string, signal: AbortSignal, drafter: Drafter<Draft>): Promise<Revised> {
    return this.inTurn(id, signal, async () => {
      const { before, draft, head } = await this.commit(id, signal, drafter);
      const after = withHead(draft.after, head);
      this.parts.repository.written(before, after, draft.original);
      return { before, after, warnings: draft.warnings ?? [] };
    });
  }

  /** As `revise`, for the revision that deletes a map. `ensureAllowed` throws to stop it. */
  remove(id: string, signal: AbortSignal, ensureAllowed: (before: Outline | undefined) => void): Promise<void> {
    return this.inTurn(id, signal, async () => {
      const { head } = await this.commit(id, signal, (before) => {
        ensureAllowed(before);
        return { change: { type: 'delete' } };
      });
      this.parts.repository.deleted(id, head.revision);
    });
  }

  private async inTurn<Result>(id: string, signal: AbortSignal, write: () => Promise<Result>): Promise<Result> {
    const { repository, limits, line: queue } = this.parts;
    const line =
      this.lines.get(id) ??
      new Semaphore({ ...queueFor({ queue, limits }, 'writeMs'), places: 1, of: 'writes to this map' });
    this.lines.set(id, line);
    try {
      return await line.pass(() => repository.maps.duringWrite(id, write), signal);
    } finally {
      if (line.running === 0 && this.lines.get(id) === line) this.lines.delete(id);
    }
  }

  private async commit<Drafted extends { readonly change: Change }>(
    id: string,
    signal: AbortSignal,
    drafter: Drafter<Drafted>,
  ): Promise<{ before: Outline | undefined; draft: Drafted; head: MapHead }> {
    const { store, repository, metrics } = this.parts;
    let hasLease = false;
    try {
      for (;;) {
        const started = performance.now();
        const { revision, outline: before } = await repository.lookUp(id);
        const draft = await drafter(before);
        signal.throwIfAborted();
        const head = await store.commit(id, revision, draft.change);
        if (head) {
          metrics.writes.inc({ change: draft.change.type });
          return { before, draft, head };
        }
        const ms = LEASE_TRIES * (performance.now() - started) + LEASE_MARGIN_MS;
        while (!(await store.lease(id, ms))) await sleep(LEASE_POLL_MS).then(() => signal.throwIfAborted());
        hasLease = true;
      }
    } catch (error) {
      // A lease that cannot be given back runs out by itself.
      if (hasLease) await store.lease(id, 0).catch(() => false);
      throw error;
    }
  }
}
