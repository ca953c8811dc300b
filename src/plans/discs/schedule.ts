import type { Meter } from '../../base/meter.js';
import type { Reservation } from '../fleet.js';
import { MoveGrid } from './move-grid.js';
import { type Move, movesOf, NOBODY, type Path } from './moves.js';
import { Traffic, type TrafficRules } from './traffic.js';
import type { Trip } from './trip.js';

/** The paths that the agents have so far, and the traffic that they make with the reserved ones. */
export class Schedule {
  readonly traffic: Traffic;
  /** That of the reserved paths alone. */
  readonly fixedTraffic: Traffic;
  readonly paths: (Path | undefined)[];

  private readonly moves: Move[][];

  constructor(
    readonly trips: readonly Trip[],
    reserved: readonly Reservation[],
    rules: TrafficRules,
    readonly meter: Meter,
  ) {
    const grid = new MoveGrid(rules.size, rules.largestRadius, meter);
    for (const { path, radius } of reserved)
      grid.add(movesOf([{ ...path[0], t: 0 }, ...path], radius, NOBODY).filter(({ end }) => end > 0));
    this.traffic = new Traffic(rules, grid, meter);
    this.fixedTraffic = this.traffic.only(() => false);
    this.paths = trips.map(() => undefined);
    this.moves = trips.map(() => []);
  }

  /** Its arrival, if that is part of the cost. */
  costOf(agent: number): number {
    return this.trips[agent].errand.goal ? (this.paths[agent]?.at(-1)?.t ?? Infinity) : 0;
  }

  assign(agent: number, path: Path): void {
    this.occupy(agent, path, movesOf(path, this.trips[agent].robot.radius, agent));
  }

  /** Takes its path away. Others keep off its start until `heldUntil`. */
  withdraw(agent: number, heldUntil = 0): void {
    const { start, robot } = this.trips[agent];
    this.occupy(agent, undefined, movesOf([start], robot.radius, agent, heldUntil));
  }

  private occupy(agent: number, path: Path | undefined, moves: Move[]): void {
    this.traffic.moves.remove(this.moves[agent]);
    this.traffic.moves.add(moves);
    this.moves[agent] = moves;
    this.paths[agent] = path;
  }
}
