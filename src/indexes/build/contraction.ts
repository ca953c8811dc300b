import type { Meter } from '../../base/meter.js';
import { ALL_BEARINGS } from '../corners/turns.js';
import { bearingPair, farBearing, nearBearing } from '../graph/arcs.js';
import { MinHeap } from '../graph/min-heap.js';
import { NO_NODE, onwardBearings, ROUNDING, TautSearch } from '../graph/taut-search.js';
import type { CornerGraph } from './corner-graph.js';

const E = process.env;
const WITNESS_SETTLES = +(E.WS ?? 8);
const LW = +(E.LW ?? 0.3);
const DW = +(E.DW ?? 0.0);
const QW = +(E.QW ?? 1);

/**
 * Takes nodes out of the graph, least important first, and adds a shortcut wherever a cheapest route went through
 * one (Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies", 2008). A contracted node keeps the arcs
 * that it had at that moment, which all lead to nodes that outlast it. The nodes that remain are the core.
 */
export class Contraction {
  readonly isContracted: Uint8Array;
  coreSize: number;
  /** The arcs that contracted nodes hold. */
  upwardArcs = 0;
  private readonly levels: Uint16Array;
  private readonly queue = new MinHeap();
  private readonly search: TautSearch;
  /** The shortcuts that the node last weighed would need: an arc into it and an arc out of it for each. */
  private readonly shortcuts: number[] = [];
  private shortcutCount = 0;

  constructor(
    private readonly graph: CornerGraph,
    private readonly meter: Meter,
  ) {
    this.coreSize = graph.turns.shapes.length;
    this.isContracted = new Uint8Array(this.coreSize);
    this.levels = new Uint16Array(this.coreSize);
    this.search = new TautSearch(this.coreSize);
    for (let node = 0; node < this.coreSize; node++) this.queue.push(DW * 2 * graph.forward.degreeOf(node), node);
  }

  shrinkTo(coreSize: number): void {
    const { queue } = this;
    while (this.coreSize > coreSize) {
      const node = queue.pop();
      const importance = this.weigh(node);
      if (queue.size > 0 && importance > queue.leastKey + +(E.SL ?? 0)) queue.push(importance, node);
      else this.contract(node);
    }
  }

  private weigh(node: number): number {
    const { forward, backward } = this.graph;
    this.shortcutCount = 0;
    for (let arc = backward.starts[node]; arc < backward.ends[node]; arc++) this.findShortcuts(node, arc);
    const degree = forward.degreeOf(node) + backward.degreeOf(node);
    const added = this.shortcutCount * (forward === backward ? 2 : 1);
    return (QW * added) / (degree + 1) + LW * this.levels[node] + DW * degree;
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
    this.meter.spend(arcs / 8);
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
    for (const [own, others] of forward === backward
      ? [[forward, forward]]
      : [
          [forward, backward],
          [backward, forward],
        ]) {
      this.upwardArcs += own.degreeOf(node);
      for (let arc = own.starts[node]; arc < own.ends[node]; arc++) {
        const neighbour = own.heads[arc];
        others.remove(neighbour, node);
        this.levels[neighbour] = Math.max(this.levels[neighbour], this.levels[node] + 1);
      }
    }
    for (let index = 0; index < this.shortcutCount; index++) {
      this.addShortcut(node, this.shortcuts[2 * index], this.shortcuts[2 * index + 1]);
    }
    this.isContracted[node] = 1;
    this.coreSize--;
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
