/** Ends a build that cannot fit its bytes, or would take too long to be worth having. The message says which. */
export class Hopeless extends Error {}

/** What an index may take. */
export interface Room {
  readonly bytes: number;
  /** Of the labels, and the nodes that have one. */
  readonly entries: number;
  readonly core: number;
  /** In the meter's units. */
  readonly work: number;
  /** The reason to give when it does not fit. */
  readonly tooLarge: string;
}

export const TOO_INTRICATE = 'the map is too intricate for the work that a build may take';

export function giveUpIf(isHopeless: boolean, reason: string): void {
  if (isHopeless) throw new Hopeless(reason);
}
