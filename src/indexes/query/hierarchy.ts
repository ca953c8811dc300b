import type { Meter } from '../../base/meter.js';
import { type Arcs, findArc, gapless, HOP, IN_SIGHT } from '../graph/arcs.js';
import type { IndexParts, Labels } from '../index-format.js';
import { BEARINGS } from '../subgoals/axes.js';
import type { Turns } from '../subgoals/turns.js';

/** The hierarchy as one end of a route sees it: forward from the start, or backward from the goal. */
export interface UpwardGraph {
  readonly arcs: Arcs;
  readonly labels: Labels;
}

/** Hears of the nodes by which an end joins the graph, and the bearings along which a route may go on from each. */
export interface Entrance {
  enter(node: number, cost: number, onward: number): void;
}

/** Follows a way from node to node. */
export interface Walker {
  walkTo(node: number): void;
  hopTo(node: number): void;
}

/** The contracted and labelled graph of an index. An `End` is where a route starts or stops. */
export abstract class Hierarchy<End> {
  readonly forward: UpwardGraph;
  readonly backward: UpwardGraph;
  readonly nodeCount: number;
  /** Nodes below this number are the core, and have labels. The rest have upward arcs. */
  readonly coreSize: number;
  /** By node, for the turns that the labels' trees hold. */
  readonly cells: Int32Array;

  protected constructor(
    parts: IndexParts,
    readonly turns: Turns,
  ) {
    this.forward = { arcs: gapless(parts.forwardArcs), labels: parts.forwardLabels };
    const isSymmetric = parts.backwardArcs.starts.length === 0;
    this.backward = isSymmetric ? this.forward : { arcs: gapless(parts.backwardArcs), labels: parts.backwardLabels };
    this.nodeCount = turns.shapes.length;
    this.coreSize = ((parts.forwardLabels.sectors.length - 1) / BEARINGS) | 0;
    this.cells = parts.geometry.cells;
  }

  /** What the way between two ends costs that passes no node, or `Infinity` when there is none. */
  abstract plainCost(from: End, to: End, meter: Meter): number;

  /** Whether nothing can be cheaper than a plain way to this end. */
  abstract isPlainBest(to: End): boolean;

  /** Finds the nodes in sight of an end. Knowing the route's `other` end, it may leave out some that cannot matter. */
  abstract look(end: End, other: End | undefined, entrance: Entrance, meter: Meter): void;

  /** Whether `look` leaves out the same nodes for this `other` end as for any of which this holds. */
  isInTheOpen(_end: End): boolean {
    return false;
  }

  /** Writes down the two coordinates by which `leastCost` knows an end. */
  abstract locate(end: End, place: Float64Array): void;

  /** No route between a node and a place costs less. */
  abstract leastCost(node: number, place: Float64Array): number;

  /** The upward graph of a route's other end. */
  against(upward: UpwardGraph): UpwardGraph {
    return upward === this.forward ? this.backward : this.forward;
  }

  /** A shortcut's two halves are the arcs that its middle node kept. */
  followArc(tail: number, middle: number, head: number, walker: Walker): void {
    if (middle === IN_SIGHT) walker.walkTo(head);
    else if (middle === HOP) walker.hopTo(head);
    else {
      const into = this.backward.arcs;
      const outOf = this.forward.arcs;
      this.followArc(tail, into.middles[findArc(into, middle, tail)], middle, walker);
      this.followArc(middle, outOf.middles[findArc(outOf, middle, head)], head, walker);
    }
  }
}
