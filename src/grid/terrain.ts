export interface Terrain {
  readonly name: string;
  /** Multiplies the length of a move that enters it; `null` is blocked. */
  readonly cost: number | null;
}

export const LEAST_COST = 0.001;
export const GREATEST_COST = 1_000_000;

/** A cell holds a code: `terrains[code - 1]` is its terrain. Code 0 is nobody's, so no request can open it. */
export const VOID = 0;
export const OPEN = 1;
export const WALL = 2;

/** Every map's list of terrains starts with these two names. */
export const BASIC_TERRAINS: readonly Terrain[] = [
  { name: 'open', cost: 1 },
  { name: 'wall', cost: null },
];

export function isCost(value: number): boolean {
  return value >= LEAST_COST && value <= GREATEST_COST;
}
