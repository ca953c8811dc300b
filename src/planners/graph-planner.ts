import { doneWithin, type Meter } from '../base/meter.js';
import { graphCosts } from '../indexes/live/cost-search.js';
import type { LiveGraph } from '../indexes/live/live-graph.js';
import { graphRoute } from '../indexes/live/route-search.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Tally } from '../search/tally.js';
import { nearestByCosts, type Planner } from './planner.js';
import { SearchPlanner } from './search-planner.js';

/** Many times what a small change takes to repair, unless the views from it are thousands of cells long. */
const FIRST_TURN_UNITS = 16_000;

/** Repairs a subgoal graph for the surface that it is aimed at, and searches it. */
export class GraphPlanner implements Planner {
  algorithm: Planner['algorithm'] = 'index';

  constructor(
    private readonly graph: LiveGraph,
    private readonly tally: Tally,
    private readonly meter: Meter,
  ) {}

  /** A long repair and A* take turns that double, so a route takes at most a few times as long as the quicker. */
  route(from: number, to: number, maxCost?: number): ReturnType<Planner['route']> {
    const { graph, tally, meter } = this;
    const anywhere = () => (): boolean => true;
    for (let units = FIRST_TURN_UNITS; !graph.isRepaired; units *= 2) {
      doneWithin(units, meter, (turn) => graph.repair(turn));
      if (graph.isRepaired) break;
      const found = doneWithin(units, meter, (turn) =>
        new SearchPlanner(graph.surface, anywhere, tally, turn).route(from, to, maxCost),
      );
      if (found === undefined) continue;
      this.algorithm = 'astar';
      return found;
    }
    return graphRoute(graph, from, to, meter) ?? 'unreachable';
  }

  nearest(from: number, cells: readonly number[]): Iterable<CellRoute> {
    return nearestByCosts(this, from, cells);
  }

  costs(sources: readonly number[], targets: readonly number[]): Float64Array {
    this.graph.repair(this.meter);
    return graphCosts(this.graph, sources, targets, this.meter);
  }
}
