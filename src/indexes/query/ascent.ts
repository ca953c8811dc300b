import type { Meter } from '../../base/meter.js';
import { BEARINGS } from '../corners/axes.js';
import { rankOfSpot } from '../corners/spot-set.js';
import { ALL_BEARINGS } from '../corners/turns.js';
import { NO_NODE, onwardBearings, TautSearch } from '../graph/taut-search.js';
import type { Hierarchy, Slope } from './hierarchy.js';
import { Scratch } from './scratch.js';

/** The way to a node that was reached by arcs alone. */
export const NO_ENTRY = -1;

const ARCS_PER_UNIT = 16;
const ENTRIES_PER_UNIT = 48;

/** Where the two ends of a cheapest route meet, and the label entry by which the second got there. */
export interface Summit {
  cost: number;
  node: number;
  entry: number;
}

/** One end of a query: the way from a cell to the nodes in sight, up the contracted ones, and on to the hubs. */
export class Ascent {
  readonly search: TautSearch;
  /** The label entry that gave each reached node its cost. */
  readonly entries: Int32Array;
  readonly way: Int32Array;
  /** Set by `climb`. */
  private hierarchy!: Hierarchy;
  private slope!: Slope;
  private q = 0;
  private r = 0;
  /** The first so many reached nodes were reached by the climb. */
  private climbed = 0;

  constructor(room: number) {
    this.search = new TautSearch(room);
    this.entries = new Int32Array(room);
    this.way = new Int32Array(2 * room);
  }

  /** Goes up from a cell as far as the core. */
  climb(hierarchy: Hierarchy, slope: Slope, cell: number, meter: Meter): void {
    const { search } = this;
    this.hierarchy = hierarchy;
    this.slope = slope;
    this.q = hierarchy.axes.qOf(cell);
    this.r = hierarchy.axes.rOf(cell);
    search.clear(hierarchy.coreSize);
    const downward = (slope === hierarchy.forward ? hierarchy.backward : hierarchy.forward).arcs;
    let work = this.enter(cell);
    for (let node = search.settle(); node !== NO_NODE; node = search.settle()) {
      if (!search.hasShorterWay(node, downward)) work += search.expand(node, slope.arcs, hierarchy.turns);
    }
    this.climbed = search.count;
    meter.spend(search.count / 2 + work / ARCS_PER_UNIT);
  }

  /** Goes on to the hubs of each core node that the climb reached. */
  reachHubs(meter: Meter): void {
    const { search, entries } = this;
    const { costs, reached, onward: onwards } = search;
    const { sectors, bearings, hubs, costs: hubCosts } = this.slope.labels;
    const { climbed } = this;
    const { coreSize } = this.hierarchy;
    for (let index = 0; index < climbed; index++) entries[reached[index]] = NO_ENTRY;
    let work = 0;
    for (let index = 0; index < climbed; index++) {
      const node = reached[index];
      // A node that another's label reached more cheaply lies on no cheapest route by way of the climb.
      if (node >= coreSize || entries[node] !== NO_ENTRY) continue;
      const soFar = costs[node];
      for (let onward = onwards[node] & bearings[node]; onward !== 0; onward = withoutLowestBits(onward)) {
        const end = sectors[node * BEARINGS + afterLowestBits(onward)];
        let entry = sectors[node * BEARINGS + lowestBit(onward)];
        for (work += end - entry; entry < end; entry++) {
          const hub = hubs[entry];
          const cost = soFar + hubCosts[entry];
          if (cost >= costs[hub]) continue;
          search.lower(hub, cost);
          entries[hub] = entry;
        }
      }
    }
    meter.spend(work / ENTRIES_PER_UNIT);
  }

  /** Lowers the summit to the cheapest meeting of this climb with an ascent that has reached its hubs. */
  meet(other: Ascent, summit: Summit, meter: Meter): void {
    const { climbed } = this;
    const { coreSize } = this.hierarchy;
    const { reached, costs, onward: onwards } = this.search;
    const otherCosts = other.search.costs;
    const { sectors, bearings, hubs, costs: hubCosts } = this.slope.labels;
    let { cost: best, node: bestNode, entry: bestEntry } = summit;
    let work = 0;
    for (let index = 0; index < climbed; index++) {
      const node = reached[index];
      const soFar = costs[node];
      if (soFar + otherCosts[node] < best) {
        best = soFar + otherCosts[node];
        bestNode = node;
        bestEntry = NO_ENTRY;
      }
      let onward = node < coreSize ? onwards[node] & bearings[node] : 0;
      if (onward === 0 || soFar + this.hierarchy.leastCost(node, other.q, other.r) >= best) continue;
      for (; onward !== 0; onward = withoutLowestBits(onward)) {
        const end = sectors[node * BEARINGS + afterLowestBits(onward)];
        let entry = sectors[node * BEARINGS + lowestBit(onward)];
        for (work += end - entry; entry < end; entry++) {
          const cost = soFar + hubCosts[entry] + otherCosts[hubs[entry]];
          if (cost >= best) continue;
          best = cost;
          bestNode = hubs[entry];
          bestEntry = entry;
        }
      }
    }
    summit.cost = best;
    summit.node = bestNode;
    summit.entry = bestEntry;
    meter.spend(work / ENTRIES_PER_UNIT);
  }

  /**
   * Fills `way` with the nodes from the first in sight up to `top`, and the middle of each arc between them. Returns
   * where `top` stands in it.
   */
  traceWay(top: number, topEntry: number): number {
    const { way } = this;
    const { parents, arcs } = this.search;
    const { twigs, roots, trees } = this.slope.labels;
    let last = 0;
    way[0] = topEntry === NO_ENTRY ? top : this.ownerOf(topEntry);
    for (let node = way[0]; parents[node] !== NO_NODE; node = parents[node]) {
      way[++last] = this.slope.arcs.middles[arcs[node]];
      way[++last] = parents[node];
    }
    if (last > 0) way.subarray(0, last + 1).reverse();
    if (topEntry === NO_ENTRY) return last;
    for (let place = twigs[topEntry], root = roots[top]; place !== 0; ) {
      const step = trees[2 * (root + place)];
      way[++last] = trees[2 * (root + place) + 1];
      way[++last] = step & 0xffff;
      place = step >>> 16;
    }
    return last;
  }

  private enter(cell: number): number {
    const { hierarchy, search } = this;
    const { axes, sight, turns } = hierarchy;
    const spot = axes.spotOf(cell);
    if (hierarchy.isNode(spot)) {
      search.reach(hierarchy.nodeAt(spot), 0, ALL_BEARINGS, NO_NODE);
      return 0;
    }
    const cost = hierarchy.surface.costAt(cell);
    sight.look(spot);
    const { spots, distances, bearings, count } = sight;
    const { nodeSpots, nodesByRank } = hierarchy.ground;
    for (let seen = 0; seen < count; seen++) {
      const node = nodesByRank[rankOfSpot(nodeSpots, spots[seen])];
      search.reach(node, distances[seen] * cost, onwardBearings(turns, node, axes.reverse(bearings[seen])), NO_NODE);
    }
    return sight.effort;
  }

  /** The core node whose label holds an entry that this ascent read. */
  private ownerOf(entry: number): number {
    const { sectors } = this.slope.labels;
    const { coreSize } = this.hierarchy;
    const { reached } = this.search;
    for (let index = 0; ; index++) {
      const node = reached[index];
      if (node < coreSize && sectors[node * BEARINGS] <= entry && entry < sectors[(node + 1) * BEARINGS]) return node;
    }
  }
}

/** One for each end of a route. */
export const ascents = new Scratch(2 * (TautSearch.BYTES_PER_NODE + 12), (room) => [
  new Ascent(room),
  new Ascent(room),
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
