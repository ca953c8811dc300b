import type { Meter } from '../base/meter.js';

/** About a tenth of a millisecond. */
const UNITS_BETWEEN_LOOKS = 1024;

/** A meter that can stop its work at a time of the clock. */
export class TimeLimit implements Meter {
  private end = Infinity;
  private untilNextLook = 0;
  private readonly timeIsUp = Symbol('time is up');

  constructor(private readonly meter: Meter) {}

  /** The result of some work that spends on this meter, unless `performance.now()` reaches `end` first. */
  until<Result>(end: number, work: () => Result): Result | undefined {
    const outer = this.end;
    this.end = Math.min(end, outer);
    try {
      return work();
    } catch (error) {
      if (error === this.timeIsUp) return undefined;
      throw error;
    } finally {
      this.end = outer;
    }
  }

  spend(units: number): void {
    this.meter.spend(units);
    this.untilNextLook -= units;
    if (this.untilNextLook > 0) return;
    this.untilNextLook = UNITS_BETWEEN_LOOKS;
    if (performance.now() >= this.end) throw this.timeIsUp;
  }

  reserve(bytes: number): void {
    this.meter.reserve(bytes);
  }

  makeRoom(bytes: number): void {
    this.meter.makeRoom?.(bytes);
  }
}
