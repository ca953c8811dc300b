import { HOP } from './arcs.js';

/**
 * The ways to a hub form a tree. Each place in it holds two words for one step toward the hub. The first is the link:
 * the node that the step ends at, and that node's place. The second is the middle of a shortcut, or `HOP`, or else a
 * turn: the cell at which the way next turns, worked out by the build so that a query has only to copy it.
 */
export function linkTo(node: number, place: number): number {
  return node | (place << 16);
}

/** `turnsAgain` is true when the way also turns at the node that the step ends at, after this cell. */
export function turnAt(cell: number, turnsAgain: boolean): number {
  return ~(2 * cell + +turnsAgain);
}

/**
 * Adds the way from a place to the hub of its tree to `way`, which ends with that place's node at `end`. Returns where
 * the hub then stands.
 *
 * A way lists nodes, and between two of them either the middle of their arc, or the cells at which it turns. A fence
 * stands on each side of those, so that the list can be read in both directions.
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
    let link = trees[2 * step];
    let word = trees[2 * step + 1];
    step = root + (link >>> 16);
    if (word < HOP) {
      const fence = ++last;
      for (;;) {
        way[last + 1] = ~word >> 1;
        way[last + 2] = cells[link & 0xffff];
        last += 2 - (word & 1);
        word = trees[2 * step + 1];
        if (word >= HOP) break;
        link = trees[2 * step];
        step = root + (link >>> 16);
      }
      // The last turn is at the node itself.
      way[fence] = way[last] = fenceRound(last - fence - 1);
    } else way[++last] = word;
    way[++last] = link & 0xffff;
  }
  return last;
}

export function isFence(middle: number): boolean {
  return middle < HOP;
}

/** From a count of turns to their fence, and back. */
export function fenceRound(turns: number): number {
  return HOP - 1 - turns;
}
