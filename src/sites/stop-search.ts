import { MinHeap } from '../indexes/graph/min-heap.js';
import { NodeCosts } from '../indexes/graph/node-costs.js';
import { Scratch } from '../indexes/query/scratch.js';
import type { Heuristic } from './heuristic.js';
import { type Network, NO_SLOT } from './network.js';
import type { Visitor } from './visitor.js';

export const NO_STOP = -1;

/** Where a search begins. From `first` on, `entries` has the cost to each slot of that floor. */
export interface Start {
  readonly floor: number;
  readonly entries: ArrayLike<number>;
  readonly first: number;
}

/** Between two stops of a connector. */
export interface StopRide {
  readonly from: number;
  readonly to: number;
}

/** A way from one end to another, told by its rides: the walks between them are the maps' to find. */
export interface Leg {
  readonly cost: number;
  readonly rides: readonly StopRide[];
}

/**
 * A stop has a node for each way of being there. So a ride from end to end of a connector takes an arc for each stop,
 * and two walks never follow each other, which would hide a turn.
 */
const [ONWARD, BACK, ALIGHTED] = [0, 1, 2];
const STATE_BITS = 2;
const STATE_MASK = 3;

/** A way that is cheaper only by rounding is not taken, so a ride is never split for nothing. */
const ROUNDING = 1 + 1e-13;
const WALKS_PER_UNIT = 8;

const scratch = new Scratch(NodeCosts.BYTES_PER_NODE + 9, (room) => ({
  reached: new NodeCosts(room),
  isOpen: new Uint8Array(room),
  /** By node: the stop where its ride began, and the one from which the walk to that did. */
  boarded: new Int32Array(room),
  walked: new Int32Array(room),
  queue: new MinHeap(),
}));

/** A* over the stops of a site or, without a heuristic, Dijkstra's algorithm. A thread has one at a time. */
export class StopSearch {
  private readonly network: Network;
  private readonly nodes: ReturnType<typeof scratch.withRoom>;
  /** The stop that was last given out, and is walked on from only if that is still of use. */
  private standing = NO_STOP;

  /** No route is sought that costs `limit` or more. */
  constructor(
    private readonly visitor: Visitor,
    { floor, entries, first }: Start,
    public limit: number,
    private readonly heuristic?: Heuristic,
  ) {
    this.network = visitor.network;
    this.nodes = scratch.withRoom(this.network.site.stops.length << STATE_BITS, visitor.meter);
    this.nodes.reached.clear();
    this.nodes.queue.size = 0;
    this.board(this.network.tables[floor].stops, entries, first, NO_STOP);
  }

  /** The next stop to alight at, or `NO_STOP`. With a heuristic, one may come again at a lower cost. */
  next(): number {
    const { queue, isOpen } = this.nodes;
    if (this.standing !== NO_STOP) this.walkOn(this.standing);
    this.standing = NO_STOP;
    while (this.standing === NO_STOP && queue.size > 0 && queue.leastKey < this.limit) {
      const node = queue.pop();
      if (isOpen[node] === 0) continue;
      isOpen[node] = 0;
      if ((node & STATE_MASK) === ALIGHTED) this.standing = node >> STATE_BITS;
      else this.rideOn(node);
    }
    return this.standing;
  }

  costAt(stop: number): number {
    return this.nodes.reached.costs[nodeOf(stop, ALIGHTED)];
  }

  /** From the first on. `NO_STOP` has none. */
  ridesTo(stop: number): StopRide[] {
    const { boarded, walked } = this.nodes;
    const rides: StopRide[] = [];
    for (let to = stop; to !== NO_STOP; to = walked[nodeOf(to, ALIGHTED)])
      rides.push({ from: boarded[nodeOf(to, ALIGHTED)], to });
    return rides.reverse();
  }

  private walkOn(stop: number): void {
    if (this.costAt(stop) + (this.heuristic?.changing(stop) ?? 0) >= this.limit) return;
    const { stops, walks } = this.visitor.pricedAt(stop);
    this.board(stops, walks, this.network.slotOf[stop] * stops.length, stop);
  }

  /** Boards at each of a floor's stops, after the walks that start at `first`. */
  private board(stops: Int32Array, walks: ArrayLike<number>, first: number, walkedFrom: number): void {
    const { site, boarding, perStop, mayReboard } = this.network;
    const soFar = walkedFrom === NO_STOP ? 0 : this.costAt(walkedFrom);
    this.visitor.meter.spend(1 + stops.length / WALKS_PER_UNIT);
    for (let slot = 0; slot < stops.length; slot++) {
      const stop = stops[slot];
      const connector = site.connectorOfStop[stop];
      const cost = soFar + walks[first + slot] + boarding[connector] + perStop[connector];
      if (cost >= this.limit || (stop === walkedFrom && !mayReboard)) continue;
      if (stop + 1 < site.firstStops[connector + 1]) this.offer(nodeOf(stop + 1, ONWARD), cost, stop, walkedFrom);
      if (stop > site.firstStops[connector] && !site.connectors[connector].oneWay)
        this.offer(nodeOf(stop - 1, BACK), cost, stop, walkedFrom);
    }
  }

  private rideOn(node: number): void {
    const { site, slotOf, perStop } = this.network;
    const { reached, boarded, walked } = this.nodes;
    const [stop, state] = [node >> STATE_BITS, node & STATE_MASK];
    const connector = site.connectorOfStop[stop];
    const next = state === ONWARD ? stop + 1 : stop - 1;
    const cost = reached.costs[node];
    this.visitor.meter.spend(1);
    if (slotOf[stop] !== NO_SLOT) this.offer(nodeOf(stop, ALIGHTED), cost, boarded[node], walked[node]);
    if (next >= site.firstStops[connector] && next < site.firstStops[connector + 1])
      this.offer(nodeOf(next, state), cost + perStop[connector], boarded[node], walked[node]);
  }

  private offer(node: number, cost: number, boardedAt: number, walkedFrom: number): void {
    const { heuristic } = this;
    const { reached, isOpen, boarded, walked, queue } = this.nodes;
    if (cost * ROUNDING >= reached.costs[node]) return;
    const stop = node >> STATE_BITS;
    const left =
      heuristic === undefined
        ? 0
        : (node & STATE_MASK) === ALIGHTED
          ? heuristic.alighted(stop)
          : heuristic.aboard(stop);
    if (cost + left >= this.limit) return;
    reached.lower(node, cost);
    isOpen[node] = 1;
    boarded[node] = boardedAt;
    walked[node] = walkedFrom;
    queue.push(cost + left, node);
  }
}

function nodeOf(stop: number, state: number): number {
  return (stop << STATE_BITS) | state;
}
