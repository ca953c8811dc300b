import type { Meter } from '../base/meter.js';
import type { Index } from '../indexes/index.js';
import type { Fit } from '../indexes/origin.js';
import type { Surface } from '../movement/surface.js';
import type { Tally } from '../search/tally.js';
import { GraphPlanner } from './graph-planner.js';
import { CheckedPlanner, LabelPlanner } from './label-planners.js';
import type { Planner } from './planner.js';

export interface Means {
  readonly surface: Surface;
  /** Those of the surface's family, the longest-lived first. */
  readonly indexes: readonly Index[];
  readonly tally: Tally;
  readonly meter: Meter;
  /** Counts the work that labels for this very surface would have saved. */
  graphMeter(): Meter;
  search(): Planner;
}

/**
 * The fastest method that is exact on a surface:
 *
 * 1. labels that were built for it;
 * 2. labels from before some doors closed or walls rose, for each route that none of those touches;
 * 3. an index's subgoal graph, repaired for it, unless A* has the route before a long repair is done;
 * 4. A* over the cells.
 */
export function choosePlanner({ surface, indexes, tally, meter, graphMeter, search }: Means): Planner {
  const labelsThatFit = (fit: Fit): LabelPlanner | undefined => {
    const hierarchy = indexes.find(
      (index) => index.hierarchy && index.origin.fitFor(surface, meter) === fit,
    )?.hierarchy;
    return hierarchy && new LabelPlanner(hierarchy, surface, meter);
  };
  const withoutLabels = (): Planner => {
    for (const index of indexes) {
      const graph = index.graphFor(surface);
      if (graph) return new GraphPlanner(graph, tally, graphMeter());
    }
    return search();
  };

  const exact = labelsThatFit('exact');
  if (exact) return exact;
  const earlier = labelsThatFit('narrowed');
  return earlier ? new CheckedPlanner(earlier, surface, withoutLabels, meter) : withoutLabels();
}
