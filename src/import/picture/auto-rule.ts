import { BLUE, type Color, chromaOf, distance, greyOverWhite, isOpaque, WHITE } from './color.js';
import { NEAR } from './floor-rule.js';

/** What `walkable=auto` and the warnings want to know of a pixel. The bits lie above a terrain code, so that one pass counts both. */
export const TRAITS = { bluish: 0x100, whitish: 0x200, transparent: 0x400, dark: 0x800, vivid: 0x1000 } as const;

export function traitsOf(color: Color, threshold: number): number {
  return (
    (distance(color, BLUE) <= NEAR ? TRAITS.bluish : 0) |
    (distance(color, WHITE) <= NEAR ? TRAITS.whitish : 0) |
    (isOpaque(color) ? 0 : TRAITS.transparent) |
    (greyOverWhite(color) < threshold ? TRAITS.dark : 0) |
    (isVivid(color) ? TRAITS.vivid : 0)
  );
}

/** No grey is near such a colour. */
export function isVivid(color: Color): boolean {
  return isOpaque(color) && chromaOf(color) > 2 * NEAR;
}

/** The share of the pixels that have all of some traits and none of others. `counts` is the number with each set of them. */
export function shareWith(counts: Int32Array, all: number, none = 0): number {
  const having = counts.reduce((sum, count, traits) => sum + ((traits & (all | none)) === all ? count : 0), 0);
  return having / counts.reduce((sum, count) => sum + count);
}

export function autoRule(counts: Int32Array): string {
  if (shareWith(counts, TRAITS.bluish) >= 0.01) return 'blue';
  return shareWith(counts, TRAITS.transparent) > 0 && shareWith(counts, TRAITS.dark) === 0 ? 'opaque' : 'light';
}
