import type { Meter } from '../../base/meter.js';
import { type Arcs, farBearing, ROUNDING } from '../graph/arcs.js';
import { NO_NODE } from '../graph/node-costs.js';
import { TautSearch } from '../graph/taut-search.js';
import type { Labels } from '../index-format.js';
import { ALL_BEARINGS, type Turns } from '../subgoals/turns.js';
import { LabelDraft } from './label-draft.js';
import type { Planter } from './plant-trees.js';
import { SampleForest } from './sample-forest.js';

const WORK_PER_UNIT = 20;

/** The nodes that contraction left, numbered from 0. When it is symmetric, both lists are the same object. */
export interface Core {
  readonly size: number;
  readonly forward: Arcs;
  readonly backward: Arcs;
  readonly turns: Turns;
  readonly plantTrees: Planter;
}

/** The labels toward hubs and, unless they are the same, those from hubs; or about how many entries they would take. */
export type Labelled = { readonly labels: readonly Labels[] } | { readonly entriesNeeded: number };

/**
 * Gives each node a label of hubs, such that the labels of any two share a hub on a cheapest route between them. Each
 * node in turn becomes a hub of those whose routes to it no earlier hub covers (Akiba, Iwata and Yoshida, "Fast Exact
 * Shortest-Path Distance Queries on Large Networks by Pruned Landmark Labeling", 2013).
 */
export function labelCore(core: Core, mostEntries: number, meter: Meter): Labelled {
  const labelling = new Labelling(core, Math.min(mostEntries, core.size ** 2) + core.size, meter);
  const forest = new SampleForest(core.size);
  let firstTree = 0;
  let tree = 0;
  for (let hubs = 0; hubs < core.size; hubs++) {
    const isSampled = forest.isSpent;
    if (isSampled) tree = forest.regrow((root) => labelling.sampleFrom(root, forest));
    firstTree ||= tree;
    labelling.addHub(forest.takeBusiest());
    const entriesNeeded = forecast(labelling.entries, tree / firstTree);
    if ((isSampled && hubs > 0 ? entriesNeeded : labelling.entries) > mostEntries) return { entriesNeeded };
  }
  return { labels: labelling.drafts.map((draft) => draft.finish(core.plantTrees)) };
}

/**
 * The entries that the labels will end with, when this share of routes is not covered yet. The power is as measured on
 * maps with long labels, and errs low on others. While most routes are uncovered, their share is too rough to trust.
 */
function forecast(entries: number, uncovered: number): number {
  return entries / (1 - Math.min(uncovered, 0.7) ** 0.4);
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
      if (node === hub) newEntries[node] = far.addRoot(hub);
      else {
        const arc = arcs[node];
        const parent = newEntries[parents[node]];
        newEntries[node] = far.add(node, hub, costs[node], parent, farBearing(graph.bearings[arc]), graph.middles[arc]);
      }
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
    for (let slot = near.starts[root]; slot < near.ends[root]; slot++) rootCosts[near.hubs[slot]] = near.costs[slot];
    search.clear();
    search.reach(root, 0, ALL_BEARINGS, NO_NODE);
    let work = 0;
    for (let node = search.settle(); node !== NO_NODE; node = search.settle()) {
      work += far.lengthOf(node) / 2;
      if (node !== root && this.isCovered(node, far)) continue;
      visit(node);
      work += search.expand(node, graph, this.core.turns);
    }
    for (let slot = near.starts[root]; slot < near.ends[root]; slot++) rootCosts[near.hubs[slot]] = Infinity;
    this.meter.spend(2 * search.count + work / WORK_PER_UNIT);
  }

  /** The latest hubs are the nearest, and the likeliest to cover. */
  private isCovered(node: number, { starts, ends, hubs, costs }: LabelDraft): boolean {
    const { rootCosts } = this;
    const bound = this.search.costs[node] * ROUNDING;
    for (let slot = ends[node] - 1, first = starts[node]; slot >= first; slot--) {
      if (rootCosts[hubs[slot]] + costs[slot] <= bound) return true;
    }
    return false;
  }
}
