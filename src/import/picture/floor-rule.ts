import { BLUE, type Color, colorsIn, distance, greyOverWhite, isOpaque } from './color.js';

/** How far a colour may be from another and still look like it. */
export const NEAR = 48;

export const MID_GREY = 128;

export interface Sensitivity {
  readonly threshold: number;
  readonly tolerance: number;
}

/** Which pixels are walkable. */
export interface FloorRule {
  readonly name: string;
  /** The colours that it looks for, if it goes by colour. */
  readonly wanted: readonly Color[];
  accepts(color: Color): boolean;
}

export function floorRule(walkable: string, { threshold, tolerance }: Sensitivity): FloorRule {
  const name = walkable.toLowerCase();
  const tests = new Map<string, FloorRule['accepts']>([
    ['light', (color) => greyOverWhite(color) >= threshold],
    ['dark', (color) => greyOverWhite(color) < threshold],
    ['opaque', isOpaque],
    ['transparent', (color) => !isOpaque(color)],
  ]);
  const accepts = tests.get(name);
  if (accepts !== undefined) return { name, wanted: [], accepts };
  const wanted = name === 'blue' ? [BLUE] : colorsIn(walkable, 'walkable');
  return {
    name: name === 'blue' ? name : 'colors',
    wanted,
    accepts: (color) => wanted.some((floor) => distance(color, floor) <= tolerance),
  };
}
