import { isDeepStrictEqual } from 'node:util';
import { tooLate, within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import { Turnstile } from '../base/turnstile.js';
import type { Change, MapHead, Store } from '../store/store.js';
import type { Indexer } from './indexer.js';
import type { Library } from './library.js';
import type { Metrics } from './metrics.js';
import type { Outline } from './outline.js';
import { queueFor } from './queue-for.js';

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
  readonly after: Omit<Outline, 'head'>;
  /** Left out when the cells stay. */
  readonly codes?: Uint8Array;
}

/** Works from the latest revision, or from `undefined` where there is no map. It may be called again. */
type Drafter<Result> = (before: Outline | undefined) => Result | Promise<Result>;

interface Revised {
  /** `undefined` where there was no map. */
  readonly before: Outline | undefined;
  readonly after: Outline;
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
  revise(id: string, signal: AbortSignal, drafter: Drafter<Draft>): Promise<Revised> {
    const { library, indexer } = this.parts;
    return this.inTurn(id, signal, async () => {
      const { before, draft, head } = await this.commit(id, signal, drafter);
      const after = { ...draft.after, head };
      const isUpload = draft.change.type === 'grid' && draft.change.sources !== undefined;
      library.written(after, draft.codes);
      indexer.changed(before, after, !isUpload);
      return { before, after };
    });
  }

  /** As `revise`, for the revision that deletes a map. `ensureAllowed` throws to stop it. */
  remove(id: string, signal: AbortSignal, ensureAllowed: (before: Outline | undefined) => void): Promise<void> {
    const { library, indexer } = this.parts;
    return this.inTurn(id, signal, async () => {
      const { head } = await this.commit(id, signal, (before) => {
        ensureAllowed(before);
        return { change: { type: 'delete' } };
      });
      library.deleted(id, head.revision);
      indexer.deleted(id);
    });
  }

  private async inTurn<Result>(id: string, signal: AbortSignal, write: () => Promise<Result>): Promise<Result> {
    const { library, limits, line: queue } = this.parts;
    const line =
      this.lines.get(id) ??
      new Turnstile({ ...queueFor({ queue, limits }, 'writeMs'), places: 1, of: 'writes to this map' });
    this.lines.set(id, line);
    try {
      return await line.pass(() => library.cache.duringWrite(id, write), signal);
    } finally {
      if (line.running === 0 && this.lines.get(id) === line) this.lines.delete(id);
    }
  }

  private async commit<Drafted extends Pick<Draft, 'change'>>(
    id: string,
    signal: AbortSignal,
    drafter: Drafter<Drafted>,
  ): Promise<{ before: Outline | undefined; draft: Drafted; head: MapHead }> {
    const { store, library, metrics } = this.parts;
    const draftOnLatest = async () => {
      const { revision: base, outline: before } = await library.lookUp(id);
      const draft = await drafter(before);
      signal.throwIfAborted();
      return { base, before, draft };
    };
    for (;;) {
      let attempt = await draftOnLatest();
      const { change } = attempt.draft;
      // After a change to a zone or link, new cells are drafted as before, and their stored bytes serve again.
      const head = await store.commit(id, attempt.base, change, async () => {
        // A failure comes up again on starting over, where the store cannot take it for its own.
        const next = await draftOnLatest().catch(() => undefined);
        if (!next || !isDeepStrictEqual(next.draft.change, change)) return undefined;
        attempt = next;
        return next.base;
      });
      if (head === undefined) continue;
      metrics.writes.inc({ change: change.type });
      return { ...attempt, head };
    }
  }
}
