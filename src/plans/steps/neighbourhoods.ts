import { shuffle } from '../dice.js';
import { NONE } from './graph.js';
import type { Path } from './itinerary.js';
import type { Schedule } from './schedule.js';

/** Gives up to `size` agents to plan again for the sake of a late one, in the order in which they are to be planned. */
export type Neighbourhood = (schedule: Schedule, late: number, size: number) => number[];

const MOST_WALKS = 6;

/** Those in its way, and in theirs, in any order. */
export const tangle: Neighbourhood = (schedule, late, size) =>
  shuffle(withBlockers(schedule, [late], size), schedule.task.dice);

/** It goes first, and then the last few who crossed its goal when it could have been there. */
export const goalCrossers: Neighbourhood = (schedule, late, size) => {
  const { goal, loneSteps } = schedule.task.itineraries[late];
  const crossers = schedule.timetable.agentsSince(goal, loneSteps).filter((agent) => agent !== late);
  const group = crossers.length > 0 ? [late, ...crossers.slice(0, size - 1)] : withBlockers(schedule, [late], size);
  return [late, ...shuffle(group.slice(1), schedule.task.dice)];
};

function withBlockers(schedule: Schedule, group: number[], size: number): number[] {
  for (let walks = 0; walks < MOST_WALKS && group.length < size; walks++)
    walk(schedule, group[schedule.task.dice(group.length)], group, size);
  return group;
}

/** From some step of an agent's path, wanders along ways that would bring it home sooner, and adds those that it meets. */
function walk({ timetable, task, paths }: Schedule, agent: number, group: number[], size: number): void {
  const { dice, graph, work } = task;
  const { first, heads } = graph.out;
  const itinerary = task.itineraries[agent];
  const path = paths[agent] as Path;
  const meet = (other: number): void => {
    if (other > NONE && group.length < size && !group.includes(other)) group.push(other);
  };
  work.spend(path.length);
  let step = dice(path.length);
  let stage = 0;
  for (let at = 0; at <= step; at++) stage = itinerary.advance(stage, path[at]);
  const latest = path.length - 2;
  for (let vertex = path[step++]; step < path.length && group.length < size; step++) {
    const choices = first[vertex + 1] - first[vertex] + 1;
    let next = NONE;
    for (
      let turn = 0, choice = dice(choices);
      turn < choices && next === NONE;
      turn++, choice = (choice + 1) % choices
    ) {
      const head = choice === 0 ? vertex : heads[first[vertex] + choice - 1];
      if (step + itinerary.stepsLeft(itinerary.advance(stage, head), head) <= latest) next = head;
    }
    if (next === NONE) return;
    meet(timetable.whoIsAt(next, step));
    const leaver = timetable.whoIsAt(next, step - 1);
    if (leaver > NONE && (task.robust || leaver === timetable.whoIsAt(vertex, step))) meet(leaver);
    vertex = next;
    stage = itinerary.advance(stage, vertex);
  }
}
