import { LRUCache } from 'lru-cache';
import type { Limits } from '../../base/limits.js';
import { Refusal } from '../../base/refusal.js';
import type { IndexStatus } from '../../contract/maps.js';
import type { Build } from '../../indexes/build-index.js';
import { allIndexesOf, type BuiltIndex, holdIndexes, indexesOf, indexKey } from '../../indexes/cached-indexes.js';
import type { Store, StoredIndex } from '../../store/store.js';
import { pack } from '../../workers/parcel.js';
import type { Pool } from '../../workers/pool.js';
import type { Log } from '../log.js';
import type { Outline, Revision } from '../maps/outline.js';
import type { Repository } from '../maps/repository.js';
import type { Metrics } from '../metrics/metrics.js';
import { EARNED, familyIn, type WantedIndex } from './index-keys.js';
import { indexBudget, readIndex } from './stored-indexes.js';

export interface SupplyParts {
  readonly store: Store;
  readonly repository: Repository;
  readonly pool: Pool;
  readonly metrics: Metrics;
  readonly limits: Limits;
  readonly log: Log;
}

const MOST_EARNED = 16;
const REMEMBERED_FAILURES = 4096;
/** A build that broke, as against one that does not fit, is tried again after this long. */
const RETRY_AFTER_MS = 60_000;
const NO_ROOM = 'PATHBAKE_CACHE_MB or PATHBAKE_MAX_INDEX_MB leaves no room for it';

/** Gets indexes into the cache and the store, from wherever they are or else by building them. */
export class IndexSupply {
  /** By key: why there is none, so that it is not built over and over. */
  private readonly failures = new LRUCache<string, string>({ max: REMEMBERED_FAILURES });

  constructor(private readonly parts: SupplyParts) {}

  /** Whether the cache has any index that could be repaired for it. */
  hasRelative({ id }: Outline, { family }: WantedIndex): boolean {
    return indexesOf(this.parts.repository.cache, id, family).size > 0;
  }

  /** What is known without the store: that the map has it in the cache, or that there is none. */
  known(map: Outline, wanted: WantedIndex): IndexStatus | undefined {
    const reason = indexBudget(map, this.parts.limits) === 0 ? NO_ROOM : this.failures.get(wanted.key);
    if (reason !== undefined) return { state: 'none', bytes: 0, reason };
    const held = indexesOf(this.parts.repository.cache, map.id, wanted.family).get(wanted.slot);
    return held && this.keysFor(map, wanted).includes(held.key) ? ready(held.buffer.byteLength, held.note) : undefined;
  }

  /**
   * Has the map hold an owed index that exists already. Unless it must be `exact`, one that it shares with its copies will
   * do, until its questions earn it its own or its edits are folded.
   */
  async find(map: Outline, wanted: WantedIndex, exact: boolean): Promise<IndexStatus | undefined> {
    const { store } = this.parts;
    const keys = this.keysFor(map, wanted);
    const held = await store.heldIndex(map.id, wanted.slot);
    if (held && keys.includes(held.key)) return this.take(map, wanted, held);
    if (!exact && held?.isShared && held.bytes > 0 && familyIn(held.key) === wanted.family) {
      return this.take(map, wanted, held);
    }
    for (const key of keys) {
      const other = await store.findIndex(key);
      if (other && (await store.holdIndex(map.head, { slot: wanted.slot, key }))) return this.take(map, wanted, other);
    }
    // A busy original has only a graph, in the cache. Each of its copies would otherwise build labels of its own.
    const inherited = indexesOf(this.parts.repository.cache, map.id, wanted.family).get(wanted.slot);
    return !exact && inherited && map.isCopy && map.edits.length > 0
      ? ready(inherited.buffer.byteLength, inherited.note)
      : undefined;
  }

  /** The quick part of a build, which lets questions do without A* while the rest is done. */
  async buildGraph(map: Revision, wanted: WantedIndex, signal: AbortSignal): Promise<void> {
    const { buffer } = await this.run(map, wanted, false, signal);
    if (buffer) this.hold(map, wanted.slot, { key: `${wanted.key} graph`, family: wanted.family, buffer });
  }

  /** An earned index lives in the cache only. */
  async build(map: Revision, wanted: WantedIndex, signal: AbortSignal): Promise<IndexStatus> {
    const { store, repository, metrics, log } = this.parts;
    const { slot, family } = wanted;
    const started = performance.now();
    const cached = repository.cache.peek<BuiltIndex>(indexKey(wanted.key));
    const { buffer, reason, failed }: Build & { failed?: boolean } =
      cached ?? (await this.run(map, wanted, true, signal));
    const ms = Math.round(performance.now() - started);
    if (!cached) metrics.indexBuilds.observe(ms / 1000);
    if (buffer && !cached) log.info({ map: map.id, bytes: buffer.byteLength, ms, reason }, 'built an index');
    if (!buffer) log.warn({ map: map.id, ms, reason }, 'the map gets no index, and A* answers');

    const key = this.keysFor(map, wanted)[reason === undefined ? 0 : 1];
    if (!slot.startsWith(EARNED) && !failed) {
      await store
        .holdIndex(map.head, { slot, key, buffer: buffer ?? new SharedArrayBuffer(0), note: reason })
        .catch((err) => log.warn({ err, map: map.id }, 'could not store an index'));
    }
    if (buffer === undefined) return this.fail(wanted, reason ?? NO_ROOM, failed);
    return this.hold(map, slot, { key, family, buffer, note: reason })
      ? ready(buffer.byteLength, reason)
      : this.fail(wanted, NO_ROOM);
  }

  /** Lets go of the cached indexes whose slots fail a test. */
  keepOnly(id: string, isKept: (slot: string, index: BuiltIndex) => boolean): void {
    const { cache } = this.parts.repository;
    const slots = [...allIndexesOf(cache, id)];
    const kept = slots.filter(([slot, index]) => isKept(slot, index));
    if (kept.length < slots.length) holdIndexes(cache, id, new Map(kept));
  }

  /** That an index has no labels, or that none fits, is only true of one budget: with a larger one it is tried again. */
  private keysFor(map: Outline, { key }: WantedIndex): string[] {
    return [key, `${key} within ${indexBudget(map, this.parts.limits)}`];
  }

  private async take(map: Outline, wanted: WantedIndex, stored: StoredIndex): Promise<IndexStatus | undefined> {
    const { repository, limits } = this.parts;
    const budget = indexBudget(map, limits);
    if (stored.bytes === 0 || stored.bytes > budget)
      return this.fail(wanted, stored.bytes === 0 ? stored.note : NO_ROOM);
    const isHeld = indexesOf(repository.cache, map.id, wanted.family).get(wanted.slot)?.key === stored.key;
    if (repository.maps.last(map.id) && !isHeld) {
      const index = await readIndex(stored, repository.cache, budget);
      if (index === undefined) return undefined;
      if (!this.hold(map, wanted.slot, index)) return this.fail(wanted, NO_ROOM);
    }
    return ready(stored.bytes, stored.note);
  }

  /** False when the map is cached and the index finds no room beside it. */
  private hold(map: Outline, slot: string, index: BuiltIndex): boolean {
    const { cache, maps } = this.parts.repository;
    if (maps.last(map.id)?.base.digest !== map.base.digest) return true;
    const before = allIndexesOf(cache, map.id);
    const slots = new Map(before).set(slot, index);
    const earned = [...before.keys()].filter((other) => other.startsWith(EARNED) && other !== slot);
    if (earned.length >= MOST_EARNED) slots.delete(earned.shift() as string);
    do {
      holdIndexes(cache, map.id, slots);
      if (indexesOf(cache, map.id, index.family).has(slot)) return true;
    } while (slots.delete(earned.shift() as string));
    // A family's indexes leave the cache together when they do not fit together.
    holdIndexes(cache, map.id, before);
    return false;
  }

  private fail({ key }: WantedIndex, reason: string, mayPass = false): IndexStatus {
    this.failures.set(key, reason, mayPass ? { ttl: RETRY_AFTER_MS } : {});
    return { state: 'none', bytes: 0, reason };
  }

  private async run(
    map: Revision,
    { traits }: WantedIndex,
    withLabels: boolean,
    signal: AbortSignal,
  ): Promise<Build & { failed?: boolean }> {
    const { repository, pool, limits, log } = this.parts;
    const task = { parcel: pack(map, repository.cache), traits, withLabels, maxBytes: indexBudget(map, limits) };
    return pool.run('index', task, signal).catch((err) => {
      if (signal.aborted || (err instanceof Refusal && err.code === 'OVERLOADED')) throw err;
      log.error({ err, map: map.id }, 'building an index failed');
      return {
        reason: err instanceof Refusal ? err.message : 'the build failed; the service log has the cause',
        failed: true,
      };
    });
  }
}

function ready(bytes: number, reason: string | undefined): IndexStatus {
  return { state: 'ready', bytes, ...(reason && { reason: `It has no labels, and so is slower: ${reason}` }) };
}
