import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { LineIndex } from '../indexes/lines/line-index.js';
import type { VisibilityGraph } from '../indexes/lines/visibility-graph.js';
import { costMatrix } from '../indexes/query/many-to-many.js';
import { type LineRoute, walkedSegments } from '../lines/line-route.js';
import { pinchAt } from '../lines/trace.js';
import type { Hops } from '../movement/hops.js';
import type { Labels, Planner } from './planner.js';

/** A way of finding routes at any angle on one surface, between usable points of the plane. */
export interface LinePlanner {
  readonly algorithm: Planner['algorithm'];
  route(from: Point, to: Point): LineRoute | undefined;
  /** A row for each source; `Infinity` where there is no route. */
  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array;
  /** Its labels, unless it has more to do at one of these ends than to read them. */
  labels?(ends: readonly Point[]): Labels<Point> | undefined;
}

/** Reads the answers off an index's labels. */
export class LabelLinePlanner implements LinePlanner {
  readonly algorithm = 'index';

  /** `hops` are the index's own, under their names. */
  constructor(
    readonly index: LineIndex,
    private readonly hops: Hops,
    private readonly meter: Meter,
  ) {}

  route(from: Point, to: Point): LineRoute | undefined {
    return this.index.route(from, to, this.hops, this.meter);
  }

  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array {
    return costMatrix(this.index, sources, targets, this.meter);
  }

  labels(): Labels<Point> {
    return { hierarchy: this.index };
  }
}

/** Searches the visibility graph, unless the labels of a surface with fewer walls give a line that is still clear. */
export class GraphLinePlanner implements LinePlanner {
  readonly algorithm = 'index';

  /** `graphMeter` counts the work that labels for this very surface would have saved. */
  constructor(
    private readonly graph: () => VisibilityGraph,
    private readonly earlier: LabelLinePlanner | undefined,
    private readonly graphMeter: () => Meter,
    private readonly meter: Meter,
  ) {}

  route(from: Point, to: Point): LineRoute | undefined {
    const { earlier } = this;
    const route = earlier?.route(from, to);
    if (earlier && (route === undefined || stands(route, this.graph(), this.meter))) return route;
    return this.graph().route(from, to, this.graphMeter());
  }

  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array {
    return this.graph().costs(sources, targets, this.graphMeter());
  }

  labels(): Labels<Point> | undefined {
    const { earlier } = this;
    if (earlier === undefined) return undefined;
    const holdBetween = (from: Point, to: Point): boolean => {
      const route = earlier.route(from, to);
      return route === undefined || stands(route, this.graph(), this.meter);
    };
    return { hierarchy: earlier.index, holdBetween };
  }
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
