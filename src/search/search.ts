import { MIB } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import { SQUARE_STEPS } from '../grid/lattice.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Hop } from '../movement/hops.js';
import type { Surface } from '../movement/surface.js';
import type { Heuristic } from './heuristic.js';
import { NO_NODE, OpenList } from './open-list.js';
import { Tally } from './tally.js';

/** The heading of a traveller who may set off in any direction without a turn. */
export const ANY_HEADING = -1;

/** A node's step is the direction in which it was reached, or one of these. */
export const BY_LINK = 8;
export const AT_START = 9;

/**
 * H weighs this much in a key, so that of equal F the lowest H goes first even when F carries rounding noise. A route
 * can be dearer than the cheapest by at most the same share, which is well inside `COST_TOLERANCE`.
 */
export const H_WEIGHT = 1 + 2 ** -32;

/** A way that is cheaper only by rounding noise does not replace another. */
export const NOISE = 1 + 2 ** -44;

const ANY_DIRECTION = new Uint8Array(AT_START + 1).fill(0xff);

/** Among 8 moves, the three that lead back end at the parent or a straight move from it, which it has tried. */
const AWAY_FROM_PARENT = ANY_DIRECTION.map((all, step) => {
  if (step >= BY_LINK) return all;
  const { x, y } = SQUARE_STEPS[step];
  return SQUARE_STEPS.reduce((set, next, bit) => set | (+(next.x * x + next.y * y >= 0) << bit), 0);
});

const EXPANSIONS_PER_SPEND = 32;
const KEPT_BYTES = 64 * MIB;

let scratch = new OpenList();

/** Frees this thread's search memory if a large search has swollen it. */
export function trimScratch(): void {
  if (scratch.bytes > KEPT_BYTES) scratch = new OpenList();
}

/** All searches of a thread share their memory, so starting one ends the one before. */
export function emptyOpenList(stateCount: number, meter: Meter): OpenList {
  meter.spend(EXPANSIONS_PER_SPEND);
  scratch.reset(stateCount, meter);
  return scratch;
}

export interface SearchPlan {
  /** Without one, the search spreads evenly: Dijkstra's algorithm. */
  readonly heuristic?: Heuristic;
  readonly turnCost?: number;
  /** Follows moves and links against their direction, so that costs are those of getting to the starts. */
  readonly backward?: boolean;
  readonly tally?: Tally;
}

/**
 * The one best-first search. Callers give it starts and then draw settled nodes from it for as long as they like.
 * A node is a cell or, with a turn cost, a cell and a heading. Making one ends the one before.
 */
export class Search {
  private readonly nodes: OpenList;
  private readonly heuristic: Heuristic | undefined;
  private readonly turnCost: number;
  private readonly backward: boolean;
  private readonly tally: Tally;
  /** The low bits of a state hold its heading. */
  private readonly headingBits: number;
  /** By the step to a node: the directions in which it may give a neighbour a cheaper way than its parent did. */
  private readonly worthTrying: Uint8Array;
  private unspent = 0;

  constructor(
    private readonly surface: Surface,
    private readonly meter: Meter,
    { heuristic, turnCost = 0, backward = false, tally = new Tally() }: SearchPlan = {},
  ) {
    this.heuristic = heuristic;
    this.turnCost = turnCost;
    this.backward = backward;
    this.tally = tally;
    this.headingBits = turnCost === 0 ? 0 : Math.ceil(Math.log2(surface.moves));
    this.worthTrying = turnCost === 0 && surface.moves === 8 && !surface.hasBans ? AWAY_FROM_PARENT : ANY_DIRECTION;
    this.nodes = emptyOpenList(surface.lattice.size * 2 ** this.headingBits, meter);
  }

  start(cell: number, heading = ANY_HEADING, cost = 0): void {
    this.meter.spend(1);
    if (heading === ANY_HEADING) this.offerEveryHeading(cell, cost, NO_NODE, AT_START);
    else this.offer(cell, heading, cost, NO_NODE, AT_START);
  }

  /** Settles and expands the open node with the lowest F, then the lowest H. `NO_NODE` when it can go no further. */
  next(): number {
    const { nodes } = this;
    if (nodes.openCount === 0) return NO_NODE;
    if (++this.unspent === EXPANSIONS_PER_SPEND) {
      this.unspent = 0;
      this.meter.spend(EXPANSIONS_PER_SPEND);
    }
    const node = nodes.settle();
    const cell = this.cellOf(node);
    const isFirst = this.turnCost === 0 || this.isFirstOfItsCell(node);
    if (isFirst && !this.tally.admit(cell)) return NO_NODE;
    // Turns and links were cheaper from the heading that settled first, so a later one only goes straight on.
    this.move(node, cell, isFirst);
    if (isFirst && this.surface.hops.all.length > 0) this.hop(node, cell);
    return node;
  }

  /** Goes on until each of these cells is settled, and yields the cheapest node of each as it is. */
  *reach(cells: Iterable<number>): Generator<number> {
    const waiting = new Set(cells);
    this.meter.spend(waiting.size);
    while (waiting.size > 0) {
      const node = this.next();
      if (node === NO_NODE) return;
      if (waiting.delete(this.cellOf(node))) yield node;
    }
  }

  cellOf(node: number): number {
    return this.nodes.stateOf(node) >>> this.headingBits;
  }

  /** 0 where turns cost nothing. */
  headingOf(node: number): number {
    return node & ((1 << this.headingBits) - 1);
  }

  costOf(node: number): number {
    return this.nodes.costs[node];
  }

  /** The least cost found so far to a cell and heading; `Infinity` before there is one. */
  costAt(cell: number, heading = 0): number {
    return this.costOf(this.nodeAt(cell, heading));
  }

  /** A direction, `BY_LINK` or `AT_START`. */
  stepTo(node: number): number {
    return this.nodes.steps[node];
  }

  /** The link that a node was reached by. */
  hopTo(node: number): Hop {
    const cell = this.cellOf(node);
    const parent = this.cellOf(this.nodes.parents[node]);
    return this.backward ? this.surface.hops.between(cell, parent) : this.surface.hops.between(parent, cell);
  }

  /** The start that the way to a node sets off from. */
  startOf(end: number): number {
    let node = end;
    while (this.stepTo(node) !== AT_START) node = this.nodes.parents[node];
    return node;
  }

  /** The way to a settled node of a forward search. */
  routeTo(end: number): CellRoute {
    const waypoints: number[] = [];
    const hopsFromEnd: { at: number; hop: Hop }[] = [];
    let node = end;
    let length = 0;
    for (let onward = AT_START; this.stepTo(node) !== AT_START; node = this.nodes.parents[node], length++) {
      const step = this.stepTo(node);
      if (step !== onward || step === BY_LINK) waypoints.push(this.cellOf(node));
      if (step === BY_LINK) hopsFromEnd.push({ at: waypoints.length, hop: this.hopTo(node) });
      onward = step;
    }
    this.meter.spend(length / 8);
    const last = waypoints.push(this.cellOf(node)) - 1;
    const hops = hopsFromEnd.reverse().map(({ at, hop }) => ({ at: last - at, hop }));
    return { cost: this.costOf(end) - this.costOf(node), waypoints: waypoints.reverse(), hops };
  }

  /** Split up, this would be inlined into its caller in place of what it calls, and a search would take a quarter longer. */
  private move(node: number, cell: number, mayTurn: boolean): void {
    const { surface, nodes, meter, backward, turnCost, headingBits } = this;
    const { lengths } = surface.lattice;
    const offsets = surface.lattice.offsetsAt(cell);
    const headingMask = (1 << headingBits) - 1;
    const spent = nodes.costs[node];
    // It is 0 where each move has to look up the cost of its own cell.
    const sharedRate = backward || surface.leastCost === surface.greatestCost ? surface.costAt(cell) : 0;
    const directions = mayTurn ? this.worthTrying[nodes.steps[node]] : 1 << (node & headingMask);
    const legal = backward ? surface.movesInto(cell) : surface.movesFrom(cell);
    for (let left = legal & directions; left !== 0; left &= left - 1) {
      const direction = 31 - Math.clz32(left & -left);
      const next = cell + offsets[direction];
      const other = nodes.nodeOf((next << headingBits) | (direction & headingMask), meter);
      const known = nodes.costs[other];
      const turn = direction === (node & headingMask) ? 0 : turnCost;
      const cost = spent + lengths[direction] * (sharedRate > 0 ? sharedRate : surface.costAt(next)) + turn;
      if (cost * NOISE >= known || nodes.isSettled(other)) continue;
      if (turnCost > 0 && cost >= this.leastCostOfItsCell(other) + turnCost) continue;
      nodes.costs[other] = cost;
      this.open(other, next, node, direction);
    }
  }

  private hop(node: number, cell: number): void {
    for (const hop of this.backward ? this.surface.hopsInto(cell) : this.surface.hopsFrom(cell)) {
      this.meter.spend(1);
      this.offerEveryHeading(this.backward ? hop.from : hop.to, this.costOf(node) + hop.cost, node, BY_LINK);
    }
  }

  private offerEveryHeading(cell: number, cost: number, parent: number, step: number): void {
    const headings = this.turnCost === 0 ? 1 : this.surface.moves;
    for (let heading = 0; heading < headings; heading++) this.offer(cell, heading, cost, parent, step);
  }

  private offer(cell: number, heading: number, cost: number, parent: number, step: number): void {
    const node = this.nodeAt(cell, heading);
    if (cost * NOISE >= this.costOf(node) || this.nodes.isSettled(node)) return;
    this.nodes.costs[node] = cost;
    this.open(node, cell, parent, step);
  }

  /** Takes the cost from the node, because a fraction that is passed to a call is allocated. */
  private open(node: number, cell: number, parent: number, step: number): void {
    const { nodes, heuristic } = this;
    nodes.parents[node] = parent;
    nodes.steps[node] = step;
    nodes.open(node, nodes.costs[node] + (heuristic === undefined ? 0 : heuristic.at(cell) * H_WEIGHT));
  }

  private nodeAt(cell: number, heading: number): number {
    return this.nodes.nodeOf((cell << this.headingBits) | this.headingOf(heading), this.meter);
  }

  /** The nodes of a cell lie side by side. One that costs a turn more than the cheapest of them is of no use. */
  private leastCostOfItsCell(node: number): number {
    const first = node - this.headingOf(node);
    let least = Infinity;
    for (let other = first; other < first + this.surface.moves; other++) least = Math.min(least, this.costOf(other));
    return least;
  }

  private isFirstOfItsCell(node: number): boolean {
    const first = node - this.headingOf(node);
    for (let other = first; other < first + this.surface.moves; other++) {
      if (other !== node && this.nodes.isSettled(other)) return false;
    }
    return true;
  }
}
