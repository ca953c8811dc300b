import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { unlessAborted } from '../base/deadline.js';
import { Refusal } from '../base/refusal.js';
import type { IndexStatus } from '../contract/maps.js';
import { indexKey } from '../indexes/index-key.js';
import { baseProfile, type Profile } from '../movement/profile.js';
import type { Pool } from '../workers/pool.js';
import { type Build, BuildQueue } from './build-queue.js';
import type { Library } from './library.js';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';
import { baseKeyOf, type Outline } from './outline.js';
import type { Snapshot } from './snapshot.js';
import { NO_INDEX, type StoredIndexes } from './stored-indexes.js';

export interface IndexerParts {
  readonly library: Library;
  readonly indexes: StoredIndexes;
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
    const build = this.plan(outline, key, (current, signal) => this.build(current, profile, signal));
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
    const obtain = (current: Snapshot, signal: AbortSignal): Promise<SharedArrayBuffer | undefined> =>
      current.baseKey === key ? this.loadOrBuildBase(current, signal) : Promise.resolve(undefined);
    return this.builds.add(this.plan(outline, key, obtain), delayMs);
  }

  /** A build holds no map while it waits. When its turn comes it takes the current one, if that has the same grid. */
  private plan(
    outline: Outline,
    key: string,
    obtain: (current: Snapshot, signal: AbortSignal) => Promise<SharedArrayBuffer | undefined>,
  ): Build {
    const { library, indexes, log } = this.parts;
    const { head, summary } = outline;
    const run = async (signal: AbortSignal): Promise<void> => {
      if (indexes.budget(outline) === 0) return;
      const current = await library.cache.get(head.id);
      if (!current?.hasGridOf(outline) || current.shelf.get(key)) return;
      const index = await obtain(current, signal);
      if (index === undefined) return;
      library.shelve(current, key, index);
      // An index that found no room must not be built over and over.
      if (!current.shelf.get(key)) library.shelve(current, key, NO_INDEX);
    };
    return {
      name: buildName(outline, key),
      mapId: head.id,
      weight: summary.survey.walkableCells,
      run: (signal) =>
        run(signal).catch((err) => {
          if (!signal.aborted) log.warn({ err, map: head.id }, 'could not index the map');
        }),
    };
  }

  private async loadOrBuildBase(snapshot: Snapshot, signal: AbortSignal): Promise<SharedArrayBuffer | undefined> {
    const { indexes, log } = this.parts;
    const { outline } = snapshot;
    const giveUpClaim = await indexes.claim(outline);
    // Another process is at it. The next question or description that misses the index looks again.
    if (giveUpClaim === undefined) return undefined;
    try {
      const stored = await indexes.load(outline);
      if (stored) return stored;
      const index = await this.build(snapshot, baseProfile(snapshot.map), signal);
      if (index !== NO_INDEX) {
        await indexes
          .save(outline, index)
          .catch((err) => log.warn({ err, map: snapshot.id }, 'could not store an index'));
      }
      return index;
    } finally {
      await giveUpClaim();
    }
  }

  /** A build that fails gives `NO_INDEX`, so that it is not tried again while the map stays in the cache. */
  private async build(snapshot: Snapshot, profile: Profile, signal: AbortSignal): Promise<SharedArrayBuffer> {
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
      return NO_INDEX;
    }
  }
}

function buildName(outline: Outline, key: string = baseKeyOf(outline)): string {
  return `${outline.head.id} ${outline.head.gridRevision} ${key}`;
}
