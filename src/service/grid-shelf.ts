import { released } from '../base/reclaim.js';
import { bytesHeld } from '../base/shared-memory.js';

/** One-off radii and sets of zones must not pile up, however small each is. */
const MOST_ENTRIES = 32;

/** The shelf of one grid. It outlives changes to zones and links, and drops what was least recently used. */
export class GridShelf {
  /** From the least to the most recently used. */
  private readonly entries = new Map<string, object>();
  private heldBytes = 0;
  private additions = 0;

  get bytes(): number {
    return this.heldBytes;
  }

  /** Rises with every change to the contents. */
  get version(): number {
    return this.additions;
  }

  get contents(): ReadonlyMap<string, object> {
    return this.entries;
  }

  get(key: string): object | undefined {
    const entry = this.entries.get(key);
    if (entry !== undefined && this.entries.delete(key)) this.entries.set(key, entry);
    return entry;
  }

  /** Adds an entry, and then drops others until the shelf is within `room`. The entry under `pinned` goes last. */
  add(key: string, entry: object, room: number, pinned: string): void {
    this.additions++;
    this.drop(key);
    if (bytesHeld(entry) > room) {
      released(bytesHeld(entry));
      return;
    }
    this.entries.set(key, entry);
    this.heldBytes += bytesHeld(entry);
    this.get(pinned);
    for (const oldest of this.entries.keys()) {
      if (this.heldBytes <= room && this.entries.size <= MOST_ENTRIES) break;
      this.drop(oldest);
    }
  }

  private drop(key: string): void {
    const entry = this.entries.get(key);
    if (entry === undefined) return;
    this.entries.delete(key);
    this.heldBytes -= bytesHeld(entry);
    released(bytesHeld(entry));
  }
}
