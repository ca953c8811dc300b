import { ensureWithin, type Limits } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import type { TravellerRequest } from '../contract/questions/traveller.js';
import { cellsOf } from '../grid/cover.js';
import { type Ruler, rulerOf, type Units } from '../grid/frame.js';
import type { LiveMap } from '../grid/live-map.js';
import { ensureShapeAdmitted, ensureShapesWithin } from '../grid/shape.js';
import type { Spans } from '../grid/spans.js';
import type { VisibilityGraph } from '../indexes/lines/visibility-graph.js';
import { Ground } from '../movement/ground.js';
import { regionOf } from '../movement/regions.js';
import { hasBody, traitsOf } from '../movement/rules.js';
import type { Surface } from '../movement/surface.js';
import { type Miss, PlannerChoice, type PlanningContext } from '../planners/choose-planner.js';
import type { LinePlanner } from '../planners/line-planners.js';
import type { Planner } from '../planners/planner.js';
import { SearchPlanner } from '../planners/search-planner.js';
import { SmoothingPlanner } from '../planners/smoothing-planner.js';
import { Aisles } from '../search/aisles.js';
import type { CellTest } from '../search/disc.js';
import { LineRule } from '../search/line-rule.js';
import type { Tally } from '../search/tally.js';
import { ensureSuits, notAtAnyAngle, withProfile } from './traveller-fields.js';

/** What a question is answered with. */
export interface AskContext extends PlanningContext {
  readonly limits: Limits;
  /** The `Date.now()` at which the work will be stopped, for the questions that can make do with less. */
  readonly deadline?: number;
}

export type { Miss };

/** A listed cell as an object, as text and as bytes. */
const ROOM_FOR_A_CELL = 160;

const SMALL_MAP_CELLS = 64 * 64;

/** Who one request asks for: its units and rules of movement, resolved once, and what it may still use up. */
export class Traveller {
  readonly meter: Meter;
  readonly limits: Limits;
  readonly units: Units;
  readonly ruler: Ruler;
  /** In cells, as is `snap`. */
  readonly radius: number;
  readonly snap: number | undefined;
  readonly isAnyAngle: boolean;
  readonly ground: Ground;
  /** The cells of the request's `avoid`. */
  readonly avoided: Spans | undefined;
  /** The ground's, with those closed. */
  readonly surface: Surface;

  private readonly choice: PlannerChoice;
  private lines: LineRule | undefined;

  /** The travellers of one request share `listed`, the count of the cells in its answer. */
  constructor(
    readonly map: LiveMap,
    request: TravellerRequest,
    readonly context: AskContext,
    readonly listed = { cells: 0 },
  ) {
    const { meter, limits, cache } = context;
    ensureSuits(map, request);
    if (request.avoid !== undefined) ensureShapesWithin(limits, request.avoid);
    this.meter = meter;
    this.limits = limits;
    this.units = request.units ?? map.units;
    this.ruler = rulerOf(map, this.units);
    for (const shape of request.avoid ?? []) ensureShapeAdmitted(this.ruler, shape, 'avoid');
    const fields = withProfile(map, request, this.units);
    this.radius = this.ruler.lattice.isHex ? 0 : (this.inCells(fields.radius) ?? 0);
    this.snap = this.inCells(fields.snap);
    this.isAnyAngle = fields.moves === 'any';
    this.ground = Ground.of(map, traitsOf(map, fields, this.units, meter), cache, meter);
    this.avoided = request.avoid?.length ? cellsOf(request.avoid, this.ruler, meter) : undefined;
    this.surface = this.withAvoided(this.ground);
    this.choice = new PlannerChoice(this.ground, this.surface, context);
  }

  /** How many more cells the answer may list. */
  get room(): number {
    return this.limits.listedCells - this.listed.cells;
  }

  /** `tally` counts what a search of the cells expands. */
  planner(tally: Tally, mayUseIndex: boolean): Planner {
    const inRegionOf = (start: number): CellTest => this.inRegionOf(start);
    return mayUseIndex
      ? this.choice.forMoves(tally, inRegionOf)
      : new SearchPlanner(this.surface, inRegionOf, tally, this.meter);
  }

  linePlanner(tally: Tally): LinePlanner {
    if (this.ground.rules.lines) return this.choice.forLines();
    return new SmoothingPlanner(
      this.planner(tally, this.smoothsIndexedRoutes),
      this.surface,
      this.lineRule(),
      this.meter,
    );
  }

  /**
   * Over mixed ground, equally cheap routes smooth to lines of different costs, so a line may change when an index
   * comes to answer. A small map is spared that, since a search of it takes little longer than the smoothing.
   */
  get smoothsIndexedRoutes(): boolean {
    const { leastCost, greatestCost, hasBans, lattice } = this.surface;
    return (leastCost === greatestCost && !hasBans) || lattice.width * lattice.height > SMALL_MAP_CELLS;
  }

  /** For lines over ground of one cost. */
  visibilityGraph(): VisibilityGraph {
    return this.choice.visibilityGraph();
  }

  /** Whether its lines are the shortest that there are. */
  get isExact(): boolean {
    return this.ground.rules.lines?.radius === 0;
  }

  /** Refuses what has no meaning at any angle. */
  ensureMovesByCells(what: string): void {
    if (this.isAnyAngle) throw notAtAnyAngle(what);
  }

  /** A distance or cost of the request, in cell units. */
  inCells(amount: number | undefined): number | undefined {
    return amount === undefined ? undefined : amount / this.ruler.scale;
  }

  /** Counts cells that go into the answer. */
  list(count: number): void {
    this.listed.cells += count;
    ensureWithin(this.limits, 'listedCells', this.listed.cells, 'cells to list, before the rest were counted');
    this.meter.spend(count * (1 / 2 + this.ruler.effort));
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

  /** The surface before the body is applied. */
  walls(): Surface {
    return hasBody(this.ground.rules) ? this.withAvoided(this.ground.withoutBody(this.meter)) : this.surface;
  }

  lineRule(): LineRule {
    if (this.lines === undefined) {
      const { surface, radius, meter } = this;
      const aisles = surface.hasBans ? Aisles.of(this.ground, meter) : undefined;
      this.lines = new LineRule({ surface, walls: this.walls(), radius, aisles }, meter);
    }
    return this.lines;
  }

  private withAvoided(ground: Ground): Surface {
    return this.avoided === undefined ? ground.surface : ground.avoiding(this.avoided, this.meter);
  }
}
