import type { Reservation } from '../fleet.js';
import type { Path } from './itinerary.js';
import { Sipp, type Terms } from './sipp.js';
import type { Task } from './task.js';
import { Timetable } from './timetable.js';

/** The paths of some agents, which keep clear of each other and of the reserved ones. */
export class Schedule {
  readonly timetable: Timetable;
  private readonly sipp: Sipp;
  readonly paths: (Path | undefined)[];
  private stepsPut = 0;

  constructor(
    readonly task: Task,
    reserved: readonly Reservation[],
  ) {
    this.timetable = new Timetable(task, reserved);
    this.sipp = new Sipp(task, this.timetable);
    this.paths = task.itineraries.map(() => undefined);
  }

  /** A measure of all the work that has been done on it. */
  get effort(): number {
    return this.sipp.effort + this.stepsPut / 2;
  }

  /** The earliest path, round all that there are, for an agent that has none. */
  find(agent: number, terms: Terms = {}): Path | undefined {
    return this.sipp.find(this.task.itineraries[agent], terms);
  }

  put(agent: number, path: Path): void {
    this.timetable.add(agent, path);
    this.paths[agent] = path;
    this.stepsPut += path.length;
  }

  lift(agent: number): void {
    const path = this.paths[agent];
    if (path) this.timetable.remove(path);
    this.paths[agent] = undefined;
  }
}
