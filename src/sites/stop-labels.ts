import type { Meter } from '../base/meter.js';
import type { Hierarchy, UpwardGraph } from '../indexes/query/hierarchy.js';
import { searchUpward } from '../indexes/query/meeting.js';

const ENTRIES_PER_UNIT = 48;
const BYTES_AN_ENTRY = 12;

/** The nodes above a cell in an index, and the costs between it and them. */
interface Label {
  readonly nodes: Int32Array;
  readonly costs: Float64Array;
}

/**
 * Keeps what an index finds above the stops of a floor, so that the costs between a cell and all of them take one
 * search and not one for each.
 */
export class StopLabels {
  bytes = 0;
  /** They go with their index. Each list grows by a stop at a time, so work that is stopped is not lost. */
  private readonly labels = new WeakMap<UpwardGraph, Label[]>();

  constructor(
    readonly stamp: string,
    private readonly cells: Int32Array,
  ) {}

  /** The cost from a cell to each stop, or with `isBackward` from each stop to it. */
  costsOf(hierarchy: Hierarchy, cell: number, isBackward: boolean, meter: Meter): Float64Array {
    const { cells } = this;
    const upward = isBackward ? hierarchy.backward : hierarchy.forward;
    const labels = this.labelsIn(hierarchy, hierarchy.against(upward), meter);
    const above = searchUpward(hierarchy, upward, cell, meter).costs;
    const found = new Float64Array(cells.length);
    for (let slot = 0; slot < cells.length; slot++) {
      const { nodes, costs } = labels[slot];
      let least = isBackward ? hierarchy.plainCost(cells[slot], cell) : hierarchy.plainCost(cell, cells[slot]);
      for (let at = 0; at < nodes.length; at++) {
        const cost = above[nodes[at]] + costs[at];
        if (cost < least) least = cost;
      }
      found[slot] = least;
      meter.spend(1 + nodes.length / ENTRIES_PER_UNIT);
    }
    return found;
  }

  private labelsIn(hierarchy: Hierarchy, upward: UpwardGraph, meter: Meter): Label[] {
    const labels = this.labels.get(upward) ?? [];
    if (labels.length === 0) this.labels.set(upward, labels);
    while (labels.length < this.cells.length) {
      const { reached, count, costs } = searchUpward(hierarchy, upward, this.cells[labels.length], meter);
      const nodes = reached.slice(0, count).sort();
      labels.push({ nodes, costs: Float64Array.from(nodes, (node) => costs[node]) });
      this.bytes += BYTES_AN_ENTRY * count;
    }
    return labels;
  }
}
