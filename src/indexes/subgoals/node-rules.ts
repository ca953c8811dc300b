import type { Surface } from '../../movement/surface.js';
import type { Axes } from './axes.js';
import { ANY_TURN } from './turns.js';

/** In place of a shape: the cell is no node. */
export const PLAIN = -1;

/** What kind of node a usable cell is, if any. `moves` are its `neighboursOf`. */
export function shapeAt(surface: Surface, axes: Axes, cell: number, moves: number): number {
  if (surface.hops.endAt(cell)) return ANY_TURN;
  const mayBeSeam = surface.hasBans || surface.leastCost < surface.greatestCost;
  if (mayBeSeam && isSeam(surface, cell)) return axes.directionsOf(shortcutsAt(surface, cell, moves));
  return isCorner(surface, cell, moves) ? axes.directionsOf(moves) : PLAIN;
}

/**
 * Those of a seam's moves that make a turn slack, as they would on even ground: none near a ban, and else those to a
 * neighbour that is no dearer, which for a diagonal must also hold of the two beside it.
 */
function shortcutsAt(surface: Surface, cell: number, moves: number): number {
  const cost = surface.costAt(cell);
  const offsets = surface.lattice.offsetsAt(cell);
  let [bans, dearer] = [surface.bansAt(cell), 0];
  for (let direction = 0; direction < offsets.length; direction++) {
    bans |= surface.bansAt(cell + offsets[direction]);
    dearer |= +(surface.costAt(cell + offsets[direction]) > cost) << direction;
  }
  const besideDearer = surface.moves === 8 ? ((dearer & 0b1111) | turned(dearer & 0b1111, 4, 1)) << 4 : 0;
  return bans === 0 ? moves & ~dearer & ~besideDearer : ANY_TURN;
}

/**
 * Whether a cheapest route may have to bend at this usable cell to get round a wall. `moves` are its legal moves. At
 * any other cell, the two moves of a bend can swap places, or be replaced by something shorter.
 */
function isCorner(surface: Surface, cell: number, moves: number): boolean {
  if (surface.lattice.isHex) return (~moves & turned(moves, 6, 1) & turned(moves, 6, 5)) !== 0;

  // Bit n of `diagonals` is the diagonal between straight n and the next.
  const straights = moves & 0b1111;
  const nextStraights = turned(straights, 4, 1);
  const diagonals = surface.moves === 8 ? moves >> 4 : usableDiagonals(surface, cell);
  if (surface.moves === 4 || surface.corners === 'avoid') return (straights & nextStraights & ~diagonals) !== 0;

  // Where corners may be cut, routes bend beside the end of a wall and not off its corner.
  const previousDiagonals = turned(diagonals, 4, 3);
  const passesOneWay = diagonals & (previousDiagonals | turned(straights, 4, 3));
  return (~straights & (passesOneWay | (previousDiagonals & nextStraights))) !== 0;
}

/** Whether the ground changes round this usable cell: a neighbour has another cost, or a direction is banned. */
export function isSeam(surface: Surface, cell: number): boolean {
  const cost = surface.costAt(cell);
  const offsets = surface.lattice.offsetsAt(cell);
  for (let direction = 0; direction < offsets.length; direction++) {
    const neighbour = cell + offsets[direction];
    const other = surface.costAt(neighbour);
    if (other > 0 && (other !== cost || surface.bansAt(neighbour) !== 0)) return true;
  }
  return surface.bansAt(cell) !== 0;
}

/** A ring of `width` bits, turned so that bit n holds what was `by` further round. */
function turned(ring: number, width: number, by: number): number {
  return ((ring >> by) | (ring << (width - by))) & ((1 << width) - 1);
}

function usableDiagonals(surface: Surface, cell: number): number {
  const offsets = surface.lattice.offsetsAt(cell);
  let usable = 0;
  for (let diagonal = 0; diagonal < 4; diagonal++)
    usable |= +surface.isUsable(cell + offsets[4 + diagonal]) << diagonal;
  return usable;
}
