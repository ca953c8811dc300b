import type { Warning } from '../../grid/grid-map.js';
import { BLUE, type Color, distance, greyOverWhite, isOpaque, WHITE } from './color.js';
import { NEAR } from './floor-rule.js';

// What `walkable=auto` wants to know of a pixel. The bits lie above a terrain code, so that one pass counts both.
const BLUISH = 0x100;
const WHITISH = 0x200;
const TRANSPARENT = 0x400;
const DARK = 0x800;

const BLUE_OR_WHITE: Warning = {
  code: 'AMBIGUOUS_COLORS',
  message: 'Blue was taken for the floor, but the picture has white too. If white is the floor, use walkable=light.',
};

const CLEAR_FLOOR: Warning = {
  code: 'AMBIGUOUS_COLORS',
  message: 'Transparent pixels were taken for floor. If the floor is what is drawn, use walkable=opaque.',
};

export function traitsOf(color: Color, threshold: number): number {
  return (
    (distance(color, BLUE) <= NEAR ? BLUISH : 0) |
    (distance(color, WHITE) <= NEAR ? WHITISH : 0) |
    (isOpaque(color) ? 0 : TRANSPARENT) |
    (greyOverWhite(color) < threshold ? DARK : 0)
  );
}

/** The rule for `walkable=auto`, from the number of pixels that have each set of traits. */
export function autoRule(counts: Int32Array): { walkable: string; warnings: Warning[] } {
  const having = (trait: number): number =>
    counts.reduce((sum, count, traits) => sum + (traits & trait ? count : 0), 0);
  const pixels = counts.reduce((sum, count) => sum + count);
  if (having(BLUISH) * 100 >= pixels) return { walkable: 'blue', warnings: having(WHITISH) > 0 ? [BLUE_OR_WHITE] : [] };
  if (having(TRANSPARENT) === 0) return { walkable: 'light', warnings: [] };
  return having(DARK) === 0 ? { walkable: 'opaque', warnings: [] } : { walkable: 'light', warnings: [CLEAR_FLOOR] };
}
