import type { Meter } from '../../base/meter.js';
import { ALL_BEARINGS } from '../corners/turns.js';
import { type Arcs, farBearing } from '../graph/arcs.js';
import { NO_NODE, ROUNDING, TautSearch, type Turns } from '../graph/taut-search.js';
import type { Labels } from '../index-format.js';
import { LabelDraft } from './label-draft.js';
import { SampleForest } from './sample-forest.js';

/** The nodes that contraction left, numbered from 0. When it is symmetric, both lists are the same object. */
export interface Core {
  readonly size: number;
  readonly forward: Arcs;
  readonly backward: Arcs;
  readonly turns: Turns;
}

/**
 * Gives each node a label of hubs, such that the labels of any two share a hub on a cheapest route between them. Each
 * node in turn becomes a hub of those whose routes to it no earlier hub covers (Akiba, Iwata and Yoshida, "Fast Exact
 * Shortest-Path Distance Queries on Large Networks by Pruned Landmark Labeling", 2013).
 *
 * Returns the labels toward hubs and, unless they are the same, those from hubs; or nothing, past `mostEntries`.
 */
export function labelCore(core: Core, mostEntries: number, meter: Meter): Labels[] | undefined {
  const labelling = new Labelling(core, Math.min(mostEntries, core.size ** 2) + core.size, meter);
  const forest = new SampleForest(core.size);
  for (let hubs = 0; hubs < core.size; hubs++) {
    forest.replenish((root) => labelling.sampleFrom(root, forest));
    labelling.addHub(forest.takeBusiest());
    if (process.env.TRACE && (hubs & (hubs - 1)) === 0) console.log(hubs, (labelling.entries / core.size).toFixed(1));
    if (labelling.entries > mostEntries) return undefined;
  }
  return labelling.drafts.map((draft) => draft.finish());
}

class Labelling {
  readonly drafts: LabelDraft[];
  private readonly toHubs: LabelDraft;
  private readonly fromHubs: LabelDraft;
  private readonly search: TautSearch;
  /** What each hub costs in the label of the search's root. */
  private readonly rootCosts: Float64Array;
  /** The entry that the current search gave each node. */
  private readonly newEntries: Int32Array;

  constructor(
    private readonly core: Core,
    room: number,
    private readonly meter: Meter,
  ) {
    this.toHubs = new LabelDraft(core.size, room);
    this.fromHubs = core.forward === core.backward ? this.toHubs : new LabelDraft(core.size, room);
    this.drafts = [...new Set([this.toHubs, this.fromHubs])];
    this.search = new TautSearch(core.size);
    this.rootCosts = new Float64Array(core.size).fill(Infinity);
    this.newEntries = new Int32Array(core.size);
  }

  get entries(): number {
    return this.drafts.reduce((sum, { count }) => sum + count, 0);
  }

  addHub(hub: number): void {
    this.spread(hub, this.core.forward, this.toHubs, this.fromHubs);
    if (this.drafts.length > 1) this.spread(hub, this.core.backward, this.fromHubs, this.toHubs);
  }

  sampleFrom(root: number, forest: SampleForest): void {
    const { parents } = this.search;
    this.visitUncovered(root, this.core.forward, this.toHubs, this.fromHubs, (node) => forest.add(node, parents[node]));
  }

  private spread(hub: number, graph: Arcs, near: LabelDraft, far: LabelDraft): void {
    const { costs, parents, arcs } = this.search;
    const { newEntries } = this;
    this.visitUncovered(hub, graph, near, far, (node) => {
      const arc = arcs[node];
      newEntries[node] =
        node === hub
          ? far.addOwn(hub)
          : far.add(
              node,
              hub,
              costs[node],
              farBearing(graph.bearings[arc]),
              graph.middles[arc],
              newEntries[parents[node]],
            );
    });
  }

  /** Visits the root and then, cheapest first, each node whose cheapest routes from it pass no hub yet. */
  private visitUncovered(
    root: number,
    graph: Arcs,
    near: LabelDraft,
    far: LabelDraft,
    visit: (node: number) => void,
  ): void {
    const { search, rootCosts } = this;
    const rootHubs = near.hubs[root];
    for (let slot = 0; slot < rootHubs.length; slot++) rootCosts[rootHubs[slot]] = near.costs[root][slot];
    search.clear();
    search.reach(root, 0, ALL_BEARINGS, NO_NODE);
    let work = 0;
    for (let node = search.settle(); node !== NO_NODE; node = search.settle()) {
      work += far.hubs[node].length / 4;
      if (node !== root && this.isCovered(far.hubs[node], far.costs[node], search.costs[node] * ROUNDING)) continue;
      visit(node);
      work += search.expand(node, graph, this.core.turns);
    }
    for (const hub of rootHubs) rootCosts[hub] = Infinity;
    this.meter.spend(search.count + work / 16);
  }

  /** The latest hubs are the nearest, and the likeliest to cover. */
  private isCovered(hubs: readonly number[], costs: readonly number[], cost: number): boolean {
    const { rootCosts } = this;
    for (let slot = hubs.length - 1; slot >= 0; slot--) {
      if (rootCosts[hubs[slot]] + costs[slot] <= cost) return true;
    }
    return false;
  }
}
