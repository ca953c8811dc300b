import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { LineIndex } from '../indexes/lines/line-index.js';
import type { VisibilityGraph } from '../indexes/lines/visibility-graph.js';
import type { Fit } from '../indexes/origin.js';
import { type LineRoute, walkedSegments } from '../lines/line-route.js';
import { pinchAt } from '../lines/trace.js';
import type { Surface } from '../movement/surface.js';
import type { Planner } from './planner.js';

/** A way of finding routes at any angle on one surface, between usable points of the plane. */
export interface LinePlanner {
  readonly algorithm: Planner['algorithm'];
  route(from: Point, to: Point): LineRoute | undefined;
  /** A row for each source; `Infinity` where there is no route. */
  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array;
}

export interface LineMeans {
  readonly surface: Surface;
  /** Those of the surface's family. */
  readonly indexes: readonly LineIndex[];
  readonly meter: Meter;
  /** The surface's own. */
  graph(): VisibilityGraph;
  /** Counts the work that labels for this very surface would have saved. */
  graphMeter(): Meter;
}

/**
 * The fastest method for lines over ground of one cost:
 *
 * 1. labels that were built for the surface;
 * 2. labels from before some doors closed or walls rose, for each line that is still clear;
 * 3. A* over the visibility graph, which is found as it goes.
 */
export function chooseLinePlanner({ surface, indexes, meter, graph, graphMeter }: LineMeans): LinePlanner {
  const thatFits = (fit: Fit): LineIndex | undefined =>
    indexes.find(({ origin }) => origin.fitFor(surface, meter) === fit);
  const exact = thatFits('exact');
  if (exact) {
    return {
      algorithm: 'index',
      route: (from, to) => exact.route(from, to, surface.hops, meter),
      costs: (sources, targets) => exact.costs(sources, targets, meter),
    };
  }
  const earlier = thatFits('narrowed');
  return {
    algorithm: 'index',
    route(from, to) {
      const route = earlier?.route(from, to, surface.hops, meter);
      return earlier && (route === undefined || stands(route, graph(), meter))
        ? route
        : graph().route(from, to, graphMeter());
    },
    costs: (sources, targets) => graph().costs(sources, targets, graphMeter()),
  };
}

function stands(route: LineRoute, { bends }: VisibilityGraph, meter: Meter): boolean {
  const { points, hops } = route;
  return (
    hops.every(({ hop }) => bends.nodeAtHopEnd(hop.from) >= 0 && bends.nodeAtHopEnd(hop.to) >= 0) &&
    walkedSegments(route).every(
      (at) =>
        bends.isClear(points[at], points[at + 1], meter) &&
        (at === 0 || pinchAt(bends.surface, points[at - 1], points[at], points[at + 1]) === NO_CELL),
    )
  );
}
