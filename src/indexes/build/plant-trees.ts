import { IN_SIGHT } from '../graph/arcs.js';
import { linkTo, turnAt } from '../graph/hub-trees.js';
import type { Geometry } from '../index-format.js';
import { type Axes, NO_DIRECTION } from '../subgoals/axes.js';

/** The parent of the entry that a hub has for itself. */
export const NO_PARENT = -1;

/** Label entries, hub by hub. An entry's parent is that of the next node on its way to the hub, and comes earlier. */
export interface Entries {
  readonly count: number;
  readonly nodes: Uint16Array;
  readonly parents: Int32Array;
  /** Of the arc to the parent's node. */
  readonly middles: Int32Array;
}

/** Depth first, and the largest branch first, so that the way to a hub is mostly read from neighbouring memory. */
export function placesInTrees({ count, parents }: Entries): Uint16Array {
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

/** Writes the ways to the hubs, given each entry's place in its hub's tree. */
export type Planter = (entries: Entries, places: Uint16Array) => Int32Array;

/** The trees as `hub-trees.ts` describes them, with a step for each arc. */
export function plantPlainTrees({ count, nodes, parents, middles }: Entries, places: Uint16Array): Int32Array {
  const trees = new Int32Array(2 * count);
  for (let entry = 0, root = 0; entry < count; entry++) {
    const parent = parents[entry];
    if (parent === NO_PARENT) root = entry;
    else {
      trees[2 * (root + places[entry])] = linkTo(nodes[parent], places[parent]);
      trees[2 * (root + places[entry]) + 1] = middles[entry];
    }
  }
  return trees;
}

/** The same for moves between cells. A step passes over every node at which its way goes straight on. */
export function plantTrees(entries: Entries, places: Uint16Array, axes: Axes, geometry: Geometry): Int32Array {
  const { count, nodes, parents, middles } = entries;
  const trees = plantPlainTrees(entries, places);
  // By entry: the number of the direction along which its way sets out, where the build knows it.
  const headings = new Int8Array(count).fill(NO_DIRECTION);
  const leg = new Leg(axes, geometry);
  for (let entry = 0, root = 0; entry < count; entry++) {
    const parent = parents[entry];
    if (parent === NO_PARENT) {
      root = entry;
      continue;
    }
    const step = 2 * (root + places[entry]);
    if (middles[entry] !== IN_SIGHT) continue;
    leg.lay(nodes[entry], nodes[parent], headings[parent]);
    headings[entry] = leg.first;
    const turnsAtParent = leg.last !== headings[parent];
    if (leg.first !== leg.last) trees[step + 1] = turnAt(leg.firstEnd, turnsAtParent);
    else if (turnsAtParent) trees[step + 1] = turnAt(leg.firstEnd, false);
    else {
      const parentStep = 2 * (root + places[parent]);
      trees[step] = trees[parentStep];
      trees[step + 1] = trees[parentStep + 1];
    }
  }
  return trees;
}

/** The way between two nodes in sight: along one direction, and then perhaps along another. */
class Leg {
  /** The numbers of its directions, and the cell where the first ends. */
  first = NO_DIRECTION;
  last = NO_DIRECTION;
  firstEnd = 0;

  constructor(
    private readonly axes: Axes,
    private readonly geometry: Geometry,
  ) {}

  /** Where it can, it ends along the direction that leads `onward`, which saves a turn. */
  lay(tail: number, head: number, onward: number): void {
    const { places } = this.geometry;
    const q = places[2 * tail];
    const r = places[2 * tail + 1];
    const acrossQ = places[2 * head] - q;
    const acrossR = places[2 * head + 1] - r;
    const direction = this.axes.directionOf(acrossQ, acrossR);
    const bends = direction.movesBesides(acrossQ, acrossR) > 0;
    const first = bends && direction.number === onward ? direction.next : direction;
    const other = first === direction ? direction.next : direction;
    const moves = other.movesBesides(acrossQ, acrossR);
    this.first = first.number;
    this.last = bends ? other.number : first.number;
    this.firstEnd = this.axes.cellAt(q + Math.imul(moves, first.q), r + Math.imul(moves, first.r));
  }
}
