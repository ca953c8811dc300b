import { doubled } from '../doubled.js';
import type { Labels } from '../index-format.js';
import { BEARINGS } from '../subgoals/axes.js';
import { type Entries, NO_PARENT, type Planter, placesInTrees } from './plant-trees.js';
import { PooledLists } from './pooled-lists.js';

/** The labels of one direction while they grow. */
export class LabelDraft extends PooledLists implements Entries {
  /** Each node's list: its hubs so far, itself included, and what each costs. */
  hubs = new Uint16Array(1024);
  costs = new Float64Array(1024);
  /** By entry. */
  readonly nodes: Uint16Array;
  private readonly bearings: Uint8Array;
  readonly middles: Int32Array;
  readonly parents: Int32Array;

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

  finish(plantTrees: Planter): Labels {
    const { count, nodes, bearings, parents } = this;
    const nodeCount = this.starts.length;
    const places = placesInTrees(this);
    const sectors = this.sectorStarts();
    const labels = {
      sectors,
      bearings: new Uint16Array(nodeCount),
      hubs: new Uint16Array(count - nodeCount),
      costs: new Float64Array(count - nodeCount),
      twigs: new Uint16Array(count - nodeCount),
      roots: new Int32Array(nodeCount),
      trees: plantTrees(this, places),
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
}
