import { bearingPair, farBearing, HOP, IN_SIGHT, nearBearing } from '../graph/arcs.js';
import type { Turns } from '../subgoals/turns.js';
import { ArcLists } from './arc-lists.js';
import { Hopeless } from './effort.js';

/** More arcs than this would take gigabytes. */
const MOST_ARCS = 16_000_000;

/** A hop between two nodes. */
export type NodeHop = readonly [entry: number, exit: number, cost: number];

/** A graph that holds a cheapest route between any two nodes, by taut turns. */
export class TautGraph {
  /** When it is symmetric, both are the same object. */
  readonly forward: ArcLists;
  readonly backward: ArcLists;

  constructor(
    readonly turns: Turns,
    isSymmetric: boolean,
  ) {
    this.forward = new ArcLists(turns.shapes.length);
    this.backward = isSymmetric ? this.forward : new ArcLists(turns.shapes.length);
  }

  /** The arc from a node to one in its sight. */
  join(tail: number, head: number, cost: number, bearings: number): void {
    const { forward, backward } = this;
    forward.add(tail, head, cost, IN_SIGHT, bearings);
    if (backward !== forward)
      backward.add(head, tail, cost, IN_SIGHT, bearingPair(farBearing(bearings), nearBearing(bearings)));
    if (forward.count > MOST_ARCS) throw new Hopeless(`over ${MOST_ARCS} pairs of corners are in sight of each other`);
  }

  /** These come last, since one may replace a dearer arc. */
  addHops(hops: readonly NodeHop[]): void {
    for (const [entry, exit, cost] of hops) {
      this.forward.offer(entry, exit, cost, HOP, 0);
      this.backward.offer(exit, entry, cost, HOP, 0);
    }
  }
}

export function goBothWays(hops: readonly NodeHop[]): boolean {
  const ways = new Set(hops.map(String));
  return hops.every(([entry, exit, cost]) => ways.has(`${[exit, entry, cost]}`));
}
