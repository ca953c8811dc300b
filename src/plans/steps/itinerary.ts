import type { Distances } from './distances.js';
import { NONE } from './graph.js';

/** A vertex for each step from 0. The agent stays on the last. */
export type Path = Int32Array;

export interface Leg {
  /** Its root is where the leg ends. */
  readonly distances: Distances;
  readonly dwell: number;
}

/**
 * What one agent has to do: a leg to each stop, and one to its goal if it has one. How far it has got is a stage, a
 * number that rises with each step that it stands at its next stop, and falls back if it leaves too soon.
 */
export class Itinerary {
  readonly goal: number;
  /** The stage at which all stops are made. */
  readonly lastStage: number;
  /** The least steps from the start to the end. */
  readonly loneSteps: number;
  /** For each leg, the least steps from reaching its end to the end of all. */
  readonly tails: number[] = [];
  private readonly firstStages: number[] = [0];
  private readonly legsByStage: number[] = [];

  constructor(
    readonly start: number,
    readonly legs: readonly Leg[],
    readonly stopCount: number,
  ) {
    this.goal = legs.length > stopCount ? legs[stopCount].distances.root : NONE;
    for (let leg = 0; leg < stopCount; leg++) {
      for (let held = 0; held <= legs[leg].dwell; held++) this.legsByStage.push(leg);
      this.firstStages.push(this.legsByStage.length);
    }
    this.lastStage = this.legsByStage.push(stopCount) - 1;
    let steps = 0;
    for (let leg = legs.length - 1; leg >= 0; leg--) {
      this.tails[leg] = steps + legs[leg].dwell;
      steps = this.tails[leg] + legs[leg].distances.at(leg === 0 ? start : legs[leg - 1].distances.root);
    }
    this.loneSteps = steps;
  }

  get hasGoal(): boolean {
    return this.goal !== NONE;
  }

  /** The distances to where it is bound, unless it is idle by now. */
  distancesAt(stage: number): Distances | undefined {
    return this.legs.at(this.legsByStage[stage])?.distances;
  }

  /** The stage once it has spent a step on a vertex. Before the start it is 0. */
  advance(stage: number, vertex: number): number {
    let reached = stage;
    while (reached < this.lastStage) {
      const leg = this.legsByStage[reached];
      if (this.legs[leg].distances.root !== vertex) return this.firstStages[leg];
      // The step that ends one stop may also begin the next.
      if (++reached < this.firstStages[leg + 1]) break;
    }
    return reached;
  }

  /** The least steps to the end. */
  stepsLeft(stage: number, vertex: number): number {
    const leg = this.legsByStage[stage];
    if (leg === this.legs.length) return 0;
    const held = Math.max(stage - this.firstStages[leg] - 1, 0);
    return this.legs[leg].distances.at(vertex) + this.tails[leg] - held;
  }

  mayEnd(stage: number, vertex: number): boolean {
    return stage === this.lastStage && (this.goal === vertex || this.goal === NONE);
  }

  /** What a path adds to the cost of a plan. */
  costOf(path: Path): number {
    return this.hasGoal ? path.length - 1 : 0;
  }

  /** A path that does all, less the steps at its end in which it only stands. */
  trimmed(path: Path): Path {
    let made = 0;
    for (let stage = this.advance(0, path[0]); stage < this.lastStage; ) stage = this.advance(stage, path[++made]);
    let last = path.length - 1;
    while (last > made && path[last - 1] === path[last]) last--;
    return path.slice(0, last + 1);
  }
}
