import type { Meter } from '../base/meter.js';
import { doubled } from '../indexes/doubled.js';
import type { Hierarchy, UpwardGraph } from '../indexes/query/hierarchy.js';
import { searchUpward } from '../indexes/query/meeting.js';

const ENTRIES_PER_UNIT = 48;
const BYTES_AN_ENTRY = 12;
const FIRST_ROOM = 256;

/** The nodes above each stop in an index, stop after stop, with the costs between it and them. */
interface LabelList {
  /** Then one stop stands for all in a search from a spot, which can pass over dead ends. */
  readonly areInTheOpen: boolean;
  /** By slot: where its entries end. It grows by a stop at a time, so work that is stopped is not lost. */
  readonly ends: number[];
  nodes: Int32Array;
  costs: Float64Array;
}

/**
 * Keeps what an index finds above the stops of a floor, so that the costs between a spot and all of them take one
 * search and not one for each. A spot is a cell, or at any angle a point of the plane.
 */
export class StopLabels<Spot> {
  bytes = 0;
  /** By the graph that was searched, so that they are dropped with its index. */
  private readonly labels = new WeakMap<UpwardGraph, LabelList>();

  constructor(
    readonly stamp: string,
    private readonly stops: readonly Spot[],
  ) {}

  /** The cost from a spot to each stop, or with `isBackward` from each stop to it. */
  costsOf(hierarchy: Hierarchy<Spot>, spot: Spot, isBackward: boolean, meter: Meter): number[] {
    const upward = isBackward ? hierarchy.backward : hierarchy.forward;
    const { areInTheOpen, ends, nodes, costs } = this.labelsIn(hierarchy, hierarchy.against(upward), meter);
    const above = searchUpward(hierarchy, upward, spot, meter, areInTheOpen ? this.stops[0] : undefined).costs;
    let at = 0;
    const found = this.stops.map((stop, slot) => {
      let least = isBackward ? hierarchy.plainCost(stop, spot, meter) : hierarchy.plainCost(spot, stop, meter);
      const end = ends[slot];
      for (let entry = at; entry < end; entry++) {
        const cost = above[nodes[entry]] + costs[entry];
        if (cost < least) least = cost;
      }
      at = end;
      return least;
    });
    meter.spend(found.length + at / ENTRIES_PER_UNIT);
    return found;
  }

  private labelsIn(hierarchy: Hierarchy<Spot>, upward: UpwardGraph, meter: Meter): LabelList {
    let labels = this.labels.get(upward);
    if (labels === undefined) {
      const areInTheOpen = this.stops.every((stop) => hierarchy.isInTheOpen(stop));
      labels = { areInTheOpen, ends: [], nodes: new Int32Array(FIRST_ROOM), costs: new Float64Array(FIRST_ROOM) };
      this.labels.set(upward, labels);
      this.bytes += BYTES_AN_ENTRY * FIRST_ROOM;
    }
    while (labels.ends.length < this.stops.length) {
      const { reached, count, costs } = searchUpward(hierarchy, upward, this.stops[labels.ends.length], meter);
      const first = labels.ends.at(-1) ?? 0;
      while (first + count > labels.nodes.length) {
        this.bytes += BYTES_AN_ENTRY * labels.nodes.length;
        [labels.nodes, labels.costs] = [doubled(labels.nodes), doubled(labels.costs)];
      }
      labels.nodes.set(reached.slice(0, count).sort(), first);
      for (let at = first; at < first + count; at++) labels.costs[at] = costs[labels.nodes[at]];
      labels.ends.push(first + count);
    }
    return labels;
  }
}
