import type { Effort, Reservation } from '../fleet.js';
import type { Path } from './itinerary.js';
import { JointSearch } from './joint-search.js';
import { Lacam } from './lacam.js';
import { Lns } from './lns.js';
import { Prioritized } from './prioritized.js';
import { spreadOut } from './robust.js';
import { Schedule } from './schedule.js';
import type { Task } from './task.js';
import { Timetable } from './timetable.js';

interface Solution {
  readonly paths: readonly Path[];
  readonly optimal: boolean;
}

/** With more agents than this, there are too many joint steps to try. */
const FEW = 5;
/** A fleet with no more states than this is solved exactly, however slow the clock says that it is. */
const TINY = 5000;
/** About a millisecond of the joint search. */
const JOINT_TRIES = 20_000;

/** Finds a first plan as quickly as it can, and then lowers its cost. */
export class Solver {
  /** What each agent costs at the least. */
  private floors: number[];
  private made: Schedule | undefined;

  constructor(
    private readonly task: Task,
    private readonly reserved: readonly Reservation[],
    private readonly bytesForStates: number,
  ) {
    this.floors = task.itineraries.map(({ hasGoal, loneSteps }) => (hasGoal ? loneSteps : 0));
  }

  solve({ deadline, improveMs }: Effort): Solution | 'no_plan' | 'limit_reached' {
    const { work } = this.task;
    const first = work.until(deadline, () => (this.reserved.length > 0 ? this.roundReserved() : this.fromScratch()));
    if (first === undefined || first === 'no_plan') return first ?? 'limit_reached';
    const optimal = first.optimal || this.costOf(first.paths) === this.floor;
    if (optimal || improveMs === 0) return { paths: first.paths, optimal };
    return this.improved(first.paths, Math.min(performance.now() + improveMs, deadline), deadline);
  }

  private get floor(): number {
    return this.floors.reduce((sum, floor) => sum + floor, 0);
  }

  private get schedule(): Schedule {
    this.made ??= new Schedule(this.task, this.reserved);
    return this.made;
  }

  private fromScratch(): Solution | 'no_plan' {
    const paths = new Lacam(this.task).search(this.bytesForStates);
    if (paths === 'no_plan') return paths;
    return { paths: this.task.robust ? spreadOut(paths, this.task) : paths, optimal: false };
  }

  private roundReserved(): Solution | 'no_plan' {
    const { schedule } = this;
    const { itineraries } = this.task;
    const lonePaths = itineraries.map((_, agent) => schedule.find(agent));
    if (!lonePaths.every((path) => path !== undefined)) return 'no_plan';
    this.floors = lonePaths.map((path, agent) => itineraries[agent].costOf(path));
    if (lonePaths.length === 1) return { paths: lonePaths, optimal: true };

    const prioritized = new Prioritized(schedule, lonePaths);
    let joint: JointSearch | undefined;
    for (;;) {
      const paths = prioritized.run(4 * itineraries.length);
      if (paths) return { paths, optimal: false };
      if (itineraries.length > FEW) continue;
      joint ??= this.jointSearch(Infinity);
      const exact = joint.bytes < this.bytesForStates ? joint.run(JOINT_TRIES) : undefined;
      if (exact) return exact === 'no_plan' ? exact : { paths: exact, optimal: true };
    }
  }

  private improved(paths: readonly Path[], end: number, deadline: number): Solution {
    const { work, itineraries, graph } = this.task;
    const isTiny = itineraries.length <= FEW && graph.size ** itineraries.length <= TINY;
    if (isTiny) {
      const exact = work.until(deadline, () => this.jointSearch(this.costOf(paths)).run(Infinity));
      return { paths: Array.isArray(exact) ? exact : paths, optimal: exact !== undefined };
    }
    let lns: Lns | undefined;
    work.until(end, () => {
      const { schedule } = this;
      for (const [agent, path] of paths.entries()) if (schedule.paths[agent] === undefined) schedule.put(agent, path);
      lns = new Lns(schedule, this.floors);
      lns.run();
    });
    return { paths: lns?.best ?? paths, optimal: lns?.bestCost === this.floor };
  }

  private jointSearch(ceiling: number): JointSearch {
    return new JointSearch(this.task, new Timetable(this.task, this.reserved), ceiling);
  }

  private costOf(paths: readonly Path[]): number {
    return paths.reduce((sum, path, agent) => sum + this.task.itineraries[agent].costOf(path), 0);
  }
}
