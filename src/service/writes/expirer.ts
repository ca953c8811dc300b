import { setTimeout as sleep } from 'node:timers/promises';
import type { Limits } from '../../base/limits.js';
import { UNMETERED } from '../../base/meter.js';
import { withFeatures } from '../../changes/feature-change.js';
import type { FeatureChange } from '../../grid/live-map.js';
import { Repeater } from '../../store/repeater.js';
import { isOutage, type Store } from '../../store/store.js';
import type { Log } from '../log.js';
import type { Repository } from '../maps/repository.js';
import { draftOf } from './drafts.js';
import type { Reviser } from './reviser.js';

export interface ExpirerParts {
  readonly store: Store;
  readonly repository: Repository;
  readonly reviser: Reviser;
  readonly limits: Limits;
  readonly log: Log;
}

/** After a write, which may have set an earlier time. It also gathers zones that expire together into one revision. */
const LOOK_WITHIN_MS = 200;
const RETRY_MS = 1000;
const LOOK_EVERY_MS = 60_000;
const WAIT_AT_START_MS = 2000;

/** Another process got there first. */
const NOTHING_DUE = Symbol('nothing is due');

/** Deletes zones when their time is up. Every process does, so it is done as long as any is running. */
export class Expirer {
  private readonly looks = new Repeater(LOOK_EVERY_MS, () => this.look());
  /** A map that is slow to be written holds up no other. */
  private readonly expiring = new Map<string, Promise<void>>();
  private readonly closing = new AbortController();

  constructor(private readonly parts: ExpirerParts) {
    parts.repository.on('news', () => this.looks.runWithin(LOOK_WITHIN_MS));
  }

  /** Waits a while for the zones that fell due when no process was running, so that the first answers lack them. */
  async start(): Promise<void> {
    this.looks.runWithin(LOOK_EVERY_MS);
    await this.look();
    await Promise.race([Promise.all(this.expiring.values()), sleep(WAIT_AT_START_MS, undefined, { ref: false })]);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.looks.stop();
    await Promise.all(this.expiring.values());
  }

  private async look(): Promise<void> {
    const due = await this.parts.store.dueMaps().catch(() => void this.looks.runWithin(RETRY_MS));
    for (const { id, expiresAt } of due ?? []) {
      const wait = expiresAt - Date.now();
      if (wait > 0) return this.looks.runWithin(Math.min(wait + 1, LOOK_EVERY_MS));
      if (!this.expiring.has(id))
        this.expiring.set(
          id,
          this.expire(id).finally(() => this.expiring.delete(id)),
        );
    }
  }

  private async expire(id: string): Promise<void> {
    const { reviser, limits, log } = this.parts;
    try {
      await reviser.revise(id, this.closing.signal, (map) => {
        const now = new Date().toISOString();
        const expired = map?.zones.filter(({ expiresAt }) => expiresAt !== undefined && expiresAt <= now) ?? [];
        if (map === undefined || expired.length === 0) throw NOTHING_DUE;
        const removals = expired.map(({ name }): FeatureChange => ({ list: 'zones', name, feature: null }));
        return draftOf(map, withFeatures(map, removals, limits, UNMETERED));
      });
      this.looks.runWithin(0);
    } catch (err) {
      if (err !== NOTHING_DUE && !isOutage(err) && !this.closing.signal.aborted)
        log.warn({ err, map: id }, 'could not expire zones');
      this.looks.runWithin(err === NOTHING_DUE ? LOOK_WITHIN_MS : RETRY_MS);
    }
  }
}
