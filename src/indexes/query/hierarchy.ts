import type { Surface } from '../../movement/surface.js';
import { type Arcs, gapless } from '../graph/arcs.js';
import type { Geometry, IndexParts, Labels } from '../index-format.js';
import { Axes, BEARINGS } from '../subgoals/axes.js';
import { Sight } from '../subgoals/sight.js';
import { hasSpot, rankOfSpot } from '../subgoals/spot-set.js';
import type { Turns } from '../subgoals/turns.js';
import { tautTurns } from '../subgoals/turns.js';

/** The hierarchy as one end of a route sees it: forward from the start, or backward from the goal. */
export interface UpwardGraph {
  readonly arcs: Arcs;
  readonly labels: Labels;
}

/** An index's arrays, with the surface that they describe. */
export class Hierarchy {
  readonly axes: Axes;
  readonly sight: Sight;
  readonly geometry: Geometry;
  readonly turns: Turns;
  readonly forward: UpwardGraph;
  readonly backward: UpwardGraph;
  readonly nodeCount: number;
  /** Nodes below this number are the core, and have labels. The rest have upward arcs. */
  readonly coreSize: number;
  /** No route costs less than this for each unit of distance between its ends. */
  readonly leastRate: number;

  constructor(
    parts: IndexParts,
    readonly surface: Surface,
  ) {
    this.geometry = parts.geometry;
    this.axes = new Axes(surface.lattice, surface.moves);
    this.sight = new Sight(this.axes, this.geometry.runs, this.geometry.leaps);
    this.turns = { shapes: this.geometry.shapes, taut: tautTurns(surface.moves) };
    this.forward = { arcs: gapless(parts.forwardArcs), labels: parts.forwardLabels };
    const isSymmetric = parts.backwardArcs.starts.length === 0;
    this.backward = isSymmetric ? this.forward : { arcs: gapless(parts.backwardArcs), labels: parts.backwardLabels };
    this.leastRate = surface.hops.all.reduce(
      (least, { from, to, cost }) => Math.min(least, cost / this.axes.distance(from, to)),
      surface.leastCost,
    );
    this.nodeCount = this.geometry.shapes.length;
    this.coreSize = ((parts.forwardLabels.sectors.length - 1) / BEARINGS) | 0;
  }

  /** The upward graph of a route's other end. */
  against(upward: UpwardGraph): UpwardGraph {
    return upward === this.forward ? this.backward : this.forward;
  }

  /** Whether a cell is plain and has no wall beside it. Such a cell lies behind no dead end. */
  isInTheOpen(cell: number): boolean {
    return this.surface.movesFrom(cell) === (1 << this.axes.moves) - 1 && !this.isNode(this.axes.spotOf(cell));
  }

  isNode(spot: number): boolean {
    return hasSpot(this.geometry.nodeSpots, spot);
  }

  nodeAt(spot: number): number {
    return this.geometry.nodesByRank[rankOfSpot(this.geometry.nodeSpots, spot)];
  }

  qOf(node: number): number {
    return this.geometry.places[2 * node];
  }

  rOf(node: number): number {
    return this.geometry.places[2 * node + 1];
  }

  cellOf(node: number): number {
    return this.geometry.cells[node];
  }

  /** No route between a node and a place costs less. */
  leastCost(node: number, q: number, r: number): number {
    return this.leastRate * this.axes.lengthOf(q - this.qOf(node), r - this.rOf(node));
  }

  /** What the way between two cells costs that passes no node, or `Infinity` when there is none. */
  plainCost(from: number, to: number): number {
    return this.sight.plainDistance(from, to) * this.surface.costAt(to);
  }
}
