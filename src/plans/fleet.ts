import type { Point } from '../grid/point.js';

// Lengths here are in cells, and points are on the plane. Times are in steps, or in seconds for discs.

/** A point, and the cell that holds it. */
export interface Spot {
  readonly point: Point;
  readonly cell: number;
}

export interface Stop extends Spot {
  readonly dwell: number;
}

export interface Body {
  readonly radius: number;
  readonly speed: number;
}

/** Alone, it can do all that it is asked. No two start on each other, or have goals that overlap. */
export interface Agent extends Body {
  readonly from: Spot;
  /** To be made in order, before the goal. */
  readonly stops: readonly Stop[];
  /** Without one it may end anywhere, and its time is no part of the cost. */
  readonly goal: Spot | undefined;
}

/** That another agent has reached a point of its path. */
export interface Dependency {
  readonly agent: number;
  readonly point: number;
}

export interface Waypoint extends Point {
  readonly t: number;
  readonly after?: Dependency[];
}

/** Its times rise, and may start below 0. Its points may be anywhere, on the map or off it. */
export interface Reservation {
  readonly radius: number;
  readonly path: readonly Waypoint[];
}

export interface Problem {
  readonly agents: readonly Agent[];
  readonly reserved: readonly Reservation[];
  readonly robust: boolean;
  /** The sum of the times that the agents with a goal take alone, their dwells included. */
  readonly lowerBound: number;
}

export interface Effort {
  /** The `performance.now()` at which to give up, or to make do with the best plan so far. */
  readonly deadline: number;
  /** How long to go on lowering the cost once there is a plan. At 0, the clock must not decide which plan it is. */
  readonly improveMs: number;
  readonly seed: number;
}

export interface Plan {
  /** One for each agent, from its start at 0 to where it stays. */
  readonly paths: readonly (readonly Waypoint[])[];
  /** Whether it is proved that none costs less. */
  readonly optimal: boolean;
}

/** Plans for one kind of agent, for one request. */
export interface FleetPlanner {
  /** The least time that a body takes alone from each source to each target, a row for each source, or `Infinity`. */
  travelTimes(body: Body, sources: readonly Spot[], targets: readonly Spot[]): Float64Array;
  plan(problem: Problem, effort: Effort): Plan | 'no_plan' | 'limit_reached';
  /** What is wrong with a plan, if anything. It is worked out apart from the search. */
  faultIn(plan: Plan, problem: Problem): string | undefined;
}
