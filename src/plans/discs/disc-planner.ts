import type { Meter } from '../../base/meter.js';
import type { GridSize } from '../../grid/lattice.js';
import { distanceBetween } from '../../grid/point.js';
import { exceeds } from '../../search/budget.js';
import { type Dice, diceOf, shuffle } from '../dice.js';
import type { Agent, Body, Effort, FleetPlanner, Plan, Problem, Reservation, Spot } from '../fleet.js';
import { Work } from '../work.js';
import { girthOf } from './floor.js';
import { improve } from './improve.js';
import type { Path } from './moves.js';
import { type ExactLines, Navigator } from './navigator.js';
import { withPrecedence } from './precedence.js';
import { planByPriority } from './priorities.js';
import type { Roadmap } from './roadmap.js';
import { Schedule } from './schedule.js';
import type { TrafficRules } from './traffic.js';
import { Trip } from './trip.js';
import { Turns } from './turns.js';
import { faultInDiscs, type Rulebook } from './validate.js';

/** The fineness of the roadmap in each attempt at a first plan, over and over. A lone agent has no other order to try. */
const FINENESSES = [0, 0, 0, 1, 0, 1, 2];
const LONE_FINENESSES = [0, 1, 2];
/** In a crowd, to take turns is many times the work of trying another order, so it waits until so many have failed. */
const ORDERS_BEFORE_TURNS = 3;
/** The headway of a robust plan, as a multiple of the time in which the median agent drives its radius. */
const HEADWAY = 1.5;
/** A time too short to matter, as a share of that in which the quickest agent drives its radius. */
const INSTANT = 1e-6;

/** The map, as discs of each radius find it. */
export interface Premises extends Rulebook {
  readonly map: GridSize;
  roadmapOf(radius: number, fineness: number): Roadmap;
  exactLinesOf(radius: number): ExactLines;
}

/** Plans for discs of any sizes and speeds, in continuous time. */
export class DiscPlanner implements FleetPlanner {
  private readonly navigators = new Map<string, Navigator>();
  private readonly meter: Work;

  constructor(
    private readonly premises: Premises,
    meter: Meter,
  ) {
    this.meter = new Work(meter, 0);
  }

  travelTimes({ radius, speed }: Body, sources: readonly Spot[], targets: readonly Spot[]): Float64Array {
    const [from, to] = [sources, targets].map((spots) => spots.map(({ point }) => point));
    return this.navigatorOf(radius, 0)
      .costs(from, to)
      .map((cost) => cost / speed);
  }

  plan(problem: Problem, { deadline, improveMs, seed }: Effort): Plan | 'no_plan' | 'limit_reached' {
    const { meter } = this;
    const { agents, reserved, robust } = problem;
    const rules = this.rulesFor(problem);
    const isRunOver = (agent: Agent): boolean =>
      reserved.some((other) => cannotEscape(agent, other, rules.noise, meter));
    if (agents.some(isRunOver)) return 'no_plan';
    const dice = diceOf(seed);
    const schedule = meter.until(deadline, () => this.firstSchedule(problem, rules, dice));
    if (schedule === undefined) return 'limit_reached';

    let paths = [...schedule.paths] as Path[];
    // One agent alone has had all the search that there is.
    if (improveMs > 0 && agents.length > 1) {
      const keep = (better: Path[]): void => {
        paths = better;
      };
      meter.until(Math.min(performance.now() + improveMs, deadline), () => improve(schedule, dice, keep));
    }
    const optimal = agents.every(
      (agent, at) => !agent.goal || !exceeds(paths[at][paths[at].length - 1].t, beelineTime(agent)),
    );
    return { paths: robust ? withPrecedence(paths, agents, rules, meter) : paths, optimal };
  }

  faultIn({ paths }: Plan, problem: Problem): string | undefined {
    return faultInDiscs(paths, problem, this.premises, this.meter);
  }

  /** Goes on until the meter stops it, unless there is no other order of the agents to try. */
  private firstSchedule({ agents, reserved }: Problem, rules: TrafficRules, dice: Dice): Schedule | undefined {
    const isCrowd = agents.length > 1;
    const finenesses = isCrowd ? FINENESSES : LONE_FINENESSES;
    for (let attempt = 0; isCrowd || attempt < finenesses.length; attempt++) {
      const trips = agents.map((agent) => this.tripOf(agent, finenesses[attempt % finenesses.length]));
      const order = shuffle([...agents.keys()], dice);
      // Short trips lose the least by going first, and those who have no goal lose nothing by going last.
      const rankOf = (agent: number): number =>
        !agents[agent].goal ? Number.MAX_VALUE : attempt === 0 ? trips[agent].loneArrival : 0;
      order.sort((one, other) => rankOf(one) - rankOf(other));
      const schedule = new Schedule(trips, reserved, rules, this.meter);
      if (planByPriority(schedule, trips, order)) return schedule;
      if (isCrowd && attempt + 1 >= ORDERS_BEFORE_TURNS && new Turns(schedule, order).take()) return schedule;
    }
    return undefined;
  }

  private tripOf({ radius, speed, from, stops, goal }: Agent, fineness: number): Trip {
    const robot = { radius, speed, navigator: this.navigatorOf(radius, fineness) };
    return new Trip(robot, { x: from.point.x, y: from.point.y, t: 0 }, { stops, goal: goal?.point }, this.meter);
  }

  private navigatorOf(radius: number, fineness: number): Navigator {
    const { navigators, premises, meter } = this;
    const key = `${radius} ${fineness}`;
    const navigator =
      navigators.get(key) ?? new Navigator(premises.roadmapOf(radius, fineness), premises.exactLinesOf(radius), meter);
    navigators.set(key, navigator);
    return navigator;
  }

  private rulesFor({ agents, robust }: Problem): TrafficRules {
    const { map: size, noise } = this.premises;
    const times = agents.map((agent) => girthOf(agent) / agent.speed).sort((one, other) => one - other);
    const instant = INSTANT * times[0];
    const largestRadius = agents.reduce((largest, { radius }) => Math.max(largest, radius), 0);
    return { size, largestRadius, noise, instant, headway: robust ? HEADWAY * times[times.length >> 1] : instant };
  }
}

/** No agent is quicker than along straight lines at its full speed. */
function beelineTime({ from, stops, goal, speed }: Agent): number {
  const points = [from, ...stops, goal ?? from].map(({ point }) => point);
  const timeTo = (at: number): number => distanceBetween(points[at], points[at + 1]) / speed;
  return stops.reduce((time, { dwell }, at) => time + timeTo(at) + dwell, timeTo(stops.length));
}

/** Whether a reserved disc at some time covers all that an agent can have reached by then. */
function cannotEscape(
  { from: { point }, radius, speed }: Agent,
  { path, radius: own }: Reservation,
  noise: number,
  meter: Meter,
): boolean {
  const reach = radius + own - 2 * noise;
  meter.spend(1 / 4);
  for (let at = 1; at < path.length && path[at - 1].t * speed < reach; at++) {
    meter.spend(1);
    const [from, to] = [path[at - 1], path[at]];
    const length = distanceBetween(from, to);
    const pace = length / (to.t - from.t);
    // The disc gains on the agent until its bearing is such that it nears the start no faster than the agent leaves.
    const along = ((point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y)) / length;
    const aside = Math.sqrt(Math.max(distanceBetween(from, point) ** 2 - along ** 2, 0));
    const best = pace > speed ? from.t + (along - (aside * speed) / Math.sqrt(pace ** 2 - speed ** 2)) / pace : from.t;
    const time = Math.min(Math.max(best, from.t, 0), to.t);
    if (time > 0 && Math.hypot(along - pace * (time - from.t), aside) + speed * time < reach) return true;
  }
  return false;
}
