import { Refusal } from '../base/refusal.js';

/**
 * A site is stored as a map that has no grid, and whose summary is all of it. Its id comes after this mark, which sorts
 * after every character of an id.
 */
export const SITE_MARK = '~';

/** The latest state of an id. It outlives a delete, so that a revision never repeats. */
export interface MapHead {
  readonly id: string;
  readonly revision: number;
  /** The revision that last wrote the grid. Edits and features change without it. */
  readonly gridRevision: number;
  /** The revision that made the map, at first or after a delete. */
  readonly bornAt: number;
  readonly deleted: boolean;
  /** JSON that describes the grid without opening it. */
  readonly summary: string;
  /** The digest of the folder files that this revision was baked from; `null` once anyone else has written. */
  readonly seed: string | null;
  /** ISO 8601. */
  readonly updatedAt: string;
}

/** A revision that has been read. */
export type Known = Pick<MapHead, 'id' | 'revision' | 'gridRevision'>;

export interface StoredFeature {
  readonly kind: string;
  readonly name: string;
  readonly json: string;
}

export type FeatureName = readonly [kind: string, name: string];

export interface StoredFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** One revision: whole, or by how it differs from the one that the reader has. */
export interface StoredMap {
  readonly head: MapHead;
  /** By kind and name. */
  readonly features: readonly StoredFeature[];
  /** To be laid over each other in order. */
  readonly cells: readonly Uint8Array[];
  /** Only in a difference: the features that have changed. Those that are not among `features` are gone. */
  readonly changed?: readonly FeatureName[];
  /** `undefined` when it has been replaced since. */
  readGrid(): Promise<Uint8Array | undefined>;
  /** By slot. */
  readonly indexes: ReadonlyMap<string, StoredIndex>;
}

/** An index, not yet read. */
export interface StoredIndex {
  readonly key: string;
  /** 0 records that no index fits. */
  readonly bytes: number;
  readonly note: string;
  /** Whether more than one map or profile holds it. */
  readonly isShared: boolean;
  /** `undefined` when it has been replaced since. A damaged one is dropped, and reads the same. */
  read(): Promise<SharedArrayBuffer | undefined>;
}

export interface NewIndex {
  /** A map has one index in each of its slots. */
  readonly slot: string;
  readonly key: string;
  /** May be left out when an index with this key is stored. */
  readonly buffer?: SharedArrayBuffer;
  readonly note?: string;
}

interface Digested {
  /** Bytes with the same digest are stored once. */
  readonly digest: string;
  readonly bytes: Uint8Array;
}

export const CHANGE_TYPES = ['grid', 'put-feature', 'delete-feature', 'site', 'delete'] as const;

/** What makes a revision. All that it leaves out stays, but for `expiresAt` and `seed`. */
export interface Change {
  readonly type: (typeof CHANGE_TYPES)[number];
  readonly summary?: string;
  /** A new grid, which starts the log anew: its bytes, or all that another map holds while it has this grid. */
  readonly reset?: {
    readonly grid?: Digested;
    readonly sources?: readonly (Digested & StoredFile)[];
    readonly copyOf?: Known;
    readonly replacesFeatures?: boolean;
  };
  readonly written?: readonly StoredFeature[];
  readonly removed?: readonly FeatureName[];
  /** The cells that it changes. */
  readonly cells?: Uint8Array;
  /** All the cells that differ from the grid, which lets the log drop its older changes. */
  readonly checkpoint?: Uint8Array;
  /** Kept in the log, for `boundsSince`. */
  readonly bounds?: string;
  readonly droppedIndexes?: readonly string[] | 'all';
  /** When `dueMaps` is to list the map, in ms since 1970. */
  readonly expiresAt?: number;
  readonly seed?: string;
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
  /** Maps that are not deleted, in the byte order of their ids. With a prefix that starts with `SITE_MARK`, sites. */
  list(page: Page): Promise<MapHead[]>;
  /** The latest revision of each of these ids that has one. */
  revisions(ids: readonly string[]): Promise<Map<string, number>>;
  /** `undefined` when the map is missing or deleted. With `known`, it gives only what differs, if the log still can. */
  load(id: string, known?: Known): Promise<StoredMap | undefined>;
  /** The head, and the `bounds` of those revisions after this one that the log still has. */
  boundsSince(id: string, revision: number): Promise<{ head: MapHead | undefined; bounds: string[] }>;
  /** The first few maps to expire, soonest first. */
  dueMaps(): Promise<{ id: string; expiresAt: number }[]>;
  /** The names of a map's source files, and the one named (or the first), from one revision. */
  source(id: string, name?: string): Promise<{ head: MapHead; names: string[]; file?: StoredFile } | undefined>;

  /**
   * Makes the next revision, atomically and durably, if `base` is still the latest (0 for an id never written).
   * Otherwise it changes nothing and returns `undefined`.
   */
  commit(id: string, base: number, change: Change): Promise<MapHead | undefined>;
  /** Has other processes' commits to a map fail for this long, or until this one's has passed. False while another has. */
  lease(id: string, ms: number): Promise<boolean>;

  /** That of any map. */
  findIndex(key: string): Promise<StoredIndex | undefined>;
  heldIndex(id: string, slot: string): Promise<StoredIndex | undefined>;
  /** Replaces the index in a slot. False when the map's grid has changed since, or there are no bytes to hold. */
  holdIndex(head: Known, index: NewIndex): Promise<boolean>;
  /**
   * Asks to be the one process that builds this index. Returns the way to give the claim up, or `undefined` while
   * another holds it. A claim ends with its process.
   */
  claimIndex(key: string): Promise<(() => Promise<void>) | undefined>;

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
