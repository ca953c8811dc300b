import { HOP } from './arcs.js';

// The ways to a hub form a tree, with two words at each place for one step toward the hub. The first is a link. The
// second is the middle of a shortcut, or `HOP`, or else a turn, which the build works out so that a query need not.
// The hub's own words are 0.

/** The node that a step ends at, and its place in the tree. */
export function linkTo(node: number, place: number): number {
  return node | (place << 16);
}

/** The cell at which the way next turns, and whether it turns again where the step ends. It is less than `HOP`. */
export function turnAt(cell: number, turnsAgain: boolean): number {
  return ~(2 * cell + +turnsAgain);
}

/**
 * Adds the way from a place to the hub of its tree to `way`, which has that place's node at `end`. Returns where the
 * hub then stands.
 *
 * A way lists nodes, and between two of them either the middle of their arc, or the cells at which it turns. A fence
 * on each side of those says how many they are, so that the list can be read in both directions.
 */
export function descend(
  trees: Int32Array,
  cells: Int32Array,
  root: number,
  place: number,
  way: Int32Array,
  end: number,
): number {
  let last = end;
  for (let step = root + place; step !== root; ) {
    const middle = ++last;
    let link = trees[2 * step];
    way[middle] = trees[2 * step + 1];
    for (let turn = way[middle]; turn < HOP; turn = trees[2 * step + 1]) {
      link = trees[2 * step];
      // The node's cell is written either way, and kept or not without a branch.
      way[last + 1] = ~turn >> 1;
      way[last + 2] = cells[link & 0xffff];
      last += 1 + (~turn & 1);
      step = root + (link >>> 16);
    }
    // The last turn is at the node itself, so the second fence takes its place.
    if (last > middle) way[middle] = way[last] = HOP - (last - middle);
    way[++last] = link & 0xffff;
    step = root + (link >>> 16);
  }
  return last;
}

export function isFence(middle: number): boolean {
  return middle < HOP;
}

export function turnsBehind(fence: number): number {
  return HOP - 1 - fence;
}
