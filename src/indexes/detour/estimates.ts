import type { Meter } from '../../base/meter.js';
import { BEARINGS } from '../corners/axes.js';
import type { NodeCosts } from '../graph/node-costs.js';
import { ascend } from '../query/meeting.js';
import type { Patch } from './patch.js';

/** Stands for `Infinity` in the memo, where that means "not known yet". */
const NO_ROUTE = -1;

const WORK_PER_UNIT = 32;
const ARCS_PER_UNIT = 8;

/**
 * What the route from each node to one goal cost before the change, which is the least that it can cost now. Each is
 * read from the index when it is first wanted (Strasser and Zeitz, "A Fast and Tight Heuristic for A* in Road
 * Networks", 2021).
 */
export class Estimates {
  /** The costs to the goal from the nodes and hubs above it. */
  private readonly descents: Float64Array;
  private readonly goalQ: number;
  private readonly goalR: number;

  constructor(
    private readonly patch: Patch,
    private readonly goal: number,
    private readonly memo: NodeCosts,
    private readonly meter: Meter,
  ) {
    const { hierarchy } = patch;
    this.descents = ascend(hierarchy, hierarchy.backward, goal, meter).costs;
    this.goalQ = hierarchy.axes.qOf(goal);
    this.goalR = hierarchy.axes.rOf(goal);
    memo.clear();
  }

  at(node: number): number {
    const known = this.memo.costs[node];
    if (known !== Infinity) return known === NO_ROUTE ? Infinity : known;
    const { coreSize, nodeCount } = this.patch.hierarchy;
    const cost = node < coreSize ? this.byLabel(node) : node < nodeCount ? this.byArcs(node) : this.bySight(node);
    this.memo.lower(node, cost === Infinity ? NO_ROUTE : cost);
    return cost;
  }

  private byLabel(node: number): number {
    const { descents } = this;
    const { sectors, hubs, costs } = this.patch.hierarchy.forward.labels;
    const first = sectors[node * BEARINGS];
    const end = sectors[(node + 1) * BEARINGS];
    this.meter.spend((end - first) / WORK_PER_UNIT);
    let best = descents[node];
    for (let entry = first; entry < end; entry++) {
      const cost = costs[entry] + descents[hubs[entry]];
      if (cost < best) best = cost;
    }
    return best;
  }

  /** The arc that heads most nearly for the goal goes first, and its cost rules out most of the others unread. */
  private byArcs(node: number): number {
    const { starts, ends, heads, costs } = this.patch.hierarchy.forward.arcs;
    this.meter.spend(1 + (ends[node] - starts[node]) / ARCS_PER_UNIT);
    let likeliest = -1;
    let least = this.descents[node];
    for (let arc = starts[node]; arc < ends[node]; arc++) {
      const bound = costs[arc] + this.leastFrom(heads[arc]);
      if (bound >= least) continue;
      least = bound;
      likeliest = arc;
    }
    if (likeliest < 0) return least;
    let best = Math.min(this.descents[node], costs[likeliest] + this.at(heads[likeliest]));
    for (let arc = starts[node]; arc < ends[node]; arc++) {
      if (costs[arc] + this.leastFrom(heads[arc]) < best) best = Math.min(best, costs[arc] + this.at(heads[arc]));
    }
    return best;
  }

  private leastFrom(node: number): number {
    return this.patch.hierarchy.leastCost(node, this.goalQ, this.goalR);
  }

  /** A new corner was a plain cell to the index. */
  private bySight(node: number): number {
    const { hierarchy } = this.patch;
    const { sight } = hierarchy;
    const cell = this.patch.cellOf(node);
    const cost = hierarchy.surface.costAt(cell);
    let best = hierarchy.plainCost(cell, this.goal);
    sight.look(hierarchy.axes.spotOf(cell));
    this.meter.spend(sight.count + sight.effort / WORK_PER_UNIT);
    for (let seen = 0; seen < sight.count; seen++) {
      best = Math.min(best, sight.distances[seen] * cost + this.at(hierarchy.nodeAt(sight.spots[seen])));
    }
    return best;
  }
}
