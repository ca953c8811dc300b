/**
 * How long work is stopped. Every loop whose length a caller controls reports to a meter, which may throw: to move
 * the work off the event loop, at a deadline, or when the caller has hung up. Code that spends must therefore leave
 * shared scratch usable when it is abandoned.
 */
export interface Meter {
  /** One unit is about one expanded cell, 100 ns. Work of a known size is reported before it starts. */
  spend(units: number): void;
  /** Reports that the work needs this many bytes of search memory, before they are allocated. */
  reserve(bytes: number): void;
  /** Reports this many more bytes that a body or an answer will take on its way. Where threads share room, it may wait. */
  makeRoom?(bytes: number): void;
}

/** Cells that a plain pass over an array covers in one unit. */
export const CELLS_PER_UNIT = 32;

export const UNMETERED: Meter = { spend() {}, reserve() {} };

/** Another meter, with a count of what passes through. */
export class Gauge implements Meter {
  spent = 0;

  constructor(private readonly meter: Meter) {}

  spend(units: number): void {
    this.spent += units;
    this.meter.spend(units);
  }

  reserve(bytes: number): void {
    this.meter.reserve(bytes);
  }
}

/** Another meter, which throws `excuse` once more than so many units are spent. */
export function limitedTo(units: number, meter: Meter, excuse: unknown): Meter {
  let left = units;
  return {
    spend(more) {
      meter.spend(Math.min(more, left));
      left -= more;
      if (left < 0) throw excuse;
    },
    reserve: (bytes) => meter.reserve(bytes),
  };
}

/** The result of some work, unless it takes more than so many units, which another meter also hears of. */
export function doneWithin<Result>(units: number, meter: Meter, work: (meter: Meter) => Result): Result | undefined {
  const spent = Symbol('out of units');
  try {
    return work(limitedTo(units, meter, spent));
  } catch (error) {
    if (error === spent) return undefined;
    throw error;
  }
}
