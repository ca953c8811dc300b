import { MinHeap } from '../graph/min-heap.js';
import { NO_NODE } from '../graph/node-costs.js';

/** The forest is grown to this many twigs for each node, and grown again when this share of them is left. */
const TWIGS_PER_NODE = 10;
const SPENT_SHARE = 0.25;

const NO_TWIG = -1;

/**
 * Chooses the order of hubs. It holds trees of cheapest routes that no hub covers yet, from a sample of roots, and
 * the next hub is the node that most of those routes pass (Delling, Goldberg, Pajor and Werneck, "Robust Distance
 * Queries on Massive Networks", 2014). A twig is a node's place in one tree, and its weight the routes through it.
 */
export class SampleForest {
  /** By twig. Parents come before their children. */
  private readonly nodes: Int32Array;
  private readonly parents: Int32Array;
  private readonly weights: Int32Array;
  private readonly firstChildren: Int32Array;
  private readonly siblings: Int32Array;
  private readonly earlierTwigs: Int32Array;
  /** By node. */
  private readonly latestTwigs: Int32Array;
  private readonly weightSums: Float64Array;
  private readonly squareRootSums: Float64Array;
  private readonly isTaken: Uint8Array;
  private readonly busiest = new MinHeap();
  private readonly roots: Int32Array;
  private twigCount = 0;
  private liveTwigs = 0;
  private rootsTried = 0;
  private holdsAllRoutes = false;

  constructor(private readonly nodeCount: number) {
    const room = (TWIGS_PER_NODE + 1) * nodeCount;
    this.nodes = new Int32Array(room);
    this.parents = new Int32Array(room);
    this.weights = new Int32Array(room);
    this.firstChildren = new Int32Array(room);
    this.siblings = new Int32Array(room);
    this.earlierTwigs = new Int32Array(room);
    this.latestTwigs = new Int32Array(nodeCount);
    this.weightSums = new Float64Array(nodeCount);
    this.squareRootSums = new Float64Array(nodeCount);
    this.isTaken = new Uint8Array(nodeCount);
    this.roots = scattered(nodeCount);
  }

  get isSpent(): boolean {
    return !this.holdsAllRoutes && this.liveTwigs <= SPENT_SHARE * this.twigCount;
  }

  /** Grows a new forest, and returns the size of its average tree. `growTree` must `add` each node of the root's tree. */
  regrow(growTree: (root: number) => void): number {
    this.twigCount = 0;
    this.latestTwigs.fill(NO_TWIG);
    let trees = 0;
    for (; trees < this.nodeCount && this.twigCount < TWIGS_PER_NODE * this.nodeCount; trees++) {
      const root = this.roots[this.rootsTried++ % this.nodeCount];
      if (!this.isTaken[root]) growTree(root);
    }
    this.holdsAllRoutes = trees === this.nodeCount;
    this.liveTwigs = this.twigCount;
    this.scoreNodes();
    return this.twigCount / trees;
  }

  add(node: number, parentNode: number): void {
    const twig = this.twigCount++;
    const parent = parentNode === NO_NODE ? NO_TWIG : this.latestTwigs[parentNode];
    this.nodes[twig] = node;
    this.parents[twig] = parent;
    this.weights[twig] = 1;
    this.firstChildren[twig] = NO_TWIG;
    this.earlierTwigs[twig] = this.latestTwigs[node];
    this.latestTwigs[node] = twig;
    if (parent === NO_TWIG) return;
    this.siblings[twig] = this.firstChildren[parent];
    this.firstChildren[parent] = twig;
  }

  /** The next hub. The routes through it leave the forest. */
  takeBusiest(): number {
    const { busiest } = this;
    let node = busiest.pop();
    // Scores only fall, so a node that still leads with its present score is the busiest.
    while (busiest.size > 0 && -this.scoreOf(node) > busiest.leastKey) {
      busiest.push(-this.scoreOf(node), node);
      node = busiest.pop();
    }
    this.isTaken[node] = 1;
    for (let twig = this.latestTwigs[node]; twig !== NO_TWIG; twig = this.earlierTwigs[twig]) this.prune(twig);
    return node;
  }

  /**
   * All of a tree's routes pass near its root, so one tree's word counts for nothing: the score adds up, for each two
   * trees, the geometric mean of the node's weights in them.
   */
  private scoreOf(node: number): number {
    return this.squareRootSums[node] ** 2 - this.weightSums[node];
  }

  private scoreNodes(): void {
    const { nodes, parents, weights, busiest } = this;
    this.weightSums.fill(0);
    this.squareRootSums.fill(0);
    for (let twig = this.twigCount - 1; twig >= 0; twig--) {
      this.weightSums[nodes[twig]] += weights[twig];
      this.squareRootSums[nodes[twig]] += Math.sqrt(weights[twig]);
      if (parents[twig] !== NO_TWIG) weights[parents[twig]] += weights[twig];
    }
    busiest.size = 0;
    for (let node = 0; node < this.nodeCount; node++) if (!this.isTaken[node]) busiest.push(-this.scoreOf(node), node);
  }

  private prune(top: number): void {
    const { parents, weights, firstChildren, siblings } = this;
    const lost = weights[top];
    if (lost === 0) return;
    this.liveTwigs -= lost;
    for (let twig = parents[top]; twig !== NO_TWIG; twig = parents[twig]) this.reweigh(twig, weights[twig] - lost);
    const pending = [top];
    for (let twig = pending.pop(); twig !== undefined; twig = pending.pop()) {
      this.reweigh(twig, 0);
      for (let child = firstChildren[twig]; child !== NO_TWIG; child = siblings[child]) {
        if (weights[child] > 0) pending.push(child);
      }
    }
  }

  private reweigh(twig: number, weight: number): void {
    this.weightSums[this.nodes[twig]] += weight - this.weights[twig];
    this.squareRootSums[this.nodes[twig]] += Math.sqrt(weight) - Math.sqrt(this.weights[twig]);
    this.weights[twig] = weight;
  }
}

/** The numbers below `count`, in an order that is shuffled but always the same. */
function scattered(count: number): Int32Array {
  const numbers = new Int32Array(count);
  for (let next = 0, random = 1; next < count; next++) {
    random = (random * 48_271) % 0x7fff_ffff;
    const place = random % (next + 1);
    numbers[next] = numbers[place];
    numbers[place] = next;
  }
  return numbers;
}
