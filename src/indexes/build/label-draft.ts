import { BEARINGS } from '../corners/axes.js';
import { doubled } from '../doubled.js';
import type { Labels } from '../index-format.js';
import { PooledLists } from './pooled-lists.js';

/** The parent of the entry that a hub has for itself. */
const NO_PARENT = -1;

/**
 * The labels of one direction while they grow. Entries come hub by hub, and each hub's entries form a tree: the
 * parent of a node's entry is that of the next node on its way to the hub, and comes earlier.
 */
export class LabelDraft extends PooledLists {
  /** Each node's list: its hubs so far, itself included, and what each costs. */
  hubs = new Uint16Array(1024);
  costs = new Float64Array(1024);
  /** By entry. */
  private readonly nodes: Uint16Array;
  private readonly bearings: Uint8Array;
  private readonly middles: Int32Array;
  private readonly parents: Int32Array;

  constructor(nodeCount: number, room: number) {
    super(nodeCount);
    this.nodes = new Uint16Array(room);
    this.bearings = new Uint8Array(room);
    this.middles = new Int32Array(room);
    this.parents = new Int32Array(room);
  }

  addRoot(hub: number): number {
    return this.add(hub, hub, 0, NO_PARENT, 0, 0);
  }

  /** `bearing` and `middle` are those of the arc to the parent's node. */
  add(node: number, hub: number, cost: number, parent: number, bearing: number, middle: number): number {
    const entry = this.count;
    const slot = this.append(node);
    this.hubs[slot] = hub;
    this.costs[slot] = cost;
    this.nodes[entry] = node;
    this.bearings[entry] = bearing;
    this.middles[entry] = middle;
    this.parents[entry] = parent;
    return entry;
  }

  finish(): Labels {
    const { count, nodes, bearings, parents } = this;
    const nodeCount = this.starts.length;
    const places = this.placesInTrees();
    const sectors = this.sectorStarts();
    const labels = {
      sectors,
      bearings: new Uint16Array(nodeCount),
      hubs: new Uint16Array(count - nodeCount),
      costs: new Float64Array(count - nodeCount),
      twigs: new Uint16Array(count - nodeCount),
      roots: new Int32Array(nodeCount),
      trees: new Int32Array(2 * count),
    };
    const nextInSector = sectors.slice();
    const nextInLabel = this.starts.slice();
    for (let entry = 0, root = 0; entry < count; entry++) {
      const node = nodes[entry];
      const slot = nextInLabel[node]++;
      if (parents[entry] === NO_PARENT) {
        root = entry;
        labels.roots[node] = root;
        continue;
      }
      const sorted = nextInSector[node * BEARINGS + bearings[entry]]++;
      labels.bearings[node] |= 1 << bearings[entry];
      labels.hubs[sorted] = nodes[root];
      labels.costs[sorted] = this.costs[slot];
      labels.twigs[sorted] = places[entry];
      labels.trees[2 * (root + places[entry])] = nodes[parents[entry]] | (places[parents[entry]] << 16);
      labels.trees[2 * (root + places[entry]) + 1] = this.middles[entry];
    }
    return labels;
  }

  protected ensureRoom(length: number): void {
    while (this.hubs.length < length) {
      this.hubs = doubled(this.hubs);
      this.costs = doubled(this.costs);
    }
  }

  protected move(from: number, to: number): void {
    this.hubs[to] = this.hubs[from];
    this.costs[to] = this.costs[from];
  }

  private sectorStarts(): Int32Array {
    const starts = new Int32Array(this.starts.length * BEARINGS + 1);
    for (let entry = 0; entry < this.count; entry++) {
      if (this.parents[entry] !== NO_PARENT) starts[this.nodes[entry] * BEARINGS + this.bearings[entry] + 1]++;
    }
    for (let sector = 1; sector < starts.length; sector++) starts[sector] += starts[sector - 1];
    return starts;
  }

  /** Depth first, and the largest branch first, so that the way to a hub is mostly read from neighbouring memory. */
  private placesInTrees(): Uint16Array {
    const { count, parents } = this;
    const sizes = new Uint16Array(count).fill(1);
    const largestBranches = new Int32Array(count).fill(NO_PARENT);
    const sizeOfLargest = (entry: number): number => (largestBranches[entry] < 0 ? 0 : sizes[largestBranches[entry]]);
    for (let entry = count - 1; entry >= 0; entry--) {
      const parent = parents[entry];
      if (parent === NO_PARENT) continue;
      sizes[parent] += sizes[entry];
      if (sizes[entry] > sizeOfLargest(parent)) largestBranches[parent] = entry;
    }
    const places = new Uint16Array(count);
    const freePlaces = new Uint16Array(count);
    for (let entry = 0; entry < count; entry++) {
      const parent = parents[entry];
      if (parent !== NO_PARENT && largestBranches[parent] === entry) places[entry] = places[parent] + 1;
      else if (parent !== NO_PARENT) {
        places[entry] = freePlaces[parent];
        freePlaces[parent] += sizes[entry];
      }
      freePlaces[entry] = places[entry] + 1 + sizeOfLargest(entry);
    }
    return places;
  }
}
