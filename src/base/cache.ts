import { LRUCache } from 'lru-cache';
import { released } from './reclaim.js';

/** On what terms a value is cached. */
export interface Terms {
  readonly bytes: number;
  /** The keys of the entries that it refers to. It goes when one of them does, and they count as used when it is. */
  readonly needs?: readonly string[];
  /** Those of `needs` that are only there for what holds them, and go with the last that does. */
  readonly holds?: readonly string[];
  /** It is plain data in shared memory, so what one thread has made serves every thread. */
  readonly isShared?: boolean;
}

export interface Entry extends Terms {
  readonly key: string;
  readonly value: unknown;
}

/** Roughly what an entry takes on the heap, so that small ones cannot pile up unseen. */
const BYTES_AN_ENTRY = 512;

const NONE: readonly string[] = [];

/**
 * All that a thread keeps of maps and of what it has worked out from them, within one budget of bytes. What was least
 * recently used goes first, and that is never something that another entry still needs.
 */
export class Cache {
  /** Hears of each entry that was pushed out for lack of room. */
  onEvict: ((entry: Entry) => void) | undefined;
  private readonly entries: LRUCache<string, Entry>;
  private readonly dependents = new Map<string, Set<string>>();
  private readonly holders = new Map<string, number>();

  /** Shared memory counts against the budget of one thread only, its owner. */
  constructor(
    readonly maxBytes: number = Number.MAX_SAFE_INTEGER,
    private readonly ownsShared = true,
  ) {
    this.entries = new LRUCache<string, Entry>({
      maxSize: maxBytes,
      sizeCalculation: (entry) => this.sizeOf(entry),
      noDisposeOnSet: true,
      disposeAfter: (entry, _key, reason) => {
        if (reason === 'evict') this.onEvict?.(entry);
        for (const dependent of [...(this.dependents.get(entry.key) ?? NONE)]) this.delete(dependent);
        this.letGo(entry);
      },
    });
  }

  get bytes(): number {
    return this.entries.calculatedSize;
  }

  get<Value>(key: string): Value | undefined {
    const entry = this.entries.get(key);
    for (const needed of entry?.needs ?? NONE) this.get(needed);
    return entry?.value as Value | undefined;
  }

  /** As `get`, for a look that is no use of the value. */
  peek<Value>(key: string): Value | undefined {
    return this.entryAt(key)?.value as Value | undefined;
  }

  keys(): string[] {
    return [...this.entries.keys()];
  }

  entryAt(key: string): Entry | undefined {
    return this.entries.peek(key);
  }

  /** The entries that need this one. */
  dependentsOf(key: string): Entry[] {
    return [...(this.dependents.get(key) ?? NONE)].flatMap((dependent) => this.entryAt(dependent) ?? []);
  }

  /** The cached value, or else the one that `make` gives, which is cached if it can be. */
  memo<Value>(key: string, make: () => Value, termsOf: (value: Value) => Terms): Value {
    let value = this.get<Value>(key);
    if (value === undefined) {
      value = make();
      this.set(key, value, termsOf(value));
    }
    return value;
  }

  /**
   * What needs the key's last value goes on to need this one. False, with the key left empty, when something that the
   * value needs is missing, or they do not fit together.
   */
  set(key: string, value: unknown, terms: Terms): boolean {
    const entry: Entry = { ...terms, key, value };
    if (this.sizeWithNeeds(entry, new Set()) > this.maxBytes) {
      this.delete(key);
      if (entry.isShared && this.ownsShared) released(entry.bytes);
      return false;
    }
    const replaced = this.entryAt(key);
    for (const needed of entry.needs ?? NONE) this.get(needed);
    this.count(1, entry.holds);
    if (replaced) this.letGo(replaced, entry);
    for (const needed of entry.needs ?? NONE) {
      this.dependents.set(needed, (this.dependents.get(needed) ?? new Set<string>()).add(key));
    }
    this.entries.set(key, entry);
    this.get(key);
    return true;
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  private sizeWithNeeds(entry: Entry | undefined, counted: Set<Entry>): number {
    if (entry === undefined) return Infinity;
    if (counted.has(entry)) return 0;
    counted.add(entry);
    const needs = (entry.needs ?? NONE).map((key) => this.sizeWithNeeds(this.entryAt(key), counted));
    return needs.reduce((sum, bytes) => sum + bytes, this.sizeOf(entry));
  }

  private letGo({ key, value, needs = NONE, holds, isShared, bytes }: Entry, successor?: Entry): void {
    for (const needed of needs) {
      const others = this.dependents.get(needed);
      if (others?.delete(key) && others.size === 0) this.dependents.delete(needed);
    }
    if (isShared && this.ownsShared && successor?.value !== value) released(bytes);
    this.count(-1, holds);
  }

  private count(change: 1 | -1, holds: readonly string[] = NONE): void {
    for (const held of holds) {
      const holders = (this.holders.get(held) ?? 0) + change;
      if (holders > 0) this.holders.set(held, holders);
      else if (this.holders.delete(held)) this.delete(held);
    }
  }

  private sizeOf({ bytes, isShared }: Entry): number {
    return (isShared && !this.ownsShared ? 0 : Math.ceil(bytes)) + BYTES_AN_ENTRY;
  }
}
