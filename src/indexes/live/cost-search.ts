import type { Meter } from '../../base/meter.js';
import { doubled } from '../doubled.js';
import { ROUNDING } from '../graph/arcs.js';
import { BucketQueue } from '../graph/bucket-queue.js';
import { NodeCosts } from '../graph/node-costs.js';
import { Scratch } from '../query/scratch.js';
import { BEARINGS } from '../subgoals/axes.js';
import { ALL_BEARINGS } from '../subgoals/turns.js';
import type { Legs, LiveGraph } from './live-graph.js';
import { BEARING_BITS, BEARING_MASK } from './node-table.js';

const LEGS_PER_UNIT = 64;
const ARCS_PER_UNIT = 32;
const BYTES_A_LEG = 32;
const BYTES_AN_ARC = 16;
/** While some target is not yet reached, the search looks at them all each time that it has grown by this. */
const GROWTH = 1.5;

const scratch = new Scratch(NodeCosts.BYTES_PER_NODE + 16, (room) => ({
  reached: new NodeCosts(room),
  /** The bearings along which the search has yet to go on from each node. */
  onwards: new Uint16Array(room),
  /** The bearings along which a target is in sight. */
  goalBearings: new Uint16Array(room),
  /** Where each node's useful arcs are, counted from 1; 0 until they are listed. */
  starts: new Int32Array(room),
  ends: new Int32Array(room),
  /** The nodes whose `goalBearings` or `starts` the next search has to clear. */
  touched: [] as number[],
  queue: new BucketQueue(),
}));

/** The cost from each source to each target, a row for each source, by one search from each cell of the shorter list. */
export function graphCosts(
  graph: LiveGraph,
  sources: readonly number[],
  targets: readonly number[],
  meter: Meter,
): Float64Array {
  const backward = targets.length < sources.length;
  const [origins, others] = backward ? [targets, sources] : [sources, targets];
  const search = new CostSearch(graph, others, backward, meter);
  const matrix = new Float64Array(sources.length * targets.length);
  for (const [place, origin] of origins.entries()) {
    search.costsFrom(origin).forEach((cost, at) => {
      matrix[backward ? at * targets.length + place : place * targets.length + at] = cost;
    });
  }
  return matrix;
}

/**
 * Dijkstra's algorithm over a repaired graph, by taut turns only, from one cell after another to the same goals. It may
 * go `backward`, against the moves. Most arcs lead to a dead end, so the first search to reach a node lists its useful
 * arcs for all the rest. A thread has one at a time.
 */
class CostSearch {
  private readonly arrays: ReturnType<typeof scratch.withRoom>;
  private readonly legs: readonly Legs[];
  private legCount = 0;
  /** By useful arc. `turns` has the bearing on which it sets out as a set, and in its upper half those that may follow. */
  private heads = new Int32Array(256);
  private turns = new Int32Array(256);
  private costs = new Float64Array(256);
  private arcCount = 1;

  constructor(
    private readonly graph: LiveGraph,
    private readonly goals: readonly number[],
    private readonly backward: boolean,
    private readonly meter: Meter,
  ) {
    this.arrays = scratch.withRoom(graph.nodes.room, meter);
    const { goalBearings, starts, touched } = this.arrays;
    for (const node of touched.splice(0)) goalBearings[node] = starts[node] = 0;
    this.legs = goals.map((cell): Legs => {
      const legs = graph.legsOf(cell, meter);
      this.legCount += legs.nodes.length;
      meter.reserve(this.legCount * BYTES_A_LEG);
      for (const [leg, node] of legs.nodes.entries()) {
        if (goalBearings[node] === 0) touched.push(node);
        goalBearings[node] |= legs.backs[leg];
      }
      return legs;
    });
  }

  costsFrom(origin: number): Float64Array {
    const { graph, goals, meter } = this;
    const costs = new Float64Array(goals.length);
    let farthest = 1;
    for (const [at, goal] of goals.entries()) {
      costs[at] = this.backward ? graph.plainCost(goal, origin) : graph.plainCost(origin, goal);
      farthest = Math.max(farthest, graph.axes.distance(origin, goal));
    }
    this.start(graph.legsOf(origin, meter));
    for (let settled = 0, horizon = farthest * graph.surface.leastCost; ; ) {
      const hasMore = this.settleBelow(horizon);
      meter.spend(goals.length + this.legCount / LEGS_PER_UNIT);
      const dearest = this.lowerToLegs(costs, settled);
      if (!hasMore || dearest <= horizon) return costs;
      settled = horizon;
      horizon = dearest === Infinity ? GROWTH * horizon : dearest;
    }
  }

  private start(legs: Legs): void {
    const { reached, onwards, queue } = this.arrays;
    reached.clear();
    // No arc is cheaper, so a node is seldom reached again after it has been left.
    queue.clear(this.graph.surface.leastCost);
    for (const [leg, node] of legs.nodes.entries()) {
      reached.lower(node, legs.costs[leg]);
      onwards[node] = legs.onwards[leg];
      queue.push(legs.costs[leg], node);
    }
  }

  /** False once no node is left. */
  private settleBelow(horizon: number): boolean {
    const { reached, onwards, starts, ends, queue } = this.arrays;
    const soFars = reached.costs;
    while (queue.hasBelow(horizon)) {
      const node = queue.pop();
      const onward = onwards[node];
      if (onward === 0) continue;
      if (starts[node] === 0) this.listArcs(node);
      const { heads, turns, costs } = this;
      const soFar = soFars[node];
      const end = ends[node];
      onwards[node] = 0;
      this.meter.spend(1 + (((end - starts[node]) / ARCS_PER_UNIT) | 0));
      for (let arc = starts[node]; arc < end; arc++) {
        if ((turns[arc] & onward) === 0) continue;
        const head = heads[arc];
        const cost = soFar + costs[arc];
        if (cost * ROUNDING >= soFars[head]) continue;
        reached.lower(head, cost);
        onwards[head] = turns[arc] >>> BEARINGS;
        if (onwards[head] !== 0) queue.push(cost, head);
      }
    }
    return queue.size > 0;
  }

  /** Lowers each goal's cost that is not yet `settled` to the cheapest way so far over its legs, and returns the dearest. */
  private lowerToLegs(found: Float64Array, settled: number): number {
    const soFars = this.arrays.reached.costs;
    let dearest = 0;
    for (let at = 0; at < found.length; at++) {
      if (found[at] <= settled) continue;
      const { nodes, costs } = this.legs[at];
      let least = found[at];
      for (let leg = 0; leg < nodes.length; leg++) {
        if (soFars[nodes[leg]] + costs[leg] < least) least = soFars[nodes[leg]] + costs[leg];
      }
      found[at] = least;
      dearest = Math.max(dearest, least);
    }
    return dearest;
  }

  private listArcs(node: number): void {
    const { graph, backward, meter } = this;
    const { nodes, axes, surface, taut } = graph;
    const { goalBearings, starts, ends, touched } = this.arrays;
    const first = this.arcCount;
    nodes.findArcs(node, graph.sight, meter);
    // Finding the arcs of their heads may move them.
    const arcs = nodes.arcs.slice(nodes.arcStarts[node], nodes.arcEnds[node]);
    meter.spend(2 + arcs.length / 8);
    for (let at = 0; at < arcs.length; at++) {
      const bearing = arcs[at] & BEARING_MASK;
      const head = arcs[at] >> BEARING_BITS;
      const back = axes.reverse(bearing);
      nodes.findArcs(head, graph.sight, meter);
      const next = taut[nodes.shapes[head] * BEARINGS + back];
      if ((next & (nodes.exits[head] | goalBearings[head])) === 0) continue;
      if (surface.hasBans && graph.isBanned(node, head, backward ? back : bearing)) continue;
      const arc = this.addArc(head, 1 << bearing, next & nodes.exits[head]);
      this.costs[arc] = nodes.distance(node, head) * nodes.costs[backward ? node : head];
    }
    const cell = nodes.cells[node];
    for (const hop of nodes.hasHops[node] ? (backward ? surface.hopsInto(cell) : surface.hopsFrom(cell)) : []) {
      const arc = this.addArc(nodes.numberAt(axes.spotOf(backward ? hop.from : hop.to)), ALL_BEARINGS, ALL_BEARINGS);
      this.costs[arc] = hop.cost;
    }
    touched.push(node);
    starts[node] = first;
    ends[node] = this.arcCount;
  }

  private addArc(head: number, bearings: number, next: number): number {
    if (this.arcCount === this.heads.length) {
      this.meter.reserve(2 * this.arcCount * BYTES_AN_ARC);
      [this.heads, this.turns, this.costs] = [doubled(this.heads), doubled(this.turns), doubled(this.costs)];
    }
    this.heads[this.arcCount] = head;
    this.turns[this.arcCount] = bearings | (next << BEARINGS);
    return this.arcCount++;
  }
}
