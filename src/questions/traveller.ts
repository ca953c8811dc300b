import { ensureWithin, type Limits } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import type { TravellerRequest } from '../contract/questions/traveller.js';
import type { Ruler, Units } from '../grid/frame.js';
import { ensureShapesWithin, type Shape } from '../grid/shape.js';
import type { RouteIndex } from '../indexes/route-index.js';
import { withObstacles } from '../movement/lay-surface.js';
import { regionOf } from '../movement/regions.js';
import type { Surface } from '../movement/surface.js';
import type { CellTest } from '../search/disc.js';
import { LineRule } from '../search/line-rule.js';
import type { Atlas } from './atlas.js';
import type { Ground } from './ground.js';
import { ensureFitsGrid } from './profile-for.js';

export interface AskContext {
  readonly meter: Meter;
  readonly limits: Limits;
}

/** A listed cell as an object, as text and as bytes. */
const ROOM_FOR_A_CELL = 160;

/** Who one request asks for: its units and rules of movement, resolved once, and what it may still use up. */
export class Traveller {
  readonly meter: Meter;
  readonly limits: Limits;
  readonly units: Units;
  readonly ruler: Ruler;
  /** In cells, as is `snap`. */
  readonly radius: number;
  readonly snap: number | undefined;
  readonly ground: Ground;
  /** The ground's, with the request's `avoid`. */
  readonly surface: Surface;
  private readonly avoid: readonly Shape[] | undefined;
  private lines: LineRule | undefined;
  private listed = 0;

  constructor(
    readonly atlas: Atlas,
    request: TravellerRequest,
    { meter, limits }: AskContext,
  ) {
    ensureFitsGrid(atlas.map, request);
    if (request.avoid !== undefined) ensureShapesWithin(limits, request.avoid);
    this.meter = meter;
    this.limits = limits;
    this.units = request.units ?? atlas.map.units;
    this.ruler = this.units === 'cells' ? atlas.rulers.cells : atlas.rulers.world;
    this.radius = this.inCells(request.radius) ?? 0;
    this.snap = this.inCells(request.snap);
    this.avoid = request.avoid?.length ? request.avoid : undefined;
    this.ground = atlas.groundFor(request, this.radius, meter);
    this.surface = this.withAvoided(this.ground.surface, this.ground.profile.radius);
  }

  /** The index of this very surface. */
  get exactIndex(): RouteIndex | undefined {
    return this.avoid === undefined ? this.ground.index : undefined;
  }

  get hasIndex(): boolean {
    return this.indexedGround().index !== undefined;
  }

  /** How many more cells the answer may list. */
  get room(): number {
    return this.limits.listedCells - this.listed;
  }

  /** The ground's index, or else that of the ground with its doors open. Lacking both, it asks for the latter. */
  closestIndex(): RouteIndex | undefined {
    const ground = this.indexedGround();
    ground.wantIndex();
    return ground.index;
  }

  /** Says that the question would have gained from the index of this very surface, if it can have one. */
  wantExactIndex(): void {
    if (this.avoid === undefined) this.ground.wantIndex();
  }

  /** A distance or cost of the request, in cell units. */
  inCells(amount: number | undefined): number | undefined {
    return amount === undefined ? undefined : amount / this.ruler.scale;
  }

  /** Counts cells that go into the answer. */
  list(count: number): void {
    this.listed += count;
    ensureWithin(this.limits, 'listedCells', this.listed, 'cells to list, before the rest were counted');
    this.meter.spend(count / 2);
    this.meter.makeRoom?.(count * ROOM_FOR_A_CELL);
  }

  /** A test for the usable cells that `start` may have a route to. Doors count as open, so a toggle costs nothing. */
  inRegionOf(start: number): CellTest {
    const regions = this.ground.doorsOpen(this.meter).regions(this.meter);
    const region = regionOf(regions, start);
    return (cell) => {
      if (!this.surface.isUsable(cell)) return false;
      this.meter.spend(1 / 2);
      return regionOf(regions, cell) === region;
    };
  }

  /** The surface before the radius is applied. */
  walls(): Surface {
    return this.ground.profile.radius === 0 ? this.surface : this.withAvoided(this.ground.walls(this.meter), 0);
  }

  lineRule(): LineRule {
    if (this.lines === undefined) {
      const { surface, radius, meter } = this;
      const aisles = surface.hasBans ? this.ground.aisles(meter) : undefined;
      this.lines = new LineRule({ surface, walls: this.walls(), radius, aisles }, meter);
    }
    return this.lines;
  }

  private indexedGround(): Ground {
    return this.ground.index === undefined ? this.ground.doorsOpen(this.meter) : this.ground;
  }

  private withAvoided(surface: Surface, radius: number): Surface {
    return this.avoid === undefined ? surface : withObstacles(surface, this.avoid, this.ruler, radius, this.meter);
  }
}
