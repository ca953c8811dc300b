import { farBearing, nearBearing, ROUNDING } from '../graph/arcs.js';
import { descend } from '../graph/hub-trees.js';
import { MinHeap } from '../graph/min-heap.js';
import { NO_NODE, NodeCosts } from '../graph/node-costs.js';
import { BEARINGS } from '../subgoals/axes.js';
import { onwardBearings } from '../subgoals/turns.js';
import type { Entrance, Hierarchy, UpwardGraph } from './hierarchy.js';
import { Scratch } from './scratch.js';

/** The way to a node that was reached by sight and arcs alone. */
const NO_ENTRY = -1;

const ARCS_PER_UNIT = 16;
const ENTRIES_PER_UNIT = 48;

/** The cheapest meeting of two upward searches so far. */
export class Meeting {
  cost = Infinity;
  node = NO_NODE;
}

/**
 * One end of a query: to the nodes in sight, up the contracted ones, and through the labels of the core to
 * their hubs. It goes on first from the node that promises the cheapest route to the other end, as A* does.
 */
export class UpwardSearch extends NodeCosts implements Entrance {
  static override readonly BYTES_PER_NODE = NodeCosts.BYTES_PER_NODE + 32;

  readonly way: Int32Array;
  /** By node: the node and arc by which it was climbed to. */
  private readonly parents: Int32Array;
  private readonly arcs: Int32Array;
  /** By node: the label entry that gave it its cost, and the node whose label that is. */
  private readonly entries: Int32Array;
  private readonly owners: Uint16Array;
  /** By node: the bearings along which it is still to be left. */
  private readonly onward: Uint16Array;
  private readonly queue = new MinHeap();
  /** Set by `begin`. */
  private hierarchy!: Hierarchy<unknown>;
  private upward!: UpwardGraph;
  private other!: UpwardSearch;
  private meeting!: Meeting;
  private readonly place = new Float64Array(2);

  constructor(room: number) {
    super(room);
    this.way = new Int32Array(4 * room);
    this.parents = new Int32Array(room);
    this.arcs = new Int32Array(room);
    this.entries = new Int32Array(room);
    this.owners = new Uint16Array(room);
    this.onward = new Uint16Array(room);
  }

  /** Whether going on may yet give a cheaper meeting. */
  get isPromising(): boolean {
    return this.queue.size > 0 && this.queue.leastKey < this.meeting.cost;
  }

  /** Forgets the last query. Both ends begin before either enters. */
  begin<End>(hierarchy: Hierarchy<End>, upward: UpwardGraph, end: End, other: UpwardSearch, meeting: Meeting): void {
    this.clear();
    this.queue.size = 0;
    this.hierarchy = hierarchy;
    this.upward = upward;
    this.other = other;
    this.meeting = meeting;
    hierarchy.locate(end, this.place);
  }

  enter(node: number, cost: number, onward: number): void {
    this.reach(node, cost, onward, NO_NODE);
  }

  /** Goes on from the most promising node, and returns the units of work that took. */
  step(): number {
    const node = this.queue.pop();
    const onward = this.onward[node];
    if (onward === 0) return 0;
    this.onward[node] = 0;
    if (node < this.hierarchy.coreSize) return 1 + ((this.readLabel(node, onward) / ENTRIES_PER_UNIT) | 0);
    return this.hasShorterWay(node) ? 1 : 2 + ((this.climbFrom(node, onward) / ARCS_PER_UNIT) | 0);
  }

  /** Fills `way`, as `descend` describes it, from the first node in sight up to `top`. Returns where `top` stands. */
  traceWay(top: number): number {
    const { way, parents, arcs } = this;
    const { twigs, roots, trees } = this.upward.labels;
    const entry = this.entries[top];
    const foot = entry === NO_ENTRY ? top : this.owners[top];
    let last = 0;
    for (let node = foot; parents[node] !== NO_NODE; node = parents[node]) last += 2;
    way[last] = foot;
    for (let at = last; at > 0; at -= 2) {
      way[at - 1] = this.upward.arcs.middles[arcs[way[at]]];
      way[at - 2] = parents[way[at]];
    }
    return entry === NO_ENTRY ? last : descend(trees, this.hierarchy.cells, roots[top], twigs[entry], way, last);
  }

  private reach(node: number, cost: number, onward: number, parent: number): void {
    const { hierarchy, other } = this;
    this.arrive(node, cost, NO_ENTRY);
    this.parents[node] = parent;
    this.onward[node] = node < hierarchy.coreSize ? onward & this.upward.labels.bearings[node] : onward;
    if (this.onward[node] === 0) return;
    const promise = cost + hierarchy.leastCost(node, other.place);
    if (promise < this.meeting.cost) this.queue.push(promise, node);
  }

  private arrive(node: number, cost: number, entry: number): void {
    const { meeting } = this;
    this.lower(node, cost);
    this.entries[node] = entry;
    const through = cost + this.other.costs[node];
    if (through >= meeting.cost) return;
    meeting.cost = through;
    meeting.node = node;
  }

  /** Stall-on-demand: whether an arc from above gives a cheaper way to a node, so that no cheapest route climbs through it. */
  private hasShorterWay(node: number): boolean {
    const { costs, hierarchy } = this;
    const { starts, ends, heads, costs: arcCosts } = hierarchy.against(this.upward).arcs;
    const bound = costs[node] / ROUNDING;
    for (let arc = starts[node]; arc < ends[node]; arc++) if (costs[heads[arc]] + arcCosts[arc] < bound) return true;
    return false;
  }

  private climbFrom(node: number, onward: number): number {
    const { costs } = this;
    const { starts, ends, heads, costs: arcCosts, bearings } = this.upward.arcs;
    const { turns } = this.hierarchy;
    const soFar = costs[node];
    for (let arc = starts[node], end = ends[node]; arc < end; arc++) {
      if (((onward >> nearBearing(bearings[arc])) & 1) === 0) continue;
      const head = heads[arc];
      const cost = soFar + arcCosts[arc];
      if (cost >= costs[head]) continue;
      this.arcs[head] = arc;
      this.reach(head, cost, onwardBearings(turns, head, farBearing(bearings[arc])), node);
    }
    return ends[node] - starts[node];
  }

  /** A hub's own label is not read: this one covers every route that goes on from there. */
  private readLabel(node: number, onward: number): number {
    const { costs } = this;
    const { sectors, hubs, costs: hubCosts } = this.upward.labels;
    const soFar = costs[node];
    let read = 0;
    for (let left = onward; left !== 0; left = withoutLowestBits(left)) {
      const end = sectors[node * BEARINGS + afterLowestBits(left)];
      let entry = sectors[node * BEARINGS + lowestBit(left)];
      for (read += end - entry; entry < end; entry++) {
        const hub = hubs[entry];
        const cost = soFar + hubCosts[entry];
        if (cost >= costs[hub]) continue;
        this.arrive(hub, cost, entry);
        this.owners[hub] = node;
        this.onward[hub] = 0;
      }
    }
    return read;
  }
}

/** One for each end of a route. */
export const searches = new Scratch(2 * UpwardSearch.BYTES_PER_NODE, (room) => [
  new UpwardSearch(room),
  new UpwardSearch(room),
]);

// Neighbouring bearings have neighbouring entries, so each unbroken stretch of bits is read in one loop.

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

function afterLowestBits(bits: number): number {
  return lowestBit(bits + (bits & -bits));
}

function withoutLowestBits(bits: number): number {
  return bits & (bits + (bits & -bits));
}
