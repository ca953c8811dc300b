import { NO_CELL } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import { cellTouching, isPinch } from '../../lines/trace.js';
import type { Surface } from '../../movement/surface.js';
import type { IndexParts } from '../index-format.js';

// The usable cells are cut into rectangles. Nothing inside one hides anything, so a point of it sees a bend exactly when
// it lies on one of the bend's rays that get there. A *window* is a range of such rays, in two words: the bend, shifted
// over two flags; and the first and the last ray's heading, in 16 bits each.

export type Views = IndexParts['views'];

export const FLAG_BITS = 2;
/** The rays run toward rising y. */
export const DOWNWARD = 1;
/** A line that comes along one of the rays can bend only into a pocket. */
export const DEAD_END = 2;

const STEPS = 2 ** 16 - 4;
/** A window's end that lies beyond all rays to its rectangle. */
export const OPEN_LOW = 0;
export const OPEN_HIGH = 2 ** 16 - 1;
export const OPEN_WINDOW = OPEN_LOW | (OPEN_HIGH << 16);

/** From -1 to 1 as a ray turns from falling x to rising x. `down` is not negative. */
export function headingOf(across: number, down: number): number {
  return across / (Math.abs(across) + down) || 0;
}

/** A heading in 16 bits. A ray in the same step as a window's end, or the next, has to be traced. */
export function stepOf(heading: number): number {
  return (((heading + 1) * STEPS) / 2 + 2) | 0;
}

/** `NO_CELL` without views, and for a point that lies in two places, where walls touch by their corners. */
export function rectangleAt({ rectangles }: Views, surface: Surface, point: Point): number {
  return rectangles.length === 0 || isPinch(surface, point) ? NO_CELL : rectangles[cellTouching(surface, point)];
}
