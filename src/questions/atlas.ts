import type { Meter } from '../base/meter.js';
import type { TravellerRequest } from '../contract/questions/traveller.js';
import { Ruler, type Units } from '../grid/frame.js';
import type { GridMap } from '../grid/grid-map.js';
import { Lattice } from '../grid/lattice.js';
import { equivalentRadius } from '../movement/erosion.js';
import type { Profile } from '../movement/profile.js';
import type { Shelf } from '../movement/shelf.js';
import { Ground } from './ground.js';
import { profileFor } from './profile-for.js';

const MOST_GROUNDS = 16;

/** One revision of a map, ready to be asked. It does not see a later change to the shelf's indexes. */
export class Atlas {
  readonly lattice: Lattice;
  readonly rulers: Readonly<Record<Units, Ruler>>;
  /** For requests that override nothing. */
  private usual: Ground | undefined;
  /** For the others, by their overrides, oldest first. */
  private readonly grounds = new Map<string, Ground>();

  constructor(
    readonly map: GridMap,
    readonly revision: number,
    readonly shelf: Shelf,
    readonly wantIndex: (profile: Profile) => void,
  ) {
    this.lattice = new Lattice(map);
    this.rulers = {
      cells: new Ruler(this.lattice, map.frame, 'cells'),
      world: new Ruler(this.lattice, map.frame, 'world'),
    };
  }

  /** `radius` is the request's, in cells. */
  groundFor(request: TravellerRequest, radius: number, meter: Meter): Ground {
    const { map } = this;
    const { moves = map.moves, corners = map.corners, terrain, zones, links } = request;
    const namesNothing = terrain === undefined && zones === undefined && links === undefined;
    if (namesNothing && moves === map.moves && corners === map.corners && radius === 0) {
      this.usual ??= this.lay(request, radius, meter);
      return this.usual;
    }
    const key = `${moves} ${corners} ${radius} ${namesNothing ? '' : JSON.stringify([terrain, zones, links])}`;
    let ground = this.grounds.get(key);
    if (ground === undefined) {
      ground = this.lay(request, radius, meter);
      const [oldest] = this.grounds.keys();
      if (this.grounds.size === MOST_GROUNDS) this.grounds.delete(oldest);
      this.grounds.set(key, ground);
    }
    return ground;
  }

  private lay(request: TravellerRequest, radius: number, meter: Meter): Ground {
    meter.spend(this.map.zones.length + this.map.links.length);
    return new Ground(this, profileFor(this.map, request, equivalentRadius(radius, this.lattice)), meter);
  }
}
