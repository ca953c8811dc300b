import type { GridMap } from '../grid/grid-map.js';
import type { Profile } from '../movement/profile.js';
import { Atlas } from '../questions/atlas.js';
import { type Parcel, pack } from '../workers/parcel.js';
import type { GridShelf } from './grid-shelf.js';
import { baseKeyOf, type Outline } from './outline.js';

/** Hears what questions find out about a snapshot. */
export interface SnapshotKeeper {
  shelve(snapshot: Snapshot, key: string, entry: object): void;
  wantIndex(snapshot: Snapshot, profile: Profile): void;
}

/** Roughly, on the heap. */
const BYTES_A_MAP = 4096;
const BYTES_A_FEATURE = 512;
const BYTES_A_POINT = 64;

/** One revision of a map in memory, with its shelf as it stood. A change to either makes a new snapshot. */
export class Snapshot {
  readonly id: string;
  readonly revision: number;
  readonly map: GridMap;
  /** Without the shelf. */
  readonly mapBytes: number;
  /** Set once the store is known to have a later revision. */
  outdated = false;
  private openAtlas: Atlas | undefined;
  private packed: Parcel | undefined;

  constructor(
    readonly outline: Outline,
    readonly codes: Uint8Array,
    readonly shelf: GridShelf,
    private readonly keeper: SnapshotKeeper,
  ) {
    const { head, summary, zones, links } = outline;
    this.id = head.id;
    this.revision = head.revision;
    this.map = { ...summary.grid, codes, zones, links };
    const points = zones.reduce((sum, { shape }) => sum + ('points' in shape ? shape.points.length : 0), 0);
    this.mapBytes =
      codes.byteLength + BYTES_A_MAP + BYTES_A_FEATURE * (zones.length + links.length) + BYTES_A_POINT * points;
  }

  /** For questions on this thread. */
  get atlas(): Atlas {
    this.openAtlas ??= new Atlas(
      this.map,
      this.revision,
      { get: (key) => this.shelf.get(key), set: (key, entry) => this.keeper.shelve(this, key, entry) },
      (profile) => this.keeper.wantIndex(this, profile),
    );
    return this.openAtlas;
  }

  /** For tasks on other threads. */
  get parcel(): Parcel {
    this.packed ??= pack(this.map, this.revision, new Map(this.shelf.contents));
    return this.packed;
  }

  get baseKey(): string {
    return baseKeyOf(this.outline);
  }

  get baseIndex(): SharedArrayBuffer | undefined {
    return this.shelf.get(this.baseKey) as SharedArrayBuffer | undefined;
  }

  hasGridOf({ head }: Outline): boolean {
    return this.outline.head.gridRevision === head.gridRevision;
  }

  /** The same grid and shelf, at this or another revision. */
  renewed(outline: Outline = this.outline): Snapshot {
    return new Snapshot(outline, this.codes, this.shelf, this.keeper);
  }
}
