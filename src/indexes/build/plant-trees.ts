import type { Axes } from '../corners/axes.js';
import { IN_SIGHT } from '../graph/arcs.js';
import { linkTo, turnAt } from '../graph/hub-trees.js';
import type { Geometry } from '../index-format.js';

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

/** The trees as `hub-trees.ts` describes them. A step passes over every node at which its way goes straight on. */
export function plantTrees(entries: Entries, places: Uint16Array, axes: Axes, geometry: Geometry): Int32Array {
  const { count, nodes, parents, middles } = entries;
  const { cells, places: points } = geometry;
  const trees = new Int32Array(2 * count);
  /** The number of the spoke along which each entry's way sets out, plus 1; or 0 where only a query can tell. */
  const headings = new Uint8Array(count);
  for (let entry = 0, root = 0; entry < count; entry++) {
    const parent = parents[entry];
    if (parent === NO_PARENT) {
      root = entry;
      continue;
    }
    const step = 2 * (root + places[entry]);
    const tail = nodes[entry];
    const head = nodes[parent];
    trees[step] = linkTo(head, places[parent]);
    trees[step + 1] = middles[entry];
    if (middles[entry] !== IN_SIGHT) continue;

    const acrossQ = points[2 * head] - points[2 * tail];
    const acrossR = points[2 * head + 1] - points[2 * tail + 1];
    const spoke = axes.spokeOf(acrossQ, acrossR);
    const onward = headings[parent] - 1;
    const isStraight = spoke.movesBesides(acrossQ, acrossR) === 0;
    // Of two spokes, the one that leads on goes second, which saves a turn.
    const first = !isStraight && spoke.number === onward ? spoke.next : spoke;
    const second = first === spoke ? spoke.next : spoke;
    headings[entry] = first.number + 1;
    if (isStraight && spoke.number === onward) {
      const parentStep = 2 * (root + places[parent]);
      trees[step] = trees[parentStep];
      trees[step + 1] = trees[parentStep + 1];
    } else if (isStraight) trees[step + 1] = turnAt(cells[head], false);
    else {
      const moves = second.movesBesides(acrossQ, acrossR);
      const bend = axes.cellAt(
        points[2 * tail] + Math.imul(moves, first.q),
        points[2 * tail + 1] + Math.imul(moves, first.r),
      );
      trees[step + 1] = turnAt(bend, second.number !== onward);
    }
  }
  return trees;
}
