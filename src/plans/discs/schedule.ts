import type { Meter } from '../../base/meter.js';
import type { Reservation } from '../fleet.js';
import { type Move, movesOf, NOBODY, type Path, Traffic, type TrafficRules } from './traffic.js';
import type { Trip } from './trip.js';

/** The paths that the agents have so far, and the traffic that they make with the reserved ones. */
export class Schedule {
  readonly traffic: Traffic;
  readonly paths: (Path | undefined)[];

  private readonly moves: Move[][];
  private fixed: Traffic | undefined;

  constructor(
    readonly trips: readonly Trip[],
    private readonly reserved: readonly Reservation[],
    private readonly rules: TrafficRules,
    readonly meter: Meter,
  ) {
    this.traffic = this.reservedTraffic();
    this.paths = trips.map(() => undefined);
    this.moves = trips.map(() => []);
  }

  /** That of the reserved paths alone. */
  get fixedTraffic(): Traffic {
    this.fixed ??= this.reservedTraffic();
    return this.fixed;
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
    this.traffic.remove(this.moves[agent]);
    this.traffic.add(moves);
    this.moves[agent] = moves;
    this.paths[agent] = path;
  }

  private reservedTraffic(): Traffic {
    const traffic = new Traffic(this.rules, this.meter);
    for (const { path, radius } of this.reserved) {
      const moves = movesOf([{ ...path[0], t: 0 }, ...path], radius, NOBODY);
      traffic.add(moves.filter(({ end }) => end > 0));
    }
    return traffic;
  }
}
