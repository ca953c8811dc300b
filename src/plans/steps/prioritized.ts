import type { Path } from './itinerary.js';
import type { Schedule } from './schedule.js';
import { FOREVER } from './timetable.js';

const TERMS = { patience: 16 };

/** One eviction in so many takes some other agent too, so that a few do not evict each other in turn for ever. */
const EVICTIONS_TO_A_STRAY = 4;

/**
 * Plans agents one after another, each round those before it (Erdmann and Lozano-Pérez, 1987). One that is shut out
 * evicts some that are in the way of its lone path, and they queue again. With room to pass it is quick and all but
 * optimal, but in a crush it may never end.
 */
export class Prioritized {
  /** The last is next. */
  private readonly queue: number[];

  /** An agent's lone path goes round the reserved paths and nothing else. */
  constructor(
    readonly schedule: Schedule,
    private readonly lonePathOf: (agent: number) => Path,
  ) {
    // Those with a short way are home before the others set their course. The idle can go anywhere, and come last.
    const { itineraries } = schedule.task;
    const rankOf = (agent: number): number => (itineraries[agent].hasGoal ? itineraries[agent].loneSteps : FOREVER);
    this.queue = [...itineraries.keys()].sort((one, other) => rankOf(other) - rankOf(one));
  }

  /** Goes on until all have a path, or until the schedule's effort reaches a bound. */
  run(effort: number): Path[] | undefined {
    const { schedule, queue } = this;
    while (queue.length > 0) {
      if (schedule.effort >= effort) return undefined;
      const agent = queue.pop() as number;
      schedule.put(agent, schedule.find(agent, TERMS) ?? this.evictFor(agent));
    }
    return [...schedule.paths] as Path[];
  }

  private evictFor(agent: number): Path {
    const { schedule } = this;
    const { dice } = schedule.task;
    const lone = this.lonePathOf(agent);
    if (dice(EVICTIONS_TO_A_STRAY) === 0) this.evict(dice(schedule.paths.length));
    // It is mostly run over at its start, or walled off by agents that are home. So blockers go from both ends.
    const blockers = schedule.timetable.agentsInTheWay(lone);
    for (let count = 1; blockers.length > count; count *= 2) {
      for (const blocker of [...blockers.splice(0, count), ...blockers.splice(-count)]) this.evict(blocker);
      const path = schedule.find(agent, TERMS);
      if (path) return path;
    }
    for (const blocker of blockers) this.evict(blocker);
    return lone;
  }

  private evict(agent: number): void {
    const { schedule, queue } = this;
    if (schedule.paths[agent] === undefined) return;
    schedule.lift(agent);
    queue.splice(schedule.task.dice(queue.length + 1), 0, agent);
  }
}
