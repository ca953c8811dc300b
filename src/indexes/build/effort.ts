import type { Meter } from '../../base/meter.js';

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

/** The meter, but giving up once `allowance` units are spent. Counting work and not time keeps builds repeatable. */
export function limitedTo(allowance: number, meter: Meter): Meter {
  let left = allowance;
  return {
    spend(units) {
      left -= units;
      giveUpIf(left < 0, TOO_INTRICATE);
      meter.spend(units);
    },
    reserve: (bytes) => meter.reserve(bytes),
  };
}
