import { Refusal } from '../base/refusal.js';

/** The latest state of an id. It outlives a delete, so that a revision never repeats. */
export interface MapHead {
  readonly id: string;
  readonly revision: number;
  /** The revision that last wrote the grid. Zones and links change without it. */
  readonly gridRevision: number;
  readonly deleted: boolean;
  /** JSON that describes the grid without opening it. */
  readonly summary: string;
  /** The digest of the folder files that this revision was baked from; `null` once anyone else has written. */
  readonly seed: string | null;
  /** ISO 8601. */
  readonly updatedAt: string;
}

export interface StoredFeature {
  readonly kind: 'zone' | 'link';
  readonly name: string;
  readonly json: string;
}

export interface StoredFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** One revision, read whole. */
export interface StoredMap {
  readonly head: MapHead;
  /** Left out when the reader said that it has this `gridRevision` already. */
  readonly grid: Uint8Array | undefined;
  /** By kind and name. */
  readonly features: readonly StoredFeature[];
  readonly index: StoredIndex | undefined;
}

/** A map's one index, not yet read. */
export interface StoredIndex {
  readonly key: string;
  /** 0 records that no index fits. */
  readonly bytes: number;
  /** `undefined` when it has been replaced since. A damaged one is dropped, and reads the same. */
  read(): Promise<SharedArrayBuffer | undefined>;
}

export type Change =
  /** New cells, which end the map's indexes. `sources` and `features` replace all of theirs, or stay when left out. */
  | {
      readonly type: 'grid';
      readonly grid: Uint8Array;
      readonly summary: string;
      readonly sources?: readonly StoredFile[];
      readonly features?: readonly StoredFeature[];
      readonly seed?: string;
    }
  | { readonly type: 'put-feature'; readonly feature: StoredFeature }
  | { readonly type: 'delete-feature'; readonly kind: StoredFeature['kind']; readonly name: string }
  | { readonly type: 'delete' };

export const CHANGE_TYPES: readonly Change['type'][] = ['grid', 'put-feature', 'delete-feature', 'delete'];

/** A later base for a change that lost a race, so that its bytes need not be stored again. Must not reject. */
export type Rebase = () => Promise<number | undefined>;

/** Names an index: it is good for one grid and one way of moving over it. */
export interface IndexAddress {
  readonly id: string;
  readonly gridRevision: number;
  readonly key: string;
}

export interface Page {
  readonly prefix: string;
  readonly after: string;
  readonly limit: number;
}

/** Hears of writes by other processes. */
export interface StoreWatcher {
  changed(id: string, revision: number): void;
  /** Notices may have been lost: compare what is cached with `revisions`. */
  mayHaveMissed(): void;
}

/**
 * Durable bytes and revisions, shared by any number of processes. No call holds up the event loop. A database that
 * cannot be reached or is full gives a `STORE_UNAVAILABLE` refusal, one with too many calls waiting an `OVERLOADED`,
 * and bytes that fail their checksum a `DamagedData`.
 */
export interface Store {
  head(id: string): Promise<MapHead | undefined>;
  /** Maps that are not deleted, in the byte order of their ids. */
  list(page: Page): Promise<MapHead[]>;
  /** The latest revision of each of these ids that has one. */
  revisions(ids: readonly string[]): Promise<Map<string, number>>;
  /** `undefined` when the map is missing or deleted. */
  load(id: string, knownGridRevision?: number): Promise<StoredMap | undefined>;
  /** The names of a map's source files, and the one named (or the first), from one revision. */
  source(id: string, name?: string): Promise<{ head: MapHead; names: string[]; file?: StoredFile } | undefined>;

  /**
   * Makes the next revision, atomically and durably, if `base` is still the latest (0 for an id never written).
   * Otherwise it tries each base that `rebase` gives, and in the end changes nothing and returns `undefined`.
   */
  commit(id: string, base: number, change: Change, rebase?: Rebase): Promise<MapHead | undefined>;

  findIndex(id: string, gridRevision: number): Promise<StoredIndex | undefined>;
  /** Replaces the map's one stored index. Does nothing when the grid has changed since. */
  saveIndex(address: IndexAddress, index: SharedArrayBuffer): Promise<void>;
  /**
   * Asks to be the one process that builds this index. Returns the way to give the claim up, or `undefined` while
   * another holds it. A claim ends with its process.
   */
  claimIndex(address: IndexAddress): Promise<(() => Promise<void>) | undefined>;

  watch(watcher: StoreWatcher): void;
  /** Refuses when the database does not answer. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export class DamagedData extends Error {
  override readonly name = 'DamagedData';
}

export function isOutage(error: unknown): boolean {
  return error instanceof Refusal && error.code === 'STORE_UNAVAILABLE';
}
