import { randomUUID } from 'node:crypto';
import type { StoreWatcher } from './store.js';

export interface Notice {
  readonly id: string;
  readonly revision: number;
  /** Lets a writer pass over the notices of its own writes. */
  readonly origin: string;
}

/** Passes on what a database says of other processes' writes. */
export class Watchers {
  private readonly watchers: StoreWatcher[] = [];
  private origin: string = randomUUID();
  private inDoubt = false;

  add(watcher: StoreWatcher): void {
    this.watchers.push(watcher);
  }

  noticeOf(id: string, revision: number): Notice {
    return { id, revision, origin: this.origin };
  }

  hear({ id, revision, origin }: Notice): void {
    if (origin === this.origin) return;
    for (const watcher of this.watchers) watcher.changed(id, revision);
  }

  /** The database failed us. A commit of ours that got no answer may yet land, and must then count as news. */
  lostTouch(): void {
    this.inDoubt = true;
    this.origin = randomUUID();
  }

  /** The database has answered, and notices are arriving. */
  inTouch(): void {
    if (!this.inDoubt) return;
    this.inDoubt = false;
    for (const watcher of this.watchers) watcher.mayHaveMissed();
  }
}
