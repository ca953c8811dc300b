import type { Meter } from '../base/meter.js';
import type { Ruler, Units } from '../grid/frame.js';
import type { GridMap } from '../grid/grid-map.js';
import { indexKey } from '../indexes/index-key.js';
import { openIndex } from '../indexes/open-index.js';
import type { RouteIndex } from '../indexes/route-index.js';
import { laySurface } from '../movement/lay-surface.js';
import { keyOf, type Profile, withDoorsOpen } from '../movement/profile.js';
import { findRegions, type Regions } from '../movement/regions.js';
import { type Shelf, shelved } from '../movement/shelf.js';
import type { Surface } from '../movement/surface.js';
import { Aisles } from '../search/aisles.js';

export interface GroundSource {
  readonly map: GridMap;
  readonly rulers: Readonly<Record<Units, Ruler>>;
  readonly shelf: Shelf;
  wantIndex(profile: Profile): void;
}

/** A map under one profile: its surface and index, and what else is worked out when it is first needed. */
export class Ground {
  readonly surface: Surface;
  readonly index: RouteIndex | undefined;
  /** False when the index is on the shelf, or the shelf says that none fits. */
  private readonly awaitsIndex: boolean;
  private opened: Ground | undefined;
  private bare: Surface | undefined;
  private oneWay: Aisles | undefined;
  private found: Regions | undefined;

  constructor(
    private readonly source: GroundSource,
    readonly profile: Profile,
    meter: Meter,
  ) {
    this.surface = laySurface(source.map, profile, source.shelf, meter);
    const buffer = source.shelf.get(indexKey(profile)) as SharedArrayBuffer | undefined;
    this.index = buffer?.byteLength ? openIndex(buffer, this.surface) : undefined;
    this.awaitsIndex = buffer === undefined;
  }

  /** Says that a question would have gained from this ground's index, unless there is nothing to wait for. */
  wantIndex(): void {
    if (this.awaitsIndex) this.source.wantIndex(this.profile);
  }

  doorsOpen(meter: Meter): Ground {
    if (this.opened === undefined) {
      const profile = withDoorsOpen(this.profile);
      this.opened = profile === this.profile ? this : new Ground(this.source, profile, meter);
    }
    return this.opened;
  }

  /** The surface before the radius is applied. */
  walls(meter: Meter): Surface {
    const { source, profile } = this;
    if (profile.radius === 0) return this.surface;
    this.bare ??= laySurface(source.map, { ...profile, radius: 0 }, source.shelf, meter);
    return this.bare;
  }

  aisles(meter: Meter): Aisles {
    this.oneWay ??= new Aisles(this.profile.zones, this.source.rulers, meter);
    return this.oneWay;
  }

  regions(meter: Meter): Regions {
    this.found ??= shelved(this.source.shelf, regionsKey(this.profile), () => findRegions(this.surface, meter));
    return this.found;
  }
}

/** Regions do not depend on what a usable cell costs, so profiles that differ only in that share them. */
function regionsKey(profile: Profile): string {
  const zones = profile.zones.filter(({ blocked }) => blocked);
  return `regions ${keyOf({ ...profile, costs: profile.costs.map(Math.sign), zones })}`;
}
