import { tooLate, within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import type { Change, Store } from '../store/store.js';
import { Turnstile } from '../workers/turnstile.js';
import type { Indexer } from './indexer.js';
import type { Library } from './library.js';
import type { Metrics } from './metrics.js';
import type { Outline } from './outline.js';

export interface ReviserParts {
  readonly store: Store;
  readonly library: Library;
  readonly indexer: Indexer;
  readonly metrics: Metrics;
  readonly limits: Limits;
  /** How many writes may wait for their turn at one map. */
  readonly line: number;
}

/** A change to the store, and what the map is after it. */
export interface Draft {
  readonly change: Change;
  /** Left out by a delete. */
  readonly after?: Omit<Outline, 'head'>;
  /** Left out when the cells stay. */
  readonly codes?: Uint8Array;
}

/** Makes a draft from the latest revision, or from `undefined` where there is no map. It may be called again. */
export type Drafter = (before: Outline | undefined) => Draft | Promise<Draft>;

/** Each is left out where there was, or is, no map. */
export interface Revised {
  readonly before?: Outline;
  readonly after?: Outline;
}

/** Makes revisions. Writes to one map take turns in this process, and start over when another process was quicker. */
export class Reviser {
  private readonly lines = new Map<string, Turnstile>();

  constructor(private readonly parts: ReviserParts) {}

  /** Runs all of a write under its deadline. */
  inTime<Result>(hangUp: AbortSignal | undefined, write: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const ms = this.parts.limits.writeMs;
    return within({ ms, refusal: () => tooLate('writeMs', ms), hangUp }, write);
  }

  /** Resolves once the change is durable and questions see it. The signal stops it only before it is committed. */
  async revise(id: string, signal: AbortSignal, draft: Drafter): Promise<Revised> {
    const { library, limits, line: queue } = this.parts;
    const line =
      this.lines.get(id) ??
      new Turnstile({ places: 1, queue, patienceMs: limits.writeMs / 2, of: 'writes to this map' });
    this.lines.set(id, line);
    try {
      return await line.pass(() => library.cache.duringWrite(id, () => this.commit(id, signal, draft)), signal);
    } finally {
      if (line.running === 0 && this.lines.get(id) === line) this.lines.delete(id);
    }
  }

  private async commit(id: string, signal: AbortSignal, draft: Drafter): Promise<Revised> {
    const { store, library, indexer, metrics } = this.parts;
    for (;;) {
      const { revision, outline: before } = await library.lookUp(id);
      const { change, after: rest, codes } = await draft(before);
      signal.throwIfAborted();
      const head = await store.commit(id, revision, change);
      if (head === undefined) continue;

      metrics.writes.inc({ change: change.type });
      if (rest === undefined) {
        library.deleted(id, head.revision);
        indexer.deleted(id);
        return { before };
      }
      const after = { ...rest, head };
      library.written(after, codes);
      indexer.changed(before, after, change.type !== 'grid' || change.sources === undefined);
      return { before, after };
    }
  }
}
