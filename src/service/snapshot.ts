import type { GridMap } from '../grid/grid-map.js';
import type { Profile } from '../movement/profile.js';
import { Atlas } from '../questions/atlas.js';
import { type PackedMap, type Parcel, pack } from '../workers/parcel.js';
import type { GridShelf } from './grid-shelf.js';
import { InlineMeter, TOO_LONG } from './inline-meter.js';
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

/** What going through a zone or link takes, with the doors closed and open; painting it is left to a thread. */
const UNITS_A_FEATURE = 10;

const packedMaps = new WeakMap<Outline, PackedMap>();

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
    this.openAtlas ??= this.prepareAtlas();
    return this.openAtlas;
  }

  /** For tasks on other threads. */
  get parcel(): Parcel {
    const packed = packedMaps.get(this.outline) ?? pack(this.map, this.revision);
    packedMaps.set(this.outline, packed);
    return { ...packed, edition: `${packed.serial} ${this.shelf.version}`, shelf: new Map(this.shelf.contents) };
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

  /** With thousands of zones, laying the usual ground is more than a question may do inline, so it is done ahead. */
  private prepareAtlas(): Atlas {
    const { map, shelf, keeper } = this;
    const atlas = new Atlas(
      map,
      this.revision,
      { get: (key) => shelf.get(key), set: (key, entry) => keeper.shelve(this, key, entry) },
      (profile) => keeper.wantIndex(this, profile),
    );
    const meter = new InlineMeter(Infinity, UNITS_A_FEATURE * (map.zones.length + map.links.length));
    try {
      atlas.groundFor({}, 0, meter).doorsOpen(meter);
    } catch (error) {
      if (error !== TOO_LONG) throw error;
    }
    return atlas;
  }
}
