import { Gauge, type Meter } from '../../base/meter.js';
import { bearingPair, farBearing, nearBearing, ROUNDING } from '../graph/arcs.js';
import { MinHeap } from '../graph/min-heap.js';
import { NO_NODE } from '../graph/node-costs.js';
import { TautSearch } from '../graph/taut-search.js';
import { ALL_BEARINGS, onwardBearings } from '../subgoals/turns.js';
import type { ArcLists } from './arc-lists.js';
import { giveUpIf, TOO_INTRICATE } from './effort.js';
import type { TautGraph } from './taut-graph.js';

/** About what contracting away an arc takes on an intricate map, by which a hopeless one is refused at once. */
const WORK_PER_ARC = 160;

/** Later nodes take more work than earlier ones. So once this share of the allowance is gone, the pace tells the end. */
const SHARE_BEFORE_JUDGING = 1 / 8;
const NODES_A_STRETCH = 512;

/** How many nodes a search for a way round may settle. More leaves fewer shortcuts, but takes longer. */
const WITNESS_SETTLES = 16;

/** Besides the shortcuts that it needs, these put off a node: height in the hierarchy so far, and having many arcs. */
const IMPORTANCE_PER_LEVEL = 0.1;
const IMPORTANCE_PER_ARC = 0.03;

/** A node this close to being the least important is contracted, and not queued to be weighed again. */
const CLOSE_ENOUGH = 0.2;

const ARCS_PER_UNIT = 6;

/**
 * Takes nodes out of the graph, least important first, and adds a shortcut wherever a cheapest route went through
 * one (Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies", 2008). A contracted node keeps the arcs
 * that it had at that moment, which all lead to nodes that outlast it. The nodes that remain are the core.
 */
export class Contraction {
  readonly isContracted: Uint8Array;
  coreSize: number;
  private readonly levels: Uint16Array;
  private readonly queue = new MinHeap();
  private readonly search: TautSearch;
  /** The shortcuts that the node last weighed would need: an arc into it and an arc out of it for each. */
  private readonly shortcuts: number[] = [];
  private shortcutCount = 0;
  private readonly meter: Gauge;

  constructor(
    private readonly graph: TautGraph,
    private readonly allowance: number,
    meter: Meter,
  ) {
    this.meter = new Gauge(meter);
    this.coreSize = graph.turns.shapes.length;
    this.isContracted = new Uint8Array(this.coreSize);
    this.levels = new Uint16Array(this.coreSize);
    this.search = new TautSearch(this.coreSize);
    for (let node = 0; node < this.coreSize; node++)
      this.queue.push(IMPORTANCE_PER_ARC * 2 * graph.forward.lengthOf(node), node);
  }

  shrinkTo(coreSize: number): void {
    const { meter, allowance } = this;
    giveUpIf(this.graph.forward.count * (1 - coreSize / this.coreSize) * WORK_PER_ARC > allowance, TOO_INTRICATE);
    while (this.coreSize > coreSize) {
      const before = meter.spent;
      this.contractDownTo(Math.max(this.coreSize - NODES_A_STRETCH, coreSize));
      const rest = ((meter.spent - before) / NODES_A_STRETCH) * (this.coreSize - coreSize);
      giveUpIf(before > SHARE_BEFORE_JUDGING * allowance && meter.spent + rest > allowance, TOO_INTRICATE);
    }
  }

  private contractDownTo(coreSize: number): void {
    const { queue } = this;
    while (this.coreSize > coreSize) {
      const node = queue.pop();
      const importance = this.weigh(node);
      if (queue.size > 0 && importance > queue.leastKey + CLOSE_ENOUGH) queue.push(importance, node);
      else this.contract(node);
    }
  }

  private weigh(node: number): number {
    const { forward, backward } = this.graph;
    this.meter.spend(1 + (forward.lengthOf(node) * backward.lengthOf(node)) / ARCS_PER_UNIT / 4);
    this.shortcutCount = 0;
    for (let arc = backward.starts[node]; arc < backward.ends[node]; arc++) this.findShortcuts(node, arc);
    const degree = forward.lengthOf(node) + backward.lengthOf(node);
    const added = this.shortcutCount * (forward === backward ? 2 : 1);
    return added / (degree + 1) + IMPORTANCE_PER_LEVEL * this.levels[node] + IMPORTANCE_PER_ARC * degree;
  }

  /** Notes the shortcuts that start with this arc into `node`. */
  private findShortcuts(node: number, arcIn: number): void {
    const { forward, backward, turns } = this.graph;
    const tail = backward.heads[arcIn];
    const onward = onwardBearings(turns, node, nearBearing(backward.bearings[arcIn]));
    const first = this.shortcutCount;
    let bound = 0;
    // In a symmetric graph, one shortcut serves both ways.
    for (let arc = forward === backward ? arcIn + 1 : forward.starts[node]; arc < forward.ends[node]; arc++) {
      if (forward.heads[arc] === tail || ((onward >> nearBearing(forward.bearings[arc])) & 1) === 0) continue;
      this.note(arcIn, arc);
      bound = Math.max(bound, backward.costs[arcIn] + forward.costs[arc]);
    }
    const end = this.shortcutCount;
    if (end === first) return;

    this.searchRound(node, tail, bound * ROUNDING);
    this.shortcutCount = first;
    for (let index = first; index < end; index++) {
      const arc = this.shortcuts[2 * index + 1];
      const cost = backward.costs[arcIn] + forward.costs[arc];
      if (!this.hasWitness(node, forward.heads[arc], cost * ROUNDING)) this.note(arcIn, arc);
    }
  }

  private note(arcIn: number, arcOut: number): void {
    this.shortcuts[2 * this.shortcutCount] = arcIn;
    this.shortcuts[2 * this.shortcutCount++ + 1] = arcOut;
  }

  /** A short search from `tail` that keeps off `node`. A way that it misses only costs a needless shortcut. */
  private searchRound(node: number, tail: number, bound: number): void {
    const { search } = this;
    const { forward, turns } = this.graph;
    search.clear();
    search.lower(node, -1);
    search.reach(tail, 0, ALL_BEARINGS, NO_NODE);
    let arcs = 0;
    for (let settled = 0; settled < WITNESS_SETTLES; settled++) {
      const next = search.settle();
      if (next === NO_NODE) break;
      arcs += search.expand(next, forward, turns, bound);
    }
    this.meter.spend(arcs / ARCS_PER_UNIT);
  }

  /** Whether the last search, and perhaps one more arc, reaches `head` within the cost. */
  private hasWitness(node: number, head: number, cost: number): boolean {
    const { heads, costs, starts, ends } = this.graph.backward;
    const found = this.search.costs;
    if (found[head] <= cost) return true;
    for (let arc = starts[head]; arc < ends[head]; arc++) {
      if (found[heads[arc]] + costs[arc] <= cost && heads[arc] !== node) return true;
    }
    return false;
  }

  private contract(node: number): void {
    const { forward, backward } = this.graph;
    this.detach(node, forward, backward);
    if (backward !== forward) this.detach(node, backward, forward);
    for (let index = 0; index < this.shortcutCount; index++) {
      this.addShortcut(node, this.shortcuts[2 * index], this.shortcuts[2 * index + 1]);
    }
    this.isContracted[node] = 1;
    this.coreSize--;
  }

  /** The node's neighbours forget it, and come to stand above it. */
  private detach(node: number, own: ArcLists, theirs: ArcLists): void {
    for (let arc = own.starts[node]; arc < own.ends[node]; arc++) {
      const neighbour = own.heads[arc];
      theirs.remove(neighbour, node);
      this.levels[neighbour] = Math.max(this.levels[neighbour], this.levels[node] + 1);
    }
  }

  private addShortcut(node: number, arcIn: number, arcOut: number): void {
    const { forward, backward } = this.graph;
    const tail = backward.heads[arcIn];
    const head = forward.heads[arcOut];
    const cost = backward.costs[arcIn] + forward.costs[arcOut];
    const atTail = farBearing(backward.bearings[arcIn]);
    const atHead = farBearing(forward.bearings[arcOut]);
    forward.offer(tail, head, cost, node, bearingPair(atTail, atHead));
    backward.offer(head, tail, cost, node, bearingPair(atHead, atTail));
  }
}
