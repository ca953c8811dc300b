import type { Meter } from '../../base/meter.js';
import { ROUNDING } from '../graph/arcs.js';
import { MinHeap } from '../graph/min-heap.js';
import { NO_NODE, NodeCosts } from '../graph/node-costs.js';
import { Scratch } from '../query/scratch.js';
import { BEARINGS } from '../subgoals/axes.js';
import { ALL_BEARINGS, tautTurns, trustsTurns } from '../subgoals/turns.js';
import type { LiveGraph } from './live-graph.js';
import { BEARING_BITS, BEARING_MASK } from './node-table.js';

/** Among nodes that are equally promising, this has the one nearest the goal go first. */
const TIE_BREAK = 1 + 1e-10;
const ARCS_PER_UNIT = 24;
const EVERY_TURN = new Uint16Array(256 * BEARINGS).fill(ALL_BEARINGS);

const scratch = new Scratch(2 * NodeCosts.BYTES_PER_NODE + 8, (room) => ({
  reached: new NodeCosts(room),
  /** What the rest of the way costs from the nodes that a goal has in sight. */
  goals: new NodeCosts(room),
  /** Twice the node before, plus 1 if the way from there is a hop. */
  parents: new Int32Array(room),
  /** The bearings along which the search has yet to go on from each node. */
  onwards: new Uint16Array(room),
  /** The bearings along which a goal is in sight. */
  goalBearings: new Uint16Array(room),
  queue: new MinHeap(),
}));

/** The nodes that a cell has in sight, or the cell's own node. */
export interface Legs {
  readonly nodes: readonly number[];
  readonly costs: readonly number[];
  /** From each node toward the cell; `NO_BEARING` for the cell's own. */
  readonly bearings: readonly number[];
}

const NO_BEARING = -1;

/**
 * A* over a repaired graph, or without `aimAt` Dijkstra's algorithm, by taut turns only. It may go `backward`, against
 * the moves. A thread has one at a time.
 */
export class GraphSearch {
  /** The cheapest way to the goal so far, and its last node. */
  bestCost = Infinity;
  bestNode = NO_NODE;

  private readonly arrays: ReturnType<typeof scratch.withRoom>;
  private readonly taut: Uint16Array;
  private readonly leastRate: number;
  private isAimed = false;
  private goalQ = 0;
  private goalR = 0;

  constructor(
    private readonly graph: LiveGraph,
    private readonly meter: Meter,
    private readonly backward = false,
  ) {
    const { surface } = graph;
    this.arrays = scratch.withRoom(graph.nodes.room, meter);
    this.taut = trustsTurns(surface, graph.dearestHop) ? tautTurns(surface.moves) : EVERY_TURN;
    this.leastRate = Math.min(surface.leastCost, graph.leastHopRate);
    const { goals, goalBearings } = this.arrays;
    for (let at = 0; at < goals.count; at++) goalBearings[goals.reached[at]] = 0;
    goals.clear();
  }

  legsOf(cell: number): Legs {
    const { axes, nodes, sight, surface } = this.graph;
    const spot = axes.spotOf(cell);
    const own = nodes.nodeAt(spot);
    if (own !== NO_NODE) return { nodes: [own], costs: [0], bearings: [NO_BEARING] };
    sight.look(spot);
    this.spend(sight.units);
    const legs: { [List in keyof Legs]: number[] } = { nodes: [], costs: [], bearings: [] };
    // A plain cell costs what all in its sight do.
    const cost = surface.costAt(cell);
    for (let seen = 0; seen < sight.count; seen++) {
      legs.nodes.push(nodes.numberAt(sight.spots[seen]));
      legs.costs.push(sight.distances[seen] * cost);
      legs.bearings.push(axes.reverse(sight.bearings[seen]));
    }
    return legs;
  }

  /** Has the search reach these nodes even where they are dead ends. */
  addGoal({ nodes, costs, bearings }: Legs): void {
    const { goals, goalBearings } = this.arrays;
    for (let leg = 0; leg < nodes.length; leg++) {
      goals.lower(nodes[leg], costs[leg]);
      goalBearings[nodes[leg]] |= bearings[leg] === NO_BEARING ? ALL_BEARINGS : 1 << bearings[leg];
    }
  }

  /** Heads for the one goal that was added, and stops when nothing can beat the best way there, or `known`. */
  aimAt(cell: number, known: number): void {
    const { axes, landmarks, surface } = this.graph;
    const { goals } = this.arrays;
    landmarks.aimAt(goals.reached, goals.count, goals.costs, surface.leastCost);
    this.isAimed = true;
    this.bestCost = known;
    this.goalQ = axes.qOf(cell);
    this.goalR = axes.rOf(cell);
  }

  /** Forgets all that an earlier start reached. */
  start({ nodes, costs, bearings }: Legs): void {
    this.arrays.reached.clear();
    this.arrays.queue.size = 0;
    for (let leg = 0; leg < nodes.length; leg++) {
      const onward = bearings[leg] === NO_BEARING ? ALL_BEARINGS : this.onwardFrom(nodes[leg], bearings[leg]);
      this.offer(nodes[leg], costs[leg], NO_NODE, onward);
    }
  }

  /** Settles every node whose key is below `horizon` and the best cost. False once none is left. */
  goOn(horizon = Infinity): boolean {
    const { queue, onwards } = this.arrays;
    while (queue.size > 0 && queue.leastKey < horizon && queue.leastKey < this.bestCost) {
      const node = queue.pop();
      if (onwards[node] !== 0) this.expand(node);
    }
    return queue.size > 0;
  }

  /** The cheapest way so far over any of some legs. */
  costOver({ nodes, costs }: Legs): number {
    const reached = this.arrays.reached.costs;
    let least = Infinity;
    for (let leg = 0; leg < nodes.length; leg++) {
      const cost = reached[nodes[leg]] + costs[leg];
      if (cost < least) least = cost;
    }
    return least;
  }

  /** From the start on: each node of the best way, and whether a hop leads to it. */
  bestWay(): [node: number, byHop: boolean][] {
    const { parents } = this.arrays;
    const way: [number, boolean][] = [];
    for (let node = this.bestNode; node !== NO_NODE; node = parents[node] >> 1) {
      way.push([node, parents[node] >= 0 && (parents[node] & 1) === 1]);
    }
    return way.reverse();
  }

  private expand(node: number): void {
    const { graph, taut, backward } = this;
    const { nodes, axes, surface } = graph;
    const { reached, onwards, goalBearings } = this.arrays;
    nodes.findArcs(node, graph.sight, this);
    const { arcs, costs, shapes, exits } = nodes;
    const [first, end] = [nodes.arcStarts[node], nodes.arcEnds[node]];
    const onward = onwards[node];
    const soFar = reached.costs[node];
    onwards[node] = 0;
    this.spend(1 + (end - first) / ARCS_PER_UNIT);
    for (let arc = first; arc < end; arc++) {
      const bearing = arcs[arc] & BEARING_MASK;
      if (((onward >> bearing) & 1) === 0) continue;
      const head = arcs[arc] >> BEARING_BITS;
      const next = taut[shapes[head] * BEARINGS + axes.reverse(bearing)];
      if ((next & (exits[head] | goalBearings[head])) === 0) continue;
      const cost = soFar + nodes.distance(node, head) * costs[backward ? node : head];
      if (cost * ROUNDING >= reached.costs[head] || (surface.hasBans && this.isBanned(node, head, bearing))) continue;
      this.offer(head, cost, 2 * node, next);
    }
    if (nodes.hasHops[node]) this.hopFrom(node, soFar);
  }

  private hopFrom(node: number, soFar: number): void {
    const { nodes, axes, surface } = this.graph;
    const cell = nodes.cells[node];
    for (const { from, to, cost } of this.backward ? surface.hopsInto(cell) : surface.hopsFrom(cell)) {
      const head = nodes.numberAt(axes.spotOf(this.backward ? from : to));
      this.spend(2);
      if ((soFar + cost) * ROUNDING < this.arrays.reached.costs[head])
        this.offer(head, soFar + cost, 2 * node + 1, ALL_BEARINGS);
    }
  }

  /** All round a ban are nodes, so only an arc of one move can meet it. */
  private isBanned(node: number, head: number, bearing: number): boolean {
    const { nodes, axes, surface } = this.graph;
    const { latticeNumber } = axes.directions[(this.backward ? axes.reverse(bearing) : bearing) >> 1];
    return (((surface.bansAt(nodes.cells[node]) | surface.bansAt(nodes.cells[head])) >> latticeNumber) & 1) === 1;
  }

  private offer(node: number, cost: number, parent: number, onward: number): void {
    const { reached, goals, parents, onwards, queue } = this.arrays;
    reached.lower(node, cost);
    parents[node] = parent;
    onwards[node] = onward;
    if (this.isAimed && cost + goals.costs[node] < this.bestCost) {
      this.bestCost = cost + goals.costs[node];
      this.bestNode = node;
    }
    if ((onward & this.graph.nodes.exits[node]) === 0) return;
    const key = this.isAimed ? cost + TIE_BREAK * this.heuristicAt(node) : cost;
    if (key < this.bestCost) queue.push(key, node);
  }

  private heuristicAt(node: number): number {
    const { axes, nodes, landmarks } = this.graph;
    const straight = axes.lengthOf(this.goalQ - nodes.places[2 * node], this.goalR - nodes.places[2 * node + 1]);
    return Math.max(this.leastRate * straight, landmarks.leastCostFrom(node));
  }

  private onwardFrom(node: number, bearing: number): number {
    return this.taut[this.graph.nodes.shapes[node] * BEARINGS + bearing];
  }

  spend(units: number): void {
    if (this.isAimed) this.graph.effort += units;
    this.meter.spend(units);
  }

  reserve(bytes: number): void {
    this.meter.reserve(bytes);
  }
}
