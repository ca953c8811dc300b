import type { Dice } from '../dice.js';
import type { Path } from './itinerary.js';
import { goalCrossers, type Neighbourhood, tangle } from './neighbourhoods.js';
import type { Schedule } from './schedule.js';

/** The mean of the steps by which a round may raise the cost, at the start. */
const HEAT = 1;
/** A round searches either quickly or exactly. */
const PATIENCES = [12, Infinity];
const SIZES = [2, 4, 8, 16];

/** How much of a method's record is kept with each use. */
const MEMORY = 0.99;
/** What each is credited with beside its record, so that one which has had bad luck is tried again. */
const BENEFIT_OF_THE_DOUBT = 5;
const FRACTIONS = 2 ** 20;

/** A way to choose a group, and what it has lately gained for what effort. */
interface Method {
  readonly neighbourhood: Neighbourhood;
  readonly size: number;
  gain: number;
  effort: number;
}

/**
 * Lowers the cost of a plan by large neighbourhood search (Li et al., "Anytime Multi-Agent Path Finding via Large
 * Neighborhood Search", 2021): each round plans a few agents again, round all the others. As in simulated annealing,
 * it puts up with a slightly worse plan now and then, and ever less as its time runs out.
 */
export class Lns {
  /** How much later than its floor each agent is, and all of them. */
  private readonly delays: number[];
  private delay: number;
  private readonly methods: Method[] = [tangle, goalCrossers].flatMap((neighbourhood) =>
    SIZES.map((size) => ({ neighbourhood, size, gain: 0, effort: 1 })),
  );

  /** Every agent has a path in the schedule, and can cost no less than its floor. */
  constructor(
    private readonly schedule: Schedule,
    private readonly floors: readonly number[],
  ) {
    this.delays = floors.map((_, agent) => this.delayOf(agent));
    this.delay = this.delays.reduce((sum, delay) => sum + delay, 0);
  }

  /** Reports each plan that is the best so far. It goes on until no agent is late, or the meter stops it at `end`. */
  run(end: number, report: (paths: Path[]) => void): void {
    const { schedule, methods, delays } = this;
    const { dice, work } = schedule.task;
    const ms = end - performance.now();
    for (let least = this.delay; least > 0; ) {
      work.spend(10 + delays.length / 16);
      const rates = methods.map(({ gain, effort }) => ((gain + BENEFIT_OF_THE_DOUBT) / effort) ** 2);
      const method = methods[draw(rates, dice)];
      const heat = ms > 0 ? (HEAT * Math.max(end - performance.now(), 0)) / ms : 0;
      const slack = Math.floor(heat * Math.log(FRACTIONS / (dice(FRACTIONS) + 1)));
      const [delay, effort] = [this.delay, schedule.effort];
      this.replan(method.neighbourhood(schedule, draw(delays, dice), method.size), slack);
      method.gain = MEMORY * method.gain + Math.max(delay - this.delay, 0);
      method.effort = MEMORY * method.effort + schedule.effort - effort;
      if (this.delay >= least) continue;
      least = this.delay;
      report([...schedule.paths] as Path[]);
    }
  }

  private delayOf(agent: number): number {
    const { task, paths } = this.schedule;
    return task.itineraries[agent].costOf(paths[agent] as Path) - this.floors[agent];
  }

  /** Keeps the new paths of a group unless they cost more than `slack` above the old. */
  private replan(group: readonly number[], slack: number): void {
    const { schedule, floors, delays } = this;
    const { itineraries, dice } = schedule.task;
    const patience = PATIENCES[dice(PATIENCES.length)];
    const old = group.map((agent) => schedule.paths[agent] as Path);
    let spare = group.reduce((sum, agent) => sum + delays[agent], slack);
    for (const agent of group) schedule.lift(agent);
    for (const agent of group) {
      const latest = itineraries[agent].hasGoal ? floors[agent] + spare : undefined;
      const path = schedule.find(agent, { latest, patience });
      if (path === undefined) {
        for (const each of group) schedule.lift(each);
        for (const [at, each] of group.entries()) schedule.put(each, old[at]);
        return;
      }
      schedule.put(agent, path);
      spare -= this.delayOf(agent);
    }
    for (const agent of group) delays[agent] = this.delayOf(agent);
    this.delay += slack - spare;
  }
}

/** An index, with a chance in proportion to its weight. */
function draw(weights: readonly number[], dice: Dice): number {
  let left = (weights.reduce((total, weight) => total + weight, 0) * dice(FRACTIONS)) / FRACTIONS;
  let at = 0;
  while (left >= weights[at]) left -= weights[at++];
  return at;
}
