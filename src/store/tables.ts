import type { Generated } from 'kysely';
import type { StoredFeature } from './store.js';

export interface MapRow {
  id: string;
  revision: number;
  grid_revision: number;
  deleted: 0 | 1;
  summary: string;
  seed: string | null;
  updated_at: string;
}

export interface FeatureRow extends StoredFeature {
  map_id: string;
}

/**
 * A blob is written `staged`, a chunk at a time, where no reader looks. One short transaction makes it `live` and what
 * it replaces `dead`. Its bytes never change, so it is read without a transaction too.
 */
export interface BlobRow {
  id: string;
  state: 'staged' | 'live' | 'dead';
  map_id: string;
  role: 'grid' | 'source' | 'index';
  /** A source's file name or an index's key, as a JSON string: PostgreSQL's text cannot hold every character. */
  name: string;
  /** Orders a map's sources. */
  position: number;
  size: number;
  staged_at: string;
}

/** All that it takes to read a blob. */
export type BlobHandle = Pick<BlobRow, 'id' | 'map_id' | 'role' | 'name' | 'size'>;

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
  blobs: BlobRow;
  chunks: ChunkRow;
  /** SQLite's stand-in for NOTIFY: the last write to each id. */
  notices: { sequence: Generated<number>; id: string; revision: number; origin: string };
}
