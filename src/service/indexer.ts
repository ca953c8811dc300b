import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { unlessAborted } from '../base/deadline.js';
import { Refusal } from '../base/refusal.js';
import type { IndexStatus } from '../contract/maps.js';
import { indexKey } from '../indexes/index-key.js';
import { baseProfile, type Profile } from '../movement/profile.js';
import type { Pool } from '../workers/pool.js';
import { type BaseIndexes, NO_INDEX } from './base-indexes.js';
import { type Build, BuildQueue } from './build-queue.js';
import type { Library } from './library.js';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';
import { baseKeyOf, type Outline } from './outline.js';
import type { Snapshot } from './snapshot.js';

export interface IndexerParts {
  readonly library: Library;
  readonly indexes: BaseIndexes;
  readonly pool: Pool;
  readonly metrics: Metrics;
  readonly log: Log;
}

export const BUILDS_AT_ONCE = 2;

/** A burst of edits causes one build, this long after the last. */
const QUIET_MS = 500;
/** How often to look whether another process has finished the build that it claimed. */
const POLL_MS = 200;

/** A traveller other than the map's default earns an index with this many requests that lacked one. */
const WANTS_TO_EARN = 3;
const REMEMBERED_WANTS = 4096;
/** Past this many builds, none is earned. */
const BUSY_BUILDS = 8;

/** Decides which indexes are built and when. Each map's base index is stored; earned ones live in the cache only. */
export class Indexer {
  readonly builds = new BuildQueue(BUILDS_AT_ONCE);
  private readonly wants = new LRUCache<string, number>({ max: REMEMBERED_WANTS });

  constructor(private readonly parts: IndexerParts) {}

  /** Follows a write by this process. */
  changed(before: Outline | undefined, after: Outline, mayBeBurst: boolean): void {
    const { id, gridRevision } = after.head;
    const name = buildName(after);
    const sameGrid = before?.head.gridRevision === gridRevision;
    if (sameGrid && buildName(before) === name) return;
    this.builds.callOff((build) => build.mapId === id && (!sameGrid || build.name === buildName(before)));
    this.buildBase(after, mayBeBurst ? QUIET_MS : 0);
  }

  deleted(id: string): void {
    this.builds.callOff(({ mapId }) => mapId === id);
  }

  want(snapshot: Snapshot, profile: Profile): void {
    const { outline } = snapshot;
    const key = indexKey(profile);
    if (this.parts.indexes.budget(outline) === 0) return;
    if (key === snapshot.baseKey) {
      this.buildBase(outline, QUIET_MS);
      return;
    }
    const build = this.plan(outline, key, async (current, signal) => {
      if (!current.shelf.get(key)) this.shelve(current, key, await this.build(current, profile, signal));
    });
    const wants = (this.wants.get(build.name) ?? 0) + 1;
    const earned = wants >= WANTS_TO_EARN && this.builds.size < BUSY_BUILDS;
    this.wants.set(build.name, earned ? 0 : wants);
    if (earned) this.builds.add(build, QUIET_MS);
  }

  /** An index that turns out to be missing, after a crash say, is built. */
  async status(outline: Outline): Promise<IndexStatus> {
    const { library, indexes } = this.parts;
    const cached = library.cache.peek(outline.head.id);
    const bytes =
      cached?.revision === outline.head.revision && indexes.budget(outline) > 0
        ? cached.baseIndex?.byteLength
        : await indexes.bytes(outline);
    if (bytes !== undefined) return { state: bytes > 0 ? 'ready' : 'none', bytes };
    this.buildBase(outline, QUIET_MS);
    return { state: 'building', bytes: 0 };
  }

  /** Resolves when there may be news of the index. */
  async awaitNews(outline: Outline, signal: AbortSignal): Promise<void> {
    const ended = this.buildBase(outline, 0);
    this.builds.hurry(buildName(outline));
    await unlessAborted(ended, signal);
    if ((await this.status(outline)).state === 'building') await unlessAborted(sleep(POLL_MS), signal);
  }

  private buildBase(outline: Outline, delayMs: number): Promise<void> {
    const key = baseKeyOf(outline);
    const build = this.plan(outline, key, async (current, signal) => {
      if (current.baseKey === key) await this.provideBase(current, signal);
    });
    return this.builds.add(build, delayMs);
  }

  /** A build holds no map while it waits. When its turn comes it takes the current one, if that has the same grid. */
  private plan(outline: Outline, key: string, work: (current: Snapshot, signal: AbortSignal) => Promise<void>): Build {
    const { library, indexes, log } = this.parts;
    const { head, summary } = outline;
    const run = async (signal: AbortSignal): Promise<void> => {
      if (indexes.budget(outline) === 0) return;
      const current = await library.cache.get(head.id);
      if (current?.hasGridOf(outline)) await work(current, signal);
    };
    return {
      name: buildName(outline, key),
      mapId: head.id,
      isOptional: key !== baseKeyOf(outline),
      weight: summary.survey.walkableCells,
      run: (signal) =>
        run(signal).catch((err) => {
          if (!signal.aborted) log.warn({ err, map: head.id }, 'could not index the map');
        }),
    };
  }

  /** Gets the base index onto the shelf and into the store, from whichever has it or else by building it. */
  private async provideBase(snapshot: Snapshot, signal: AbortSignal): Promise<void> {
    const { indexes } = this.parts;
    const { outline, baseKey, baseIndex: shelved } = snapshot;
    if (shelved && (shelved.byteLength === 0 || (await indexes.bytes(outline)) !== undefined)) return;
    const giveUpClaim = await indexes.claim(outline);
    // Another process is at it. The next question or description that misses the index looks again.
    if (giveUpClaim === undefined) return;
    let index = shelved;
    try {
      const stored = await indexes.load(outline);
      index ??= stored ?? (await this.build(snapshot, baseProfile(snapshot.map), signal));
      if (stored === undefined && index !== undefined) await this.save(outline, index);
    } finally {
      await giveUpClaim();
    }
    this.shelve(snapshot, baseKey, index);
  }

  private async save(outline: Outline, index: SharedArrayBuffer): Promise<void> {
    const { indexes, log } = this.parts;
    await indexes
      .save(outline, index)
      .catch((err) => log.warn({ err, map: outline.head.id }, 'could not store an index'));
  }

  /** An index that failed or finds no room is shelved as none, so that it is not built over and over. */
  private shelve(snapshot: Snapshot, key: string, index: SharedArrayBuffer | undefined): void {
    const { library } = this.parts;
    if (index) library.shelve(snapshot, key, index);
    if (!snapshot.shelf.get(key)) library.shelve(snapshot, key, NO_INDEX);
  }

  /** `undefined` when the build fails. */
  private async build(
    snapshot: Snapshot,
    profile: Profile,
    signal: AbortSignal,
  ): Promise<SharedArrayBuffer | undefined> {
    const { indexes, pool, metrics, log } = this.parts;
    const started = performance.now();
    try {
      const maxBytes = indexes.budget(snapshot.outline);
      const index = await pool.run('index', { parcel: snapshot.parcel, profile, maxBytes }, signal);
      const ms = performance.now() - started;
      metrics.indexBuilds.observe(ms / 1000);
      log.info({ map: snapshot.id, bytes: index.byteLength, ms: Math.round(ms) }, 'built an index');
      return index;
    } catch (err) {
      if (signal.aborted || (err instanceof Refusal && err.code === 'OVERLOADED')) throw err;
      log.error({ err, map: snapshot.id }, 'building an index failed');
      return undefined;
    }
  }
}

function buildName(outline: Outline, key: string = baseKeyOf(outline)): string {
  return `${outline.head.id} ${outline.head.gridRevision} ${key}`;
}
