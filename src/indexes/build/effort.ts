import type { Meter } from '../../base/meter.js';

/** Ends a build that cannot fit its bytes, or would take too long to be worth having. */
export class Hopeless extends Error {}

export function giveUpIf(isHopeless: boolean): void {
  if (isHopeless) throw new Hopeless();
}

/** The meter, but giving up once `allowance` units are spent. Counting work and not time keeps builds repeatable. */
export function limitedTo(allowance: number, meter: Meter): Meter {
  let left = allowance;
  return {
    spend(units) {
      left -= units;
      giveUpIf(left < 0);
      meter.spend(units);
    },
    reserve: (bytes) => meter.reserve(bytes),
  };
}
