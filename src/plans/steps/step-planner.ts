import { ensureWithin, type Limits } from '../../base/limits.js';
import type { Meter } from '../../base/meter.js';
import type { Point } from '../../grid/point.js';
import { diceOf } from '../dice.js';
import type { Agent, Body, Dependency, Effort, FleetPlanner, Plan, Problem, Spot, Waypoint } from '../fleet.js';
import { Work } from '../work.js';
import { type DistanceContext, Distances, FAR } from './distances.js';
import type { StepGraph } from './graph.js';
import { Itinerary, type Path } from './itinerary.js';
import { forEachDependency } from './robust.js';
import { Solver } from './solver.js';
import type { Task } from './task.js';
import { StepValidator } from './validator.js';

/** A search over the states of the whole fleet keeps to this share of the search memory, so that others can run. */
const SHARE_FOR_STATES = 1 / 4;

/** Plans for agents that step from cell to cell. */
export class StepPlanner implements FleetPlanner {
  private readonly work: Work;
  private readonly context: DistanceContext;
  /** By their root. */
  private readonly distances = new Map<number, Distances>();

  constructor(
    private readonly graph: StepGraph,
    meter: Meter,
    private readonly limits: Limits,
  ) {
    this.work = new Work(meter, graph.bytes);
    this.context = { graph, queue: this.work.ints(graph.size), work: this.work };
  }

  travelTimes(_: Body, sources: readonly Spot[], targets: readonly Spot[]): Float64Array {
    const { graph, work } = this;
    const timeOf = (steps: number): number => (steps === FAR ? Infinity : steps);
    const [from, to] = [sources, targets].map((spots) => spots.map(({ cell }) => graph.vertexAt(cell)));
    if (from.length === 1 && to.length === 1)
      return Float64Array.of(timeOf(this.distancesTo(to[0], from[0]).at(from[0])));

    // Most pairs will be of no further use, so these searches are not kept. There is one for each of the fewer.
    const times = new Float64Array(from.length * to.length);
    const isForward = from.length < to.length;
    const [roots, others] = isForward ? [from, to] : [to, from];
    for (const [one, root] of roots.entries()) {
      const distances = new Distances(this.context, isForward ? graph.out : graph.in, root, others[0]);
      for (const [other, vertex] of others.entries())
        times[isForward ? one * to.length + other : other * to.length + one] = timeOf(distances.at(vertex));
      work.release(distances.bytes);
    }
    return times;
  }

  plan({ agents, reserved, robust }: Problem, effort: Effort): Plan | 'no_plan' | 'limit_reached' {
    const { graph, limits, work } = this;
    const itineraries = agents.map((agent) => this.itineraryOf(agent));
    const bytesForStates = SHARE_FOR_STATES * limits.searchBytes;
    const task = { graph, itineraries, robust, bytesForStates, limits, dice: diceOf(effort.seed), work };
    const outcome = new Solver(task, reserved).solve(effort);
    return typeof outcome === 'string' ? outcome : { ...outcome, paths: this.timed(outcome.paths, task) };
  }

  faultIn({ paths }: Plan, problem: Problem): string | undefined {
    const { graph, work } = this;
    work.take(StepValidator.bytesFor(graph.surface, paths));
    return new StepValidator(graph.surface, problem, paths, work).fault();
  }

  private itineraryOf({ from, stops, goal }: Agent): Itinerary {
    const targets = goal ? [...stops, { ...goal, dwell: 0 }] : stops;
    const vertices = [from, ...targets].map(({ cell }) => this.graph.vertexAt(cell));
    const legs = targets.map(({ dwell }, leg) => ({
      distances: this.distancesTo(vertices[leg + 1], vertices[leg]),
      dwell,
    }));
    return new Itinerary(vertices[0], legs, stops.length);
  }

  private distancesTo(target: number, source: number): Distances {
    const distances = this.distances.get(target) ?? new Distances(this.context, this.graph.in, target, source);
    this.distances.set(target, distances);
    return distances;
  }

  private timed(paths: readonly Path[], task: Task): Waypoint[][] {
    const { lattice, cells } = this.graph;
    const steps = paths.reduce((sum, { length }) => sum + length, 0);
    ensureWithin(this.limits, 'listedCells', steps, 'steps to list');
    const timed = paths.map((path) => {
      const points = new Array<Point & { t: number; after?: Dependency[] }>(path.length);
      for (let t = 0; t < path.length; t++) {
        const { x, y } = lattice.centerOfCell(cells[path[t]]);
        points[t] = { x, y, t };
      }
      return points;
    });
    if (task.robust) {
      forEachDependency(paths, task, (agent, step, dependency) => {
        const point = timed[agent][step];
        point.after = [...(point.after ?? []), dependency];
      });
    }
    return timed;
  }
}
