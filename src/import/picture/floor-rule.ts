import { BLUE, type Colour, coloursIn, distance, greyOverWhite, isOpaque } from './colour.js';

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
