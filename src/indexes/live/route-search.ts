import type { Meter } from '../../base/meter.js';
import type { CellRoute } from '../../movement/cell-route.js';
import { ROUNDING } from '../graph/arcs.js';
import { FrontedHeap } from '../graph/min-heap.js';
import { NO_NODE, NodeCosts } from '../graph/node-costs.js';
import { Scratch } from '../query/scratch.js';
import { Trail } from '../query/trail.js';
import { BEARINGS } from '../subgoals/axes.js';
import { ALL_BEARINGS } from '../subgoals/turns.js';
import type { Legs, LiveGraph } from './live-graph.js';
import { BEARING_BITS, BEARING_MASK } from './node-table.js';

/** Among nodes that are equally promising, this has the one nearest the goal go first. */
const TIE_BREAK = 1 + 1e-10;
const ARCS_PER_UNIT = 24;
const UNITS_BETWEEN_REPORTS = 64;

const scratch = new Scratch(2 * NodeCosts.BYTES_PER_NODE + 16, (room) => ({
  reached: new NodeCosts(room),
  /** What the rest of the way costs from the nodes that the goal has in sight. */
  goals: new NodeCosts(room),
  /** For the nodes that are reached. */
  heuristics: new Float64Array(room),
  /** Twice the node before, plus 1 if the way from there is a hop. */
  parents: new Int32Array(room),
  /** The bearings along which the search has yet to go on from each node. */
  onwards: new Uint16Array(room),
  /** The bearings along which the goal is in sight. */
  goalBearings: new Uint16Array(room),
  queue: new FrontedHeap(),
}));

/** The cheapest route between usable cells of the surface that the graph was last repaired for. */
export function graphRoute(graph: LiveGraph, from: number, to: number, meter: Meter): CellRoute | undefined {
  const { axes, nodes, surface, landmarks } = graph;
  const start = graph.legsOf(from, meter);
  if (start.nodes.length > 0) {
    landmarks.keepUp(graph.effort, start.nodes[0], surface);
    graph.effort = 0;
  }
  const search = new RouteSearch(graph, to, graph.plainCost(from, to), meter);
  search.run(start);
  if (search.bestCost === Infinity) return undefined;

  const trail = new Trail(axes, surface, from, meter);
  const way = search.bestWay();
  for (const step of way) {
    const node = step >> 1;
    if (step & 1) trail.hopTo(nodes.places[2 * node], nodes.places[2 * node + 1]);
    else trail.walkToCell(nodes.cells[node]);
  }
  // A way that meets no node has been checked in direction order only, and its other order may be blocked.
  trail.walkToCell(to, way.length > 0);
  return trail.asRoute(search.bestCost);
}

/**
 * A* over a repaired graph, by taut turns only. A thread has one at a time. It is its own meter, so that the graph learns
 * how much work the landmarks' upkeep may match.
 */
class RouteSearch implements Meter {
  private bestNode = NO_NODE;
  private readonly arrays: ReturnType<typeof scratch.withRoom>;
  private readonly taut: Uint16Array;
  private readonly leastRate: number;
  private readonly goalQ: number;
  private readonly goalR: number;

  /** `bestCost` is that of the cheapest way to the goal that is known. */
  constructor(
    private readonly graph: LiveGraph,
    goal: number,
    public bestCost: number,
    private readonly meter: Meter,
  ) {
    const { axes, landmarks, surface } = graph;
    this.arrays = scratch.withRoom(graph.nodes.room, meter);
    this.taut = graph.taut;
    this.leastRate = graph.leastRate;
    this.goalQ = axes.qOf(goal);
    this.goalR = axes.rOf(goal);
    const { goals, goalBearings, reached, queue } = this.arrays;
    for (let at = 0; at < goals.count; at++) goalBearings[goals.reached[at]] = 0;
    goals.clear();
    reached.clear();
    queue.clear();
    const { nodes, costs, backs } = graph.legsOf(goal, meter);
    for (let leg = 0; leg < nodes.length; leg++) {
      goals.lower(nodes[leg], costs[leg]);
      goalBearings[nodes[leg]] = backs[leg];
    }
    landmarks.aimAt(goals.reached, goals.count, goals.costs, surface.leastCost);
  }

  /** Stops when nothing can beat the best way. */
  run(start: Legs): void {
    const { queue, onwards, reached, goalBearings } = this.arrays;
    const { exits } = this.graph.nodes;
    for (let leg = 0; leg < start.nodes.length; leg++) {
      const node = start.nodes[leg];
      if ((start.onwards[leg] & (exits[node] | goalBearings[node])) === 0) continue;
      this.note(node);
      reached.costs[node] = start.costs[leg];
      this.offer(node, NO_NODE, start.onwards[leg]);
    }
    let arcs = 0;
    while (queue.leastKey < this.bestCost) {
      const node = queue.pop();
      if (onwards[node] !== 0) arcs += ARCS_PER_UNIT + this.expand(node);
      if (arcs < ARCS_PER_UNIT * UNITS_BETWEEN_REPORTS) continue;
      this.spend(arcs / ARCS_PER_UNIT);
      arcs = 0;
    }
    this.spend(arcs / ARCS_PER_UNIT);
  }

  /** From the start on: twice each node of the best way, plus 1 if a hop leads to it. */
  bestWay(): number[] {
    const { parents } = this.arrays;
    const way: number[] = [];
    for (let node = this.bestNode; node !== NO_NODE; node = parents[node] >> 1) {
      way.push(2 * node + (parents[node] === NO_NODE ? 0 : parents[node] & 1));
    }
    return way.reverse();
  }

  spend(units: number): void {
    this.graph.effort += units;
    this.meter.spend(units);
  }

  reserve(bytes: number): void {
    this.meter.reserve(bytes);
  }

  /** Returns how many arcs the node has. */
  private expand(node: number): number {
    const { graph, taut } = this;
    const { nodes, axes } = graph;
    const { hasBans } = graph.surface;
    const { reached, onwards, goalBearings } = this.arrays;
    nodes.findArcs(node, graph.sight, this);
    const { arcs, costs, shapes, exits } = nodes;
    const soFars = reached.costs;
    const first = nodes.arcStarts[node];
    const end = nodes.arcEnds[node];
    const onward = onwards[node] & exits[node];
    const soFar = soFars[node];
    onwards[node] = 0;
    for (let arc = first; arc < end; arc++) {
      const bearing = arcs[arc] & BEARING_MASK;
      // Arcs are in the order of their bearings.
      if (onward >> bearing === 0) break;
      if (((onward >> bearing) & 1) === 0) continue;
      const head = arcs[arc] >> BEARING_BITS;
      const next = taut[shapes[head] * BEARINGS + axes.reverse(bearing)];
      if ((next & (exits[head] | goalBearings[head])) === 0) continue;
      const cost = soFar + nodes.distance(node, head) * costs[head];
      if (cost * ROUNDING >= soFars[head] || (hasBans && graph.isBanned(node, head, bearing))) continue;
      this.note(head);
      soFars[head] = cost;
      this.offer(head, 2 * node, next);
    }
    if (nodes.hasHops[node]) this.hopFrom(node);
    return end - first;
  }

  private hopFrom(node: number): void {
    const { nodes, axes, surface } = this.graph;
    const { costs } = this.arrays.reached;
    for (const { to, cost } of surface.hopsFrom(nodes.cells[node])) {
      const head = nodes.numberAt(axes.spotOf(to));
      this.spend(2);
      if ((costs[node] + cost) * ROUNDING >= costs[head]) continue;
      this.note(head);
      costs[head] = costs[node] + cost;
      this.offer(head, 2 * node + 1, ALL_BEARINGS);
    }
  }

  /** Comes before a node is given a cost. Costs go by the arrays, because a fraction that is passed to a call is allocated. */
  private note(node: number): void {
    const { reached, heuristics } = this.arrays;
    if (reached.costs[node] < Infinity) return;
    const { axes, nodes, landmarks } = this.graph;
    reached.reached[reached.count++] = node;
    const straight = axes.lengthOf(this.goalQ - nodes.places[2 * node], this.goalR - nodes.places[2 * node + 1]);
    heuristics[node] = this.leastRate * straight;
    landmarks.raise(node, heuristics);
  }

  private offer(node: number, parent: number, onward: number): void {
    const { reached, goals, heuristics, parents, onwards, queue } = this.arrays;
    const cost = reached.costs[node];
    parents[node] = parent;
    onwards[node] = onward;
    if (cost + goals.costs[node] < this.bestCost) {
      this.bestCost = cost + goals.costs[node];
      this.bestNode = node;
    }
    const key = cost + TIE_BREAK * heuristics[node];
    if (key < this.bestCost && (onward & this.graph.nodes.exits[node]) !== 0) queue.push(key, node);
  }
}
