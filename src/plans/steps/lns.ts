import { shuffle } from '../dice.js';
import { NONE } from './graph.js';
import type { Path } from './itinerary.js';
import type { Schedule } from './schedule.js';

const SIZE = 8;

/** Lowers the cost of a plan by planning small groups again. */
export class Lns {
  best: Path[];
  bestCost: number;
  private cost: number;
  private readonly paths: Path[];

  constructor(
    private readonly schedule: Schedule,
    private readonly floors: readonly number[],
  ) {
    this.paths = schedule.paths as Path[];
    this.best = [...this.paths];
    this.cost = this.bestCost = this.paths.reduce((sum, _, agent) => sum + this.costOf(agent), 0);
  }

  run(): void {
    const { dice } = this.schedule.task;
    const floor = this.floors.reduce((sum, f) => sum + f, 0);

    for (const agent of shuffle([...this.paths.keys()], dice)) if (this.delayOf(agent) > 0) this.replan([agent], 0);
    while (this.bestCost > floor) {
      this.replan(shuffle(this.groupOf(2 + dice(SIZE - 1)), dice), 0);
    }
  }

  private costOf(agent: number): number {
    return this.schedule.task.itineraries[agent].costOf(this.paths[agent]);
  }

  private delayOf(agent: number): number {
    return this.costOf(agent) - this.floors[agent];
  }

  private delayed(): number {
    const { dice } = this.schedule.task;
    let most = 0;
    for (let agent = 0; agent < this.paths.length; agent++) most += this.delayOf(agent);
    let left = (dice(1e9) / 1e9) * most;
    for (let agent = 0; ; agent++) {
      left -= this.delayOf(agent);
      if (left < 0 || agent === this.paths.length - 1) return agent;
    }
  }

  private groupOf(size: number): number[] {
    const { dice } = this.schedule.task;
    const group = [this.delayed()];
    for (let walk = 0; walk < 10 && group.length < size; walk++) this.walk(group[dice(group.length)], group, size);
    return group;
  }

  private walk(agent: number, group: number[], size: number): void {
    const { timetable, task } = this.schedule;
    const { dice, graph } = task;
    const { first, heads } = graph.out;
    const itinerary = task.itineraries[agent];
    const path = this.paths[agent];
    const found: number[] = [];
    const meet = (other: number): void => {
      if (other > NONE && !group.includes(other) && !found.includes(other)) found.push(other);
    };
    let step = dice(path.length);
    let stage = 0;
    for (let at = 0; at <= step; at++) stage = itinerary.advance(stage, path[at]);
    let vertex = path[step];
    const latest = path.length - 1;
    for (; step < path.length && group.length + found.length < size; step++) {
      const degree = first[vertex + 1] - first[vertex];
      let next = NONE;

      for (
        let turn = 0, choice = dice(degree + 1);
        turn <= degree && next === NONE;
        turn++, choice = (choice + 1) % (degree + 1)
      ) {
        const head = choice === degree ? vertex : heads[first[vertex] + choice];
        if (step + 1 + itinerary.stepsLeft(itinerary.advance(stage, head), head) < latest) next = head;
      }
      if (next === NONE) break;
      meet(timetable.whoIsAt(next, step + 1));
      const facing = timetable.whoIsAt(next, step);
      if (facing > NONE && (timetable.margin || facing === timetable.whoIsAt(vertex, step + 1))) meet(facing);
      vertex = next;
      stage = itinerary.advance(stage, vertex);
    }
    group.push(...shuffle(found, dice).slice(0, size - group.length));
  }

  private replan(group: readonly number[], slack: number): void {
    const { schedule, floors } = this;
    const { itineraries } = schedule.task;
    const old = group.map((agent) => this.paths[agent]);
    const delay = group.reduce((sum, agent) => sum + this.delayOf(agent), 0);
    let spare = delay + slack;
    for (const agent of group) schedule.lift(agent);
    for (const agent of group) {
      const itinerary = itineraries[agent];
      const path = schedule.find(agent, itinerary.hasGoal ? floors[agent] + spare : undefined);
      if (path === undefined) {
        for (const each of group) schedule.lift(each);
        for (const [at, each] of group.entries()) schedule.put(each, old[at]);
        return;
      }
      schedule.put(agent, path);
      spare -= this.delayOf(agent);
    }
    this.cost += slack - spare;
    if (this.cost < this.bestCost) {
      this.bestCost = this.cost;
      this.best = [...this.paths];
    }
  }
}
