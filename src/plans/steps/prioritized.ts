import { shuffle } from '../dice.js';
import type { Path } from './itinerary.js';
import type { Schedule } from './schedule.js';

/**
 * Plans agents one after another, each round those before it. One that is shut out evicts those that are in the way
 * of its lone path until it gets through, and they queue again. Not complete, but it can go round reserved paths.
 */
export class Prioritized {
  private readonly queue: number[];

  /** `lonePaths` go round the reserved paths and nothing else. */
  constructor(
    private readonly schedule: Schedule,
    private readonly lonePaths: readonly Path[],
  ) {
    // The idle come last: they can go anywhere.
    const lengthOf = (agent: number): number =>
      schedule.task.itineraries[agent].hasGoal ? lonePaths[agent].length : 1e9;
    this.queue = [...lonePaths.keys()].sort((one, other) => lengthOf(one) - lengthOf(other));
  }

  /** Goes on for so many agents, and gives the paths if all have one by then. */
  run(turns: number): Path[] | undefined {
    const { schedule, queue } = this;
    for (let turn = 0; turn < turns && queue.length > 0; turn++) {
      const agent = queue.shift() as number;
      schedule.put(agent, schedule.find(agent) ?? this.evictFor(agent));
    }
    return queue.length === 0 ? ([...schedule.paths] as Path[]) : undefined;
  }

  private evictFor(agent: number): Path {
    const { schedule, queue } = this;
    const lone = this.lonePaths[agent];
    const { dice } = schedule.task;
    // Now and then another goes too, so that a few do not evict each other in the same way for ever.
    const blockers = [dice(schedule.paths.length), ...shuffle(schedule.timetable.agentsInTheWay(lone), dice)];
    for (const blocker of blockers.slice(dice(4) === 0 ? 0 : 1)) {
      if (schedule.paths[blocker] === undefined) continue;
      schedule.lift(blocker);
      queue.splice(dice(queue.length + 1), 0, blocker);
      const path = schedule.find(agent);
      if (path) return path;
    }
    return lone;
  }
}
