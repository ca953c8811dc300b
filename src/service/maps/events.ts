import { LIMITS, type Limits } from '../../base/limits.js';
import { overloaded } from '../../base/semaphore.js';
import { type Bounds, joinBounds } from '../../changes/bounds.js';
import { Repeater } from '../../store/repeater.js';
import type { Store } from '../../store/store.js';
import { mapNotFound } from './outline.js';
import type { Repository } from './repository.js';

export interface RevisionEvent {
  readonly revision: number;
  readonly bounds?: Exclude<Bounds, 'nowhere'>;
}

export interface Listener {
  /** False when the listener has enough for now, and will `resume`. */
  revised(event: RevisionEvent): boolean;
  deleted(): void;
}

export interface Subscription {
  resume(): void;
  end(): void;
}

/** A look at the store that failed is made again after this long. */
const RETRY_MS = 1000;
/** No more often than this does a map send an event to all its listeners. */
const PACE_MS = 20;
/** Notices are reliable, so looking unprompted is only a safeguard. */
const LOOK_EVERY_MS = 60_000;

/** What one listener has been told, and what it has yet to be: one event, however far it falls behind. */
class Follower {
  isPaused = false;
  private latest: number;
  private bounds: Bounds = 'nowhere';

  constructor(
    readonly listener: Listener,
    private told: number,
  ) {
    this.latest = told;
  }

  /** `log` has the bounds of the revisions up to this one, as far back as they are known. */
  hear(revision: number, log: readonly Bounds[]): void {
    const missed = revision - this.latest;
    if (missed <= 0) return;
    this.bounds = missed > log.length ? null : log.slice(-missed).reduce(joinBounds, this.bounds);
    this.latest = revision;
    this.tell();
  }

  tell(): void {
    if (this.isPaused || this.told === this.latest) return;
    const bounds = this.bounds === 'nowhere' ? null : this.bounds;
    [this.told, this.bounds] = [this.latest, 'nowhere'];
    this.isPaused = !this.listener.revised({ revision: this.told, bounds });
  }

  get revision(): number {
    return this.latest;
  }
}

interface Feed {
  readonly followers: Set<Follower>;
  readonly looks: Repeater;
}

/** Tells listeners of a map's revisions. It reads them from the store's log, so all replicas' writes look alike. */
export class Events {
  count = 0;
  private readonly feeds = new Map<string, Feed>();

  constructor(
    private readonly store: Store,
    repository: Repository,
    private readonly limits: Limits,
  ) {
    repository.on('news', (id) => {
      for (const feed of id === undefined ? this.feeds.values() : [this.feeds.get(id)]) feed?.looks.runWithin(PACE_MS);
    });
  }

  /** The listener is first told the current revision. */
  async follow(id: string, listener: Listener): Promise<Subscription> {
    const head = await this.store.head(id);
    if (head === undefined || head.deleted) throw mapNotFound(id);
    if (this.count >= this.limits.eventStreams)
      throw overloaded('Too many event streams are open.', LIMITS.eventStreams.setting);
    const follower = new Follower(listener, head.revision);
    follower.isPaused = !listener.revised({ revision: head.revision });
    const feed = this.feeds.get(id) ?? {
      followers: new Set(),
      looks: new Repeater(LOOK_EVERY_MS, () => this.look(id)),
    };
    this.feeds.set(id, feed);
    feed.followers.add(follower);
    this.count++;
    // A write may have come since the head was read.
    feed.looks.runWithin(PACE_MS);
    return {
      resume() {
        follower.isPaused = false;
        follower.tell();
      },
      end: () => this.drop(id, follower),
    };
  }

  private async look(id: string): Promise<void> {
    const feed = this.feeds.get(id);
    if (feed === undefined) return;
    const followers = [...feed.followers];
    const oldest = followers.reduce((least, { revision }) => Math.min(least, revision), Infinity);
    const found = await this.store.boundsSince(id, oldest).catch(() => feed.looks.runWithin(RETRY_MS));
    if (!found?.head) return;
    const { head, bounds } = found;
    const log = bounds.map((json): Bounds => JSON.parse(json));
    for (const follower of followers.filter((one) => feed.followers.has(one))) {
      if (head.bornAt <= follower.revision && !head.deleted) follower.hear(head.revision, log);
      else {
        this.drop(id, follower);
        follower.listener.deleted();
      }
    }
  }

  private drop(id: string, follower: Follower): void {
    const feed = this.feeds.get(id);
    if (!feed?.followers.delete(follower)) return;
    this.count--;
    if (feed.followers.size > 0) return;
    this.feeds.delete(id);
    void feed.looks.stop();
  }
}
