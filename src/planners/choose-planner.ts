import type { Cache } from '../base/cache.js';
import type { Meter } from '../base/meter.js';
import { type BuiltIndex, indexesOf } from '../indexes/cached-indexes.js';
import { Index } from '../indexes/index.js';
import { LineIndex } from '../indexes/lines/line-index.js';
import { VisibilityGraph } from '../indexes/lines/visibility-graph.js';
import type { Fit } from '../indexes/origin.js';
import type { Ground } from '../movement/ground.js';
import type { Traits } from '../movement/rules.js';
import type { Surface } from '../movement/surface.js';
import type { CellTest } from '../search/disc.js';
import { JumpGrid } from '../search/jump-grid.js';
import type { Tally } from '../search/tally.js';
import { DiscEndsPlanner } from './disc-ends-planner.js';
import { GraphPlanner } from './graph-planner.js';
import { CheckedPlanner, LabelPlanner } from './label-planners.js';
import { GraphLinePlanner, LabelLinePlanner, type LinePlanner } from './line-planners.js';
import type { Planner } from './planner.js';
import { SearchPlanner } from './search-planner.js';

/** A traveller that had to do without labels of its own. */
export interface Miss {
  readonly traits: Traits;
  /** The work that it took, in the meter's units. */
  units: number;
  /** False if any of that was for want of any index. */
  hadGraph: boolean;
}

export interface PlanningContext {
  readonly meter: Meter;
  /** It has the map and its indexes, unless they are too large. */
  readonly cache: Cache;
  /** If given, it gets the misses, by the name of their ground. */
  readonly misses?: Map<string, Miss>;
}

const ANYWHERE = () => (): boolean => true;

/** Picks the fastest method that is exact on a surface. */
export class PlannerChoice {
  private indexes: Index[] | undefined;
  private graph: VisibilityGraph | undefined;

  /** `surface` is the ground's, or that with one request's `avoid` closed. */
  constructor(
    private readonly ground: Ground,
    private readonly surface: Surface,
    private readonly context: PlanningContext,
  ) {}

  /**
   * For moves between cells, the first of:
   *
   * 1. labels that were built for the surface;
   * 2. labels from before some doors closed or walls rose, for each route that none of those touches;
   * 3. an index's subgoal graph, repaired for it, unless a search has the route before a long repair is done;
   * 4. A* over the cells, by jumps where they are all alike.
   *
   * `tally` counts what a search of the cells expands.
   */
  forMoves(tally: Tally, inRegionOf: (start: number) => CellTest): Planner {
    const { surface } = this;
    const { cache, meter } = this.context;
    this.indexes ??= this.held().map((index) => Index.open(index, surface, cache, meter));
    const { indexes } = this;
    const labelsThatFit = (fit: Fit): LabelPlanner | undefined => {
      const found = indexes.find(({ hierarchy, origin }) => hierarchy && origin.fitFor(surface, meter) === fit);
      return found?.hierarchy && new LabelPlanner(found.hierarchy, surface, meter);
    };
    const withoutLabels = (): Planner => {
      for (const index of indexes) {
        const graph = index.graphFor(surface);
        if (graph === undefined) continue;
        const searchBy = (turn: Meter): Planner => this.search(ANYWHERE, tally, turn);
        return new GraphPlanner(graph, surface, this.ground.map.id, searchBy, this.missing(true));
      }
      return this.search(inRegionOf, tally, this.missing(false));
    };

    const exact = labelsThatFit('exact');
    if (exact) return exact;
    const earlier = labelsThatFit('narrowed');
    return earlier ? new CheckedPlanner(earlier, surface, withoutLabels, meter) : withoutLabels();
  }

  /**
   * For lines over ground of one cost, the first of:
   *
   * 1. labels that were built for the surface;
   * 2. labels from before some doors closed or walls rose, for each line that is still clear;
   * 3. A* over the visibility graph, which is found as it goes.
   *
   * With a radius, `DiscEndsPlanner` sees to the ends that lie hard by a wall.
   */
  forLines(): LinePlanner {
    const { surface, ground } = this;
    const { cache, meter } = this.context;
    const indexes = this.held().map((index) => LineIndex.open(index, ground, cache, meter));
    const labelsThatFit = (fit: Fit): LabelLinePlanner | undefined => {
      const found = indexes.find(({ origin }) => origin.fitFor(surface, meter) === fit);
      return found && new LabelLinePlanner(found, surface.hops, meter);
    };
    const graphMeter = (): Meter => this.missing(indexes.length > 0);
    const planner =
      labelsThatFit('exact') ??
      new GraphLinePlanner(() => this.visibilityGraph(), labelsThatFit('narrowed'), graphMeter, meter);
    if (!ground.rules.lines?.radius) return planner;
    const { bends, rate } = this.visibilityGraph();
    return new DiscEndsPlanner(planner, bends, rate, meter);
  }

  /** For lines over ground of one cost. */
  visibilityGraph(): VisibilityGraph {
    this.graph ??= VisibilityGraph.of(this.ground, this.surface, this.context.cache, this.context.meter);
    return this.graph;
  }

  private held(): BuiltIndex[] {
    return [...indexesOf(this.context.cache, this.ground.map.id, this.surface.family).values()];
  }

  private search(inRegionOf: (start: number) => CellTest, tally: Tally, meter: Meter): Planner {
    const { surface, ground, context } = this;
    const jumps = (): JumpGrid => JumpGrid.of(surface, context.cache, ground.map.base, context.meter);
    return new SearchPlanner(surface, inRegionOf, tally, meter, JumpGrid.suits(surface) ? jumps : undefined);
  }

  /** A meter that counts a miss. No index is built for one request's `avoid`, but any of the ground's would serve it. */
  private missing(hadGraph: boolean): Meter {
    const { surface, ground } = this;
    const { misses, meter } = this.context;
    if (misses === undefined || (surface !== ground.surface && this.held().length > 0)) return meter;
    const miss = misses.get(ground.name) ?? { traits: ground.traits, units: 0, hadGraph };
    miss.hadGraph &&= hadGraph;
    misses.set(ground.name, miss);
    return {
      spend(units) {
        miss.units += units;
        meter.spend(units);
      },
      reserve: (bytes) => meter.reserve(bytes),
    };
  }
}
