import { Gauge, UNMETERED } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import { MinHeap } from '../graph/min-heap.js';
import { NO_NODE } from '../graph/node-costs.js';
import type { Sight } from '../subgoals/sight.js';
import { BEARING_BITS, type NodeTable, tollAt } from './node-table.js';

/** A node's potentials fill a cache line. */
const COUNT = 8;

/** The potential of a node that a landmark has no way to. Unlike infinity, it can be taken from itself. */
const FAR = 1e300;

/** A potential is lowered only by more than rounding, which would otherwise ripple through the graph. */
const WORTH_LOWERING = 1 + 4e-15;

/** Beyond this many of the cheapest moves, a potential's rounding is too coarse to tell routes apart. */
const GREATEST_TRUSTED = 1e6;

/** Walls weaken a landmark, so it is placed anew when searches have taken this many times what that costs. */
const SEARCHES_PER_PLACING = 12;

const ARCS_PER_UNIT = 16;

/**
 * Lower bounds from the triangle inequality (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph
 * Theory", 2005). A landmark gives each node a potential, at first its cost from there. The bounds hold for as long as
 * no two neighbours' potentials differ by more than the way between them costs, in its cheaper direction. Walls cannot
 * break that. A shortcut can, and the landmark is then out of use until the lower potentials have spread.
 *
 * A move pays for the cell that it enters, so its cheaper direction would miss what each dearer ground adds. The
 * potentials are therefore of reduced costs: a way's cost, plus the toll of its first node, less that of its last.
 */
export class Landmarks {
  private potentials = new Float64Array(0);
  /** By landmark: the nodes whose neighbours may have to be lowered. */
  private readonly frontiers: MinHeap[] = [];
  /** By landmark, for the goal that was last aimed at: the least and the greatest potential that it can have. */
  private readonly lows = new Float64Array(COUNT);
  private readonly highs = new Float64Array(COUNT);
  /** Landmarks are placed anew in turn, until all are younger than the last change. */
  private oldest = 0;
  private outdated = 0;
  /** In the meter's units: what searches have taken since the last placing, and what that placing has. */
  private searching = 0;
  private placing = 0;

  constructor(
    private readonly nodes: NodeTable,
    private readonly sight: Sight,
  ) {}

  get bytes(): number {
    return this.nodes.room * COUNT * Float64Array.BYTES_PER_ELEMENT;
  }

  /** For a node that is new. */
  forget(node: number): void {
    this.potentials.fill(FAR, node * COUNT, (node + 1) * COUNT);
  }

  /** Hears of a changed cell, from which the sight has just looked: each new way passes one. */
  noteChange(cell: number, node: number, surface: Surface): void {
    if (this.frontiers.length === 0) return;
    this.makeRoom();
    this.outdated = COUNT;
    const { nodes, sight, potentials } = this;
    const cost = surface.costAt(cell);
    const toll = tollAt(cell, surface);
    const others: number[] = [];
    const weights: number[] = [];
    for (let seen = 0; seen < sight.count; seen++) {
      const other = nodes.numberAt(sight.spots[seen]);
      others.push(other);
      weights.push(cheaperWay(sight.distances[seen], cost, nodes.costs[other], nodes.tolls[other] - toll));
    }
    if (node !== NO_NODE) {
      this.forEachHop(node, surface, (other, weight) => {
        others.push(other);
        weights.push(weight);
      });
    }

    for (let landmark = 0; landmark < this.frontiers.length; landmark++) {
      let here = node === NO_NODE ? FAR : potentials[node * COUNT + landmark];
      for (let at = 0; at < others.length; at++)
        here = Math.min(here, potentials[others[at] * COUNT + landmark] + weights[at]);
      if (node !== NO_NODE) potentials[node * COUNT + landmark] = here;
      for (let at = 0; at < others.length; at++) this.lower(landmark, others[at], here + weights[at]);
    }
  }

  /** Does as much work as the last search did, so that upkeep at most doubles the time. `asked` is where one starts. */
  keepUp(units: number, asked: number, surface: Surface): void {
    this.makeRoom();
    this.searching += units;
    const work = new Gauge(UNMETERED);
    for (let landmark = 0; landmark < COUNT && work.spent < units; landmark++) {
      if (landmark === this.frontiers.length) this.place(landmark, asked, work);
      const before = work.spent;
      this.spread(landmark, surface, work, units);
      if (landmark === this.oldest) this.placing += work.spent - before;
    }
    const isDue = this.outdated > 0 || this.reaching(asked).length === 0;
    if (isDue && work.spent < units && this.searching > SEARCHES_PER_PLACING * this.placing) {
      this.oldest = (this.oldest + 1) % COUNT;
      this.outdated = Math.max(this.outdated - 1, 0);
      [this.searching, this.placing] = [0, 0];
      this.place(this.oldest, asked, work);
    }
  }

  /** Takes for the goal one that is reached from any of some nodes, at a cost for each node. */
  aimAt(goals: Int32Array, count: number, costs: Float64Array, leastCost: number): void {
    const { potentials, lows, highs } = this;
    lows.fill(Infinity);
    highs.fill(-Infinity);
    for (let at = 0; at < count; at++) {
      const cost = costs[goals[at]] + this.nodes.tolls[goals[at]];
      for (let landmark = 0, first = goals[at] * COUNT; landmark < COUNT; landmark++) {
        const potential = potentials[first + landmark];
        if (potential + cost < lows[landmark]) lows[landmark] = potential + cost;
        if (potential - cost > highs[landmark]) highs[landmark] = potential - cost;
      }
    }
    for (let landmark = 0; landmark < COUNT; landmark++) {
      const isCoarse = lows[landmark] < FAR && lows[landmark] > GREATEST_TRUSTED * leastCost;
      if (this.frontiers[landmark]?.size === 0 && !isCoarse) continue;
      lows[landmark] = -Infinity;
      highs[landmark] = Infinity;
    }
  }

  /** Raises a node's lower bound on the way to the goal. It is `Infinity` where a landmark reaches only one of them. */
  raise(node: number, bounds: Float64Array): void {
    const { potentials, lows, highs } = this;
    const toll = this.nodes.tolls[node];
    let bound = bounds[node] + toll;
    for (let landmark = 0, first = node * COUNT; landmark < COUNT; landmark++) {
      const before = lows[landmark] - potentials[first + landmark];
      const beyond = potentials[first + landmark] - highs[landmark];
      if (before > bound) bound = before;
      if (beyond > bound) bound = beyond;
    }
    bounds[node] = bound > FAR / 2 ? Infinity : bound - toll;
  }

  /** As far as can be from the other landmarks that reach the asked node, or at that node if none does. */
  private place(landmark: number, asked: number, work: Gauge): void {
    const { nodes, potentials } = this;
    const rivals = this.reaching(asked).filter((other) => other !== landmark);
    let [farthest, greatest] = [asked, 0];
    work.spend((nodes.count * COUNT) / ARCS_PER_UNIT);
    for (let node = 0; node < nodes.count; node++) {
      potentials[node * COUNT + landmark] = FAR;
      let nearest = nodes.costs[node] > 0 ? FAR : 0;
      for (const rival of rivals) nearest = Math.min(nearest, potentials[node * COUNT + rival]);
      if (nearest > greatest && nearest < FAR) [farthest, greatest] = [node, nearest];
    }
    this.frontiers[landmark] = new MinHeap();
    this.lower(landmark, farthest, 0);
  }

  private reaching(node: number): number[] {
    return [...this.frontiers.keys()].filter((landmark) => this.potentials[node * COUNT + landmark] < FAR);
  }

  /** Dijkstra's algorithm from the frontier, until the work comes to `units`. */
  private spread(landmark: number, surface: Surface, work: Gauge, units: number): void {
    const { nodes, potentials } = this;
    const frontier = this.frontiers[landmark];
    while (frontier.size > 0 && work.spent < units) {
      const key = frontier.leastKey;
      const node = frontier.pop();
      const here = potentials[node * COUNT + landmark];
      if (key > here || nodes.costs[node] === 0) continue;
      nodes.findArcs(node, this.sight, work);
      const { arcs, costs, tolls } = nodes;
      const end = nodes.arcEnds[node];
      work.spend(1 + (end - nodes.arcStarts[node]) / ARCS_PER_UNIT);
      for (let arc = nodes.arcStarts[node]; arc < end; arc++) {
        const head = arcs[arc] >> BEARING_BITS;
        if (potentials[head * COUNT + landmark] <= here) continue;
        const weight = cheaperWay(nodes.distance(node, head), costs[node], costs[head], tolls[head] - tolls[node]);
        this.lower(landmark, head, here + weight);
      }
      if (nodes.hasHops[node])
        this.forEachHop(node, surface, (other, cost) => this.lower(landmark, other, here + cost));
    }
  }

  private lower(landmark: number, node: number, potential: number): void {
    if (potential * WORTH_LOWERING >= this.potentials[node * COUNT + landmark]) return;
    this.potentials[node * COUNT + landmark] = potential;
    this.frontiers[landmark].push(potential, node);
  }

  private forEachHop(node: number, surface: Surface, visit: (other: number, cost: number) => void): void {
    const { nodes } = this;
    const { tolls } = nodes;
    const nodeOf = (cell: number): number => nodes.numberAt(nodes.axes.spotOf(cell));
    for (const { to, cost } of surface.hopsFrom(nodes.cells[node])) {
      const head = nodeOf(to);
      visit(head, cost - tolls[head] + tolls[node]);
    }
    for (const { from, cost } of surface.hopsInto(nodes.cells[node])) {
      const tail = nodeOf(from);
      visit(tail, cost - tolls[node] + tolls[tail]);
    }
  }

  private makeRoom(): void {
    const { potentials } = this;
    if (potentials.length === this.nodes.room * COUNT) return;
    this.potentials = new Float64Array(this.nodes.room * COUNT).fill(FAR, potentials.length);
    this.potentials.set(potentials);
  }
}

/** The lesser of the reduced costs there and back. `rise` is how much higher the toll is there. */
function cheaperWay(distance: number, costHere: number, costThere: number, rise: number): number {
  return Math.min(distance * costThere - rise, distance * costHere + rise);
}
