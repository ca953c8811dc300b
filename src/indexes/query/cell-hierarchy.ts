import type { Meter } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import type { Geometry, IndexParts } from '../index-format.js';
import { Axes } from '../subgoals/axes.js';
import { Sight } from '../subgoals/sight.js';
import { hasSpot, rankOfSpot } from '../subgoals/spot-set.js';
import { ALL_BEARINGS, onwardBearings, tautTurns } from '../subgoals/turns.js';
import { type Entrance, Hierarchy } from './hierarchy.js';

const RUNS_PER_UNIT = 16;

/** The hierarchy over a subgoal graph, whose routes run between cells. */
export class CellHierarchy extends Hierarchy<number> {
  readonly axes: Axes;

  private readonly sight: Sight;
  private readonly geometry: Geometry;
  /** No route costs less than this for each unit of distance between its ends. */
  private readonly leastRate: number;

  constructor(
    parts: IndexParts,
    readonly surface: Surface,
  ) {
    super(parts, { shapes: parts.geometry.shapes, taut: tautTurns(surface.moves) });
    this.geometry = parts.geometry;
    this.axes = new Axes(surface.lattice, surface.moves);
    this.sight = new Sight(this.axes, this.geometry.runs, this.geometry.leaps);
    this.leastRate = surface.hops.all.reduce(
      (least, { from, to, cost }) => Math.min(least, cost / this.axes.distance(from, to)),
      surface.leastCost,
    );
  }

  plainCost(from: number, to: number): number {
    return this.sight.plainDistance(from, to) * this.surface.costAt(to);
  }

  isPlainBest(to: number): boolean {
    return this.surface.costAt(to) === this.leastRate;
  }

  look(cell: number, other: number | undefined, entrance: Entrance, meter: Meter): void {
    const { axes, sight, turns } = this;
    const spot = axes.spotOf(cell);
    if (this.isNode(spot)) {
      entrance.enter(this.nodeAt(spot), 0, ALL_BEARINGS);
      return;
    }
    const rate = this.surface.costAt(cell);
    sight.look(spot, ALL_BEARINGS, other !== undefined && this.isInTheOpen(other));
    const { spots, distances, bearings, count } = sight;
    meter.spend(count / 2 + sight.effort / RUNS_PER_UNIT);
    for (let seen = 0; seen < count; seen++) {
      const node = this.nodeAt(spots[seen]);
      entrance.enter(node, distances[seen] * rate, onwardBearings(turns, node, axes.reverse(bearings[seen])));
    }
  }

  locate(cell: number, place: Float64Array): void {
    place[0] = this.axes.qOf(cell);
    place[1] = this.axes.rOf(cell);
  }

  leastCost(node: number, place: Float64Array): number {
    return this.leastRate * this.axes.lengthOf((place[0] | 0) - this.qOf(node), (place[1] | 0) - this.rOf(node));
  }

  qOf(node: number): number {
    return this.geometry.places[2 * node];
  }

  rOf(node: number): number {
    return this.geometry.places[2 * node + 1];
  }

  /** Whether a cell is plain and has no wall beside it. Such a cell lies behind no dead end. */
  override isInTheOpen(cell: number): boolean {
    return this.surface.movesFrom(cell) === (1 << this.axes.moves) - 1 && !this.isNode(this.axes.spotOf(cell));
  }

  private isNode(spot: number): boolean {
    return hasSpot(this.geometry.nodeSpots, spot);
  }

  private nodeAt(spot: number): number {
    return this.geometry.nodesByRank[rankOfSpot(this.geometry.nodeSpots, spot)];
  }
}
