import type { Effort, Reservation } from '../fleet.js';
import type { Path } from './itinerary.js';
import { JointSearch } from './joint-search.js';
import { Lacam } from './lacam.js';
import { Lns } from './lns.js';
import { Prioritized } from './prioritized.js';
import { spreadOut } from './robust.js';
import { Schedule } from './schedule.js';
import type { Task } from './task.js';

interface Solution {
  readonly paths: readonly Path[];
  readonly optimal: boolean;
}

/** With this many vertices to an agent, planning them one by one is quicker than LaCAM, as well as better. */
const ROOMY = 20;
/** The effort that planning one by one may take for each lone step: toward a first plan, and toward a better one. */
const FIRST_EFFORT = 8;
const LATER_EFFORT = 40;

/** With more agents than this, there are too many joint steps to try. */
const FEW = 5;
/** A fleet that can stand in no more ways than this gets all the tries that it may need, whatever the clock says. */
const TINY = 5000;
const TRIES_FOR_A_TINY_FLEET = 20_000_000;
/** Two searches that take turns each get about a millisecond. */
const EFFORT_IN_A_TURN = 2000;
const TRIES_IN_A_TURN = 20_000;

/** Finds a first plan as quickly as it can, and then lowers its cost. The clock plays no part in the first. */
export class Solver {
  /** What each agent costs at the least. */
  private floors: number[];
  private readonly loneSteps: number;
  private empty: Schedule | undefined;
  private oneByOne: Prioritized | undefined;

  constructor(
    private readonly task: Task,
    private readonly reserved: readonly Reservation[],
  ) {
    this.floors = task.itineraries.map(({ hasGoal, loneSteps }) => (hasGoal ? loneSteps : 0));
    this.loneSteps = task.itineraries.reduce((sum, { loneSteps }) => sum + loneSteps + 1, 0);
  }

  solve({ deadline, improveMs }: Effort): Solution | 'no_plan' | 'limit_reached' {
    const { work } = this.task;
    const first = work.until(deadline, () => (this.reserved.length > 0 ? this.roundReserved() : this.fromScratch()));
    if (first === undefined || first === 'no_plan') return first ?? 'limit_reached';
    if (first.optimal || improveMs === 0) return first;
    const { paths, optimal } = this.improved(first.paths, Math.min(performance.now() + improveMs, deadline), deadline);
    return { paths: work.until(deadline, () => this.withIdleAtRest(paths)) ?? paths, optimal };
  }

  /** A schedule of the reserved paths alone, in which an agent finds the path that it would take without the others. */
  private get lone(): Schedule {
    this.empty ??= new Schedule(this.task, this.reserved);
    return this.empty;
  }

  private get prioritized(): Prioritized {
    this.oneByOne ??= new Prioritized(new Schedule(this.task, this.reserved), (agent) => this.lone.find(agent) as Path);
    return this.oneByOne;
  }

  private fromScratch(): Solution | 'no_plan' {
    const { task } = this;
    // An idle agent may be shut in where others must end.
    if (task.itineraries.some(({ hasGoal }, agent) => !hasGoal && !this.lone.find(agent))) return 'no_plan';
    const isRoomy = task.graph.size >= ROOMY * task.itineraries.length;
    // LaCAM moves agents in close trains, which cost several times as much once they are spread out.
    const effort = task.robust ? LATER_EFFORT : isRoomy ? FIRST_EFFORT : 0;
    const quick = effort > 0 ? this.prioritized.run(effort * this.loneSteps) : undefined;
    if (quick) return this.solution(quick);
    const paths = new Lacam(task).search();
    return paths === 'no_plan' ? paths : this.solution(task.robust ? spreadOut(paths, task) : paths);
  }

  private roundReserved(): Solution | 'no_plan' {
    const { itineraries } = this.task;
    const lonePaths = itineraries.map((_, agent) => this.lone.find(agent));
    if (!lonePaths.every((path) => path !== undefined)) return 'no_plan';
    this.floors = lonePaths.map((path, agent) => itineraries[agent].costOf(path));
    if (lonePaths.length === 1) return this.solution(lonePaths);

    let joint: JointSearch | undefined;
    for (let turn = 1; ; turn++) {
      const paths = this.prioritized.run(FIRST_EFFORT * this.loneSteps + turn * EFFORT_IN_A_TURN);
      if (paths) return this.solution(paths);
      if (itineraries.length > FEW) continue;
      joint ??= new JointSearch(this.task, this.lone.timetable, Infinity);
      const exact = joint.run(TRIES_IN_A_TURN);
      if (exact) return exact === 'no_plan' ? exact : { paths: exact, optimal: true };
    }
  }

  private improved(first: readonly Path[], end: number, deadline: number): Solution {
    const { work, itineraries, graph } = this.task;
    if (itineraries.length <= FEW) {
      const isTiny = graph.size ** itineraries.length <= TINY;
      const aThirdOn = end - (2 / 3) * (end - performance.now());
      const exact = work.until(isTiny ? deadline : aThirdOn, () =>
        new JointSearch(this.task, this.lone.timetable, this.costOf(first)).run(
          isTiny ? TRIES_FOR_A_TINY_FLEET : Infinity,
        ),
      );
      if (exact) return { paths: exact === 'no_plan' ? first : exact, optimal: true };
    }
    // Where planning one by one gets through, it gains far more than mending LaCAM's plan would in that time.
    const other = work.until(end, () => this.prioritized.run(LATER_EFFORT * this.loneSteps));
    const isBetter = other !== undefined && this.costOf(other) <= this.costOf(first);
    let best = isBetter ? other : first;
    work.until(end, () => {
      const schedule = isBetter ? this.prioritized.schedule : this.scheduleOf(first);
      new Lns(schedule, this.floors).run(end, (better) => {
        best = better;
      });
    });
    return this.solution(best);
  }

  /** An idle agent may have made way for a path that has since changed. */
  private withIdleAtRest(paths: readonly Path[]): readonly Path[] {
    const { itineraries } = this.task;
    const restless = [...paths.keys()].filter(
      (agent) => !itineraries[agent].hasGoal && paths[agent].length - 1 > itineraries[agent].loneSteps,
    );
    if (restless.length === 0) return paths;
    const schedule = this.scheduleOf(paths);
    for (const agent of restless) {
      schedule.lift(agent);
      schedule.put(agent, schedule.find(agent) as Path);
    }
    return schedule.paths as Path[];
  }

  private scheduleOf(paths: readonly Path[]): Schedule {
    const schedule = new Schedule(this.task, this.reserved);
    for (const [agent, path] of paths.entries()) schedule.put(agent, path);
    return schedule;
  }

  private solution(paths: readonly Path[]): Solution {
    return { paths, optimal: this.costOf(paths) === this.floors.reduce((sum, floor) => sum + floor, 0) };
  }

  private costOf(paths: readonly Path[]): number {
    return paths.reduce((sum, path, agent) => sum + this.task.itineraries[agent].costOf(path), 0);
  }
}
