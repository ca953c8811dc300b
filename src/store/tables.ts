import type { Generated } from 'kysely';
import type { StoredFeature } from './store.js';

export interface MapRow {
  id: string;
  revision: number;
  grid_revision: number;
  born_at: number;
  deleted: 0 | 1;
  summary: string;
  seed: string | null;
  updated_at: string;
  /** In ms since 1970, as is `leased_until`: when the first of its zones expires. */
  expires_at: number | null;
  /** A writer that keeps losing races has the map to itself for a moment. */
  leased_to: string;
  leased_until: number;
}

export interface FeatureRow extends StoredFeature {
  map_id: string;
}

/** The revision of the row of `changes` that has all the edits whose own rows have been dropped. */
export const CHECKPOINT = 0;

/** The log of a map since its grid was written. Its edits are the `cells` of all rows, laid over each other in order. */
export interface ChangeRow {
  map_id: string;
  revision: number;
  cells: Uint8Array;
  /** CRC-32 of `cells`. */
  checksum: number;
  /** JSON: the kinds and names of the features that changed; `null` where they are too many. */
  features: string | null;
  bounds: string;
}

/** A map's use of a blob. Maps with the same grid, source or index hold the same blob. */
export interface HoldingRow {
  map_id: string;
  role: 'grid' | 'source' | 'index';
  /** A source's file name or an index's slot, as a JSON string: PostgreSQL's text cannot hold every character. */
  name: string;
  /** Orders a map's sources. */
  position: number;
  blob_id: string;
}

/**
 * A blob is written `staged`, a chunk at a time, where no reader looks. One short transaction makes it `live` and what
 * it replaces `dead`. Its bytes never change, so it is read without a transaction too.
 */
export interface BlobRow {
  id: string;
  state: 'staged' | 'live' | 'dead';
  /** The map that it was written for. */
  map_id: string;
  role: HoldingRow['role'];
  /** Blobs of one role with the same digest can stand for each other. */
  digest: string | null;
  holders: number;
  /** Why an index has no labels, or no bytes. */
  note: string;
  size: number;
  staged_at: string;
}

/** All that it takes to read a blob. */
export type BlobHandle = Omit<BlobRow, 'state' | 'staged_at'>;

export interface ChunkRow {
  blob_id: string;
  position: number;
  /** CRC-32 of `bytes`. */
  checksum: number;
  bytes: Uint8Array;
}

export interface Tables {
  store_format: { version: number };
  maps: MapRow;
  features: FeatureRow;
  changes: ChangeRow;
  holdings: HoldingRow;
  blobs: BlobRow;
  chunks: ChunkRow;
  /** SQLite's stand-in for NOTIFY: the last write to each id. */
  notices: { sequence: Generated<number>; id: string; revision: number; origin: string };
}
