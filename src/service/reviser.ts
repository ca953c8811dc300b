import { tooLate, unlessAborted, within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import type { Change, Store } from '../store/store.js';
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

/** Makes revisions. Writes to one map take turns in this process, and start over when another process was quicker. */
export class Reviser {
  private readonly lastInLine = new Map<string, Promise<unknown>>();

  constructor(private readonly parts: ReviserParts) {}

  /** Runs all of a write under its deadline. */
  inTime<Result>(hangUp: AbortSignal | undefined, write: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const ms = this.parts.limits.writeMs;
    return within({ ms, refusal: () => tooLate('writeMs', ms), hangUp }, write);
  }

  /** Resolves once the change is durable and questions see it. The signal stops it only before it is committed. */
  revise(id: string, signal: AbortSignal, draft: Drafter): Promise<{ before?: Outline; after?: Outline }> {
    const ahead = this.lastInLine.get(id) ?? Promise.resolve();
    const revising = unlessAborted(ahead, signal).then(() => this.commit(id, signal, draft));
    const done = Promise.allSettled([ahead, revising]).then(() => {
      if (this.lastInLine.get(id) === done) this.lastInLine.delete(id);
    });
    this.lastInLine.set(id, done);
    return revising;
  }

  private async commit(
    id: string,
    signal: AbortSignal,
    draft: Drafter,
  ): Promise<{ before?: Outline; after?: Outline }> {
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
