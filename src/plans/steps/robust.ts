import type { Dependency } from '../fleet.js';
import { NONE, type StepGraph } from './graph.js';
import type { Path } from './itinerary.js';
import type { Task } from './task.js';

/**
 * Keeps the order in which agents pass each vertex, and times each move as early as it can be once the one before has
 * left. No ring of agents may turn in the given paths, since each would wait for the next.
 */
export function spreadOut(paths: readonly Path[], { graph, itineraries, work }: Task): Path[] {
  const spread = paths.map((path) => [path[0]]);
  const stages = itineraries.map((itinerary) => itinerary.advance(0, itinerary.start));
  const occupants = work.ints(graph.size).fill(NONE);
  const leftAt = work.ints(graph.size);
  const crossedAt = new Map<number, number>();
  for (const [agent, path] of paths.entries()) occupants[path[0]] = agent;

  const advance = (agent: number, step: number): void => {
    const own = spread[agent];
    const [from, to] = [paths[agent][step - 1], paths[agent][step]];
    const stage = stages[agent];
    stages[agent] = itineraries[agent].advance(stage, to);
    if (from === to) {
      if (stages[agent] !== stage) own.push(to);
      return;
    }
    const corner = cornerOf(graph, from, to);
    const freeAt = Math.max(leftAt[to], crossedAt.get(corner) ?? 0);
    while (own.length <= freeAt) own.push(from);
    leftAt[from] = own.push(to) - 1;
    if (corner !== NONE) crossedAt.set(corner, leftAt[from]);
    occupants[from] = NONE;
    occupants[to] = agent;
  };

  forEachStep(paths, (step, agents) => {
    work.spend(agents.length);
    const waiting = new Set(agents);
    for (const agent of agents) {
      const train: number[] = [];
      for (let ahead = agent; waiting.delete(ahead); ahead = occupants[paths[ahead][step]]) train.push(ahead);
      for (const each of train.reverse()) advance(each, step);
    }
  });
  return spread.map((path, agent) => itineraries[agent].trimmed(Int32Array.from(path)));
}

/**
 * Calls back with each point that must wait for another agent's: the last to have left its vertex, or to have passed
 * the corner on its way (Hönig et al., "Persistent and Robust Execution of MAPF Schedules in Warehouses", 2019).
 */
export function forEachDependency(
  paths: readonly Path[],
  { graph, work }: Task,
  visit: (agent: number, step: number, after: Dependency) => void,
): void {
  const leavers = new Map<number, Dependency>();
  const passers = new Map<number, Dependency>();
  forEachStep(paths, (step, agents) => {
    work.spend(agents.length);
    for (const agent of agents) {
      const [from, to] = [paths[agent][step - 1], paths[agent][step]];
      if (from === to) continue;
      const corner = cornerOf(graph, from, to);
      for (const last of [leavers.get(to), passers.get(corner)])
        if (last && last.agent !== agent) visit(agent, step, last);
      const done = { agent, point: step };
      leavers.set(from, done);
      if (corner !== NONE) passers.set(corner, done);
    }
  });
}

/** From step 1 on, with the agents whose paths have that step. */
function forEachStep(paths: readonly Path[], visit: (step: number, agents: readonly number[]) => void): void {
  const agents = [...paths.keys()].sort((one, other) => paths[other].length - paths[one].length);
  for (let step = 1; ; step++) {
    while (agents.length > 0 && paths[agents[agents.length - 1]].length <= step) agents.pop();
    if (agents.length === 0) return;
    visit(step, agents);
  }
}

/** A number for the corner that a diagonal step passes, which is the same for the steps that cross it. */
function cornerOf(graph: StepGraph, from: number, to: number): number {
  const first = Math.min(graph.cells[from], graph.cells[to]);
  const beside = graph.besideDiagonal(first, Math.max(graph.cells[from], graph.cells[to]));
  return beside === NONE ? NONE : Math.min(first, beside);
}
