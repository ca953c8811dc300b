import { doneWithin, Gauge, type Meter } from '../base/meter.js';
import { graphCosts } from '../indexes/live/cost-search.js';
import type { LiveGraph } from '../indexes/live/live-graph.js';
import { graphRoute } from '../indexes/live/route-search.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { nearestByCosts, type Planner } from './planner.js';

/** Many times what a small change takes to repair, unless the views from it are thousands of cells long. */
const FIRST_TURN_UNITS = 16_000;
/** A repair serves later questions too, whereas a search that does not finish is wasted. */
const SEARCH_SHARE = 1 / 4;

/** Repairs a subgoal graph for a surface and searches it, unless a search of the cells is quicker than the repair. */
export class GraphPlanner implements Planner {
  algorithm: Planner['algorithm'] = 'index';

  constructor(
    private readonly graph: LiveGraph,
    private readonly surface: Surface,
    private readonly mapId: string,
    private readonly searchBy: (meter: Meter) => Planner,
    private readonly meter: Meter,
  ) {}

  /**
   * The graph is left to the map that has it until searches for another have taken as long as moving it would, so copies
   * that are asked in turn do not tear it to and fro. Then the repair and the search take turns that double.
   */
  route(from: number, to: number, maxCost?: number): ReturnType<Planner['route']> {
    const { graph, surface, mapId, meter } = this;
    const searchWithin = (units: number, own: Meter): ReturnType<Planner['route']> | undefined => {
      const found = doneWithin(units, own, (turn) => this.searchBy(turn).route(from, to, maxCost));
      if (found !== undefined) this.algorithm = 'astar';
      return found;
    };
    const patience = graph.patienceFor(surface, mapId);
    if (patience > 0) {
      const waited = new Gauge(meter);
      const found = searchWithin(patience, waited);
      graph.noteWait(waited.spent);
      if (found !== undefined) return found;
    }
    graph.aimAt(surface, mapId);
    for (let units = FIRST_TURN_UNITS; !graph.isRepaired; units *= 2) {
      doneWithin(units, meter, (turn) => graph.repair(turn));
      const found = graph.isRepaired ? undefined : searchWithin(units * SEARCH_SHARE, meter);
      if (found !== undefined) return found;
    }
    return graphRoute(graph, from, to, meter) ?? 'unreachable';
  }

  nearest(from: number, cells: readonly number[]): Iterable<CellRoute> {
    return nearestByCosts(this, from, cells);
  }

  costs(sources: readonly number[], targets: readonly number[]): Float64Array {
    this.graph.aimAt(this.surface, this.mapId);
    this.graph.repair(this.meter);
    return graphCosts(this.graph, sources, targets, this.meter);
  }
}
