import type { Warning } from '../../grid/grid-map.js';
import { BLUE, type Colour, coloursIn, distance, greyOverWhite, isOpaque, WHITE } from './colour.js';
import { classify } from './pixels.js';

/** How far a colour may be from another and still look like it. */
export const NEAR = 48;

export interface Sensitivity {
  readonly threshold: number;
  readonly tolerance: number;
}

/** Which pixels are walkable. */
export interface FloorRule {
  readonly name: string;
  /** The colours that it looks for, if it goes by colour. */
  readonly wanted: readonly Colour[];
  accepts(colour: Colour): boolean;
}

export function floorRule(walkable: string, { threshold, tolerance }: Sensitivity): FloorRule {
  const name = walkable.toLowerCase();
  const tests = new Map<string, FloorRule['accepts']>([
    ['light', (colour) => greyOverWhite(colour) >= threshold],
    ['dark', (colour) => greyOverWhite(colour) < threshold],
    ['opaque', isOpaque],
    ['transparent', (colour) => !isOpaque(colour)],
  ]);
  const accepts = tests.get(name);
  if (accepts !== undefined) return { name, wanted: [], accepts };
  const wanted = name === 'blue' ? [BLUE] : coloursIn(walkable, 'walkable');
  return {
    name: name === 'blue' ? name : 'colors',
    wanted,
    accepts: (colour) => wanted.some((floor) => distance(colour, floor) <= tolerance),
  };
}

const BLUISH = 1;
const WHITISH = 2;
const TRANSPARENT = 4;
const DARK = 8;

/** Picks the rule for `walkable=auto`. The pixels that a terrain has claimed have no say in it. */
export function guessRule(
  colours: Int32Array,
  { threshold }: Sensitivity,
  isClaimed: (colour: Colour) => boolean,
  scratch: Uint8Array,
): { walkable: string; warnings: Warning[] } {
  const counts = classify(colours, (colour) => (isClaimed(colour) ? 0 : traitsOf(colour, threshold)), scratch);
  const having = (trait: number): number =>
    counts.reduce((sum, count, traits) => sum + (traits & trait ? count : 0), 0);
  const doubt = (trait: number, message: string): Warning[] =>
    having(trait) > 0 ? [{ code: 'AMBIGUOUS_COLORS', message }] : [];
  if (having(BLUISH) * 100 >= colours.length) {
    const message =
      'Blue was taken for the floor, but the picture has white too. If white is the floor, use walkable=light.';
    return { walkable: 'blue', warnings: doubt(WHITISH, message) };
  }
  if (having(TRANSPARENT) > 0 && having(DARK) === 0) return { walkable: 'opaque', warnings: [] };
  const message = 'Transparent pixels were taken for floor. If the floor is what is drawn, use walkable=opaque.';
  return { walkable: 'light', warnings: doubt(TRANSPARENT, message) };
}

function traitsOf(colour: Colour, threshold: number): number {
  return (
    (distance(colour, BLUE) <= NEAR ? BLUISH : 0) |
    (distance(colour, WHITE) <= NEAR ? WHITISH : 0) |
    (isOpaque(colour) ? 0 : TRANSPARENT) |
    (greyOverWhite(colour) < threshold ? DARK : 0)
  );
}
