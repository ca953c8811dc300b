export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Lengths, in cells, that differ by no more than this are the same length. */
export const TOUCH = 1e-9;
