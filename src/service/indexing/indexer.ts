import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { unlessAborted } from '../../base/deadline.js';
import type { IndexStatus } from '../../contract/maps.js';
import type { Miss } from '../../questions/traveller.js';
import type { Outline, Revision } from '../maps/outline.js';
import { type Build, BuildQueue } from './build-queue.js';
import { EARNED, owedIndexes, type WantedIndex, wantedIndex } from './index-keys.js';
import { IndexSupply, type SupplyParts } from './index-supply.js';

export const BUILDS_AT_ONCE = 2;

/** A burst of changes causes one build, this long after the last. */
const QUIET_MS = 250;
/** How often to look whether another process has finished the build that it claimed. */
const POLL_MS = 200;

/** A traveller that no index serves earns one with this many questions. */
const QUESTIONS_TO_EARN = 3;
/** One that a graph serves earns labels once it has spent, within a while, about as much as they take to build. */
const WORK_TO_EARN_A_CELL = 10;
const LEAST_WORK_TO_EARN = 20_000;
const EARNING_MS = 10_000;
const REMEMBERED = 4096;
/** Past this many builds, none is earned. */
const BUSY_BUILDS = 8;

const BUILDING: IndexStatus = { state: 'building', bytes: 0 };

interface Waiter {
  readonly name: string;
  readonly revision: number;
  status?: IndexStatus;
}

/** Decides which indexes are built, and when. */
export class Indexer {
  readonly builds = new BuildQueue(BUILDS_AT_ONCE);

  private readonly supply: IndexSupply;
  private readonly waiters = new Set<Waiter>();
  private readonly questions = new LRUCache<string, number>({ max: REMEMBERED });
  private readonly work = new LRUCache<string, number>({ max: REMEMBERED, ttl: EARNING_MS, noUpdateTTL: true });
  /** By build. It rests for as long as it last ran, so a map that keeps changing takes half a core at most. */
  private readonly restsUntil = new LRUCache<string, number>({ max: REMEMBERED });

  constructor(private readonly parts: SupplyParts) {
    this.supply = new IndexSupply(parts);
    parts.repository.on('revised', (before, after) => this.follow(before, after));
    parts.repository.on('deleted', (id) => this.builds.callOff(({ mapId }) => mapId === id));
  }

  /** Hears what a question would have gained from an index. */
  missed(map: Revision, { traits, units, hadGraph }: Miss): void {
    const { supply } = this;
    const exact = wantedIndex(map, traits);
    const isAlone = !hadGraph && !supply.hasRelative(map, exact);
    const owed = isAlone ? owedIndexes(map).find(({ family }) => family === exact.family) : undefined;
    if (owed) return void (supply.known(map, owed) ?? this.schedule(map, owed, QUIET_MS));

    // The first index of a family serves every state of the doors.
    const wanted = isAlone ? wantedIndex(map, { ...traits, doorsOpen: true }) : exact;
    const [tally, key, more, enough] = hadGraph
      ? [this.work, wanted.key, units, Math.max(WORK_TO_EARN_A_CELL * map.survey.walkableCells, LEAST_WORK_TO_EARN)]
      : [this.questions, wanted.slot, 1, QUESTIONS_TO_EARN];
    const sum = (tally.get(`${map.id} ${key}`) ?? 0) + more;
    const isEarned = sum >= enough && this.builds.size < BUSY_BUILDS;
    tally.set(`${map.id} ${key}`, isEarned ? 0 : sum);
    if (isEarned && !supply.known(map, wanted)) this.earn(map, wanted, !hadGraph);
  }

  /** An index that turns out to be missing, after a crash say, is built. */
  async status(map: Outline, slot: string): Promise<IndexStatus> {
    const wanted = owedIn(map, slot) as WantedIndex;
    const status = this.supply.known(map, wanted) ?? (await this.supply.find(map, wanted, false));
    if (status === undefined) void this.schedule(map, wanted, QUIET_MS);
    return status ?? BUILDING;
  }

  /** Resolves once this revision or a later one has an index of its very own, or is known to get none. */
  async awaitIndex(first: Outline, slot: string, signal: AbortSignal): Promise<IndexStatus> {
    const waiter: Waiter = { name: nameOf(first, slot), revision: first.revision };
    this.waiters.add(waiter);
    try {
      for (let map = first, round = 0; ; map = await this.parts.repository.outline(map.id), round++) {
        const wanted = owedIn(map, slot);
        if (wanted === undefined) return { state: 'none', bytes: 0, reason: 'the profile has been deleted' };
        const status = this.supply.known(map, wanted) ?? (await this.supply.find(map, wanted, true));
        if (status) return status;
        if (round > 0) await unlessAborted(sleep(POLL_MS), signal);
        const ended = this.schedule(map, wanted, 0);
        this.builds.hurry(waiter.name);
        await unlessAborted(ended, signal);
        if (waiter.status) return waiter.status;
      }
    } finally {
      this.waiters.delete(waiter);
    }
  }

  private follow(before: Outline | undefined, after: Outline): void {
    const owed = owedIndexes(after);
    const earlier = before?.head.gridRevision === after.head.gridRevision ? owedIndexes(before) : [];
    const stale = owed.filter(({ slot, key }) => !earlier.some((old) => old.slot === slot && old.key === key));
    this.builds.callOff((build) => build.mapId === after.id && build.isOutdatedBy(after));
    if (stale.length === 0 && earlier.length === owed.length) return;
    this.supply.keepOnly(
      after.id,
      (slot, { family }) => slot.startsWith(EARNED) || owedIn(after, slot)?.family === family,
    );
    for (const wanted of stale)
      void this.schedule(after, wanted, this.supply.hasRelative(after, wanted) ? QUIET_MS : 0);
  }

  /** A build holds no map while it waits, and takes the latest when its turn comes. */
  private schedule(map: Outline, { slot, family, key }: WantedIndex, delayMs: number): Promise<void> {
    const name = nameOf(map, slot);
    const rest = delayMs === 0 ? 0 : (this.restsUntil.get(name) ?? 0) - performance.now();
    const isOutdatedBy = (later: Outline): boolean => {
      const wanted = owedIn(later, slot);
      if (wanted?.family !== family) return true;
      return wanted.key !== key && this.supply.hasRelative(later, wanted) && !this.isAwaited(name);
    };
    const { id } = map;
    return this.add(map, { name, isOptional: false, isOutdatedBy }, Math.max(delayMs, rest), (signal) =>
      this.provide(id, slot, signal),
    );
  }

  /** Resolves with the time after which to come back, if the map does not yet have the index that it is owed. */
  private async provide(id: string, slot: string, signal: AbortSignal): Promise<number | undefined> {
    const { supply, parts } = this;
    const name = `${id} ${slot}`;
    const outline = parts.repository.maps.peek(id) ?? (await parts.repository.lookUp(id)).outline;
    const owed = outline && owedIn(outline, slot);
    if (
      !owed ||
      supply.known(outline, owed)?.state === 'none' ||
      (await supply.find(outline, owed, this.isAwaited(name)))
    )
      return undefined;

    const map = await parts.repository.maps.get(id);
    const wanted = map && owedIn(map, slot);
    if (!wanted) return undefined;
    if (!supply.hasRelative(map, wanted)) await supply.buildGraph(map, wanted, signal);
    const release = await parts.store.claimIndex(wanted.key);
    if (release === undefined) return POLL_MS;
    const started = performance.now();
    try {
      const status = (await supply.find(map, wanted, true)) ?? (await supply.build(map, wanted, signal));
      for (const waiter of this.waiters)
        if (waiter.name === name && waiter.revision <= map.revision) waiter.status = status;
    } finally {
      this.restsUntil.set(name, 2 * performance.now() - started);
      await release();
    }
    const latest = parts.repository.maps.last(id);
    return latest && owedIn(latest, slot)?.key !== wanted.key
      ? Math.max(QUIET_MS, performance.now() - started)
      : undefined;
  }

  /** Changes do not stop the graph, which can be repaired for them, but they do stop the labels. */
  private earn(map: Outline, { slot, traits, key }: WantedIndex, needsGraph: boolean): void {
    const { id } = map;
    let wantsGraph = needsGraph;
    const isOutdatedBy = (later: Outline): boolean => !wantsGraph && wantedIndex(later, traits).key !== key;
    void this.add(map, { name: nameOf(map, slot), isOptional: true, isOutdatedBy }, 0, async (signal) => {
      const current = await this.parts.repository.maps.get(id);
      if (current === undefined) return undefined;
      if (wantsGraph) await this.supply.buildGraph(current, wantedIndex(current, traits), signal);
      wantsGraph = false;
      if (!isOutdatedBy(this.parts.repository.maps.last(id) ?? current))
        await this.supply.build(current, wantedIndex(current, traits), signal);
      return undefined;
    });
  }

  private add(
    { id, survey }: Outline,
    terms: Pick<Build, 'name' | 'isOptional' | 'isOutdatedBy'>,
    delayMs: number,
    work: Build['run'],
  ): Promise<void> {
    const run: Build['run'] = (signal) =>
      work(signal).catch((err) => {
        if (!signal.aborted) this.parts.log.warn({ err, map: id }, 'could not index the map');
        return undefined;
      });
    return this.builds.add({ ...terms, mapId: id, weight: survey.walkableCells, run }, delayMs);
  }

  private isAwaited(name: string): boolean {
    return [...this.waiters].some((waiter) => waiter.name === name);
  }
}

function owedIn(map: Outline, slot: string): WantedIndex | undefined {
  return owedIndexes(map).find((owed) => owed.slot === slot);
}

function nameOf({ id }: Outline, slot: string): string {
  return `${id} ${slot}`;
}
