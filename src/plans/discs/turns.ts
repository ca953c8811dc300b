import { distanceToSegment, type Point } from '../../grid/point.js';
import { findPath } from './find-path.js';
import type { Path } from './moves.js';
import { planByPriority } from './priorities.js';
import type { Schedule } from './schedule.js';
import { type Errand, Trip } from './trip.js';

/** How many may be pushed aside in a chain, and how many moves each agent adds to what is tried before giving up. */
const LONGEST_CHAIN = 12;
const MOVES_AN_AGENT = 8;
const SPARE_MOVES = 200;

/** The way that an agent wants to take, and others have to get out of. */
interface Lane {
  readonly agent: number;
  readonly path: Path;
}

/**
 * For places so tight that no order of priorities works. All agents always have a safe path, at first just to stand, and
 * one at a time adds its errand to it. Those who stand in its way first add a move to a refuge, and push others in turn.
 */
export class Turns {
  private readonly waiting: number[];
  /** What each has yet to do. */
  private readonly errands: Errand[];
  private movesLeft: number;

  constructor(
    private readonly schedule: Schedule,
    order: readonly number[],
  ) {
    this.waiting = [...order];
    this.errands = schedule.trips.map(({ errand }) => errand);
    this.movesLeft = SPARE_MOVES + MOVES_AN_AGENT * order.length;
  }

  /** Whether all got through. */
  take(): boolean {
    const { schedule, waiting, errands } = this;
    const idling = schedule.trips.map(
      ({ robot, start, meter }) => new Trip(robot, start, { stops: [], goal: undefined }, meter),
    );
    if (!planByPriority(schedule, idling, waiting)) return false;
    for (let agent = waiting.shift(); agent !== undefined; agent = waiting.shift()) {
      while (!this.advance(agent, errands[agent], [])) if (this.movesLeft <= 0) return false;
      errands[agent] = { stops: [], goal: errands[agent].goal };
      if (waiting.includes(agent)) waiting.splice(waiting.indexOf(agent), 1);
    }
    return true;
  }

  /** Adds an errand to an agent's path, if need be after moving others off its lane and off the earlier `lanes`. */
  private advance(agent: number, errand: Errand, lanes: readonly Lane[]): boolean {
    if (this.movesLeft-- <= 0) return false;
    if (this.extend(agent, errand)) return true;
    const path = findPath(this.tripOf(agent, errand), this.schedule.fixedTraffic);
    if (path === undefined && lanes.length === 0) this.movesLeft = 0;
    if (path === undefined || lanes.length === LONGEST_CHAIN) return false;
    const lane = { agent, path };
    const inTheWay = (other: number): boolean => other !== agent && this.isOn(lane, other, this.endOf(other));
    const end = this.endOf(agent);
    for (const other of [...this.errands.keys()].filter(inTheWay)) {
      if (inTheWay(other) && !this.giveWay(other, [...lanes, lane])) return false;
      // It has been pushed back itself, and needs a new lane.
      if (this.endOf(agent) !== end) break;
    }
    return this.extend(agent, errand);
  }

  private giveWay(agent: number, lanes: readonly Lane[]): boolean {
    const others = lanes.filter((lane) => lane.agent !== agent);
    const isRefuge = (point: Point): boolean => !others.some((lane) => this.isOn(lane, agent, point));
    if (this.errands[agent].goal && !this.waiting.includes(agent)) this.waiting.push(agent);
    return this.advance(agent, { stops: [], goal: undefined, isRefuge }, lanes);
  }

  private extend(agent: number, errand: Errand): boolean {
    const { schedule } = this;
    const [sofar, trip] = [schedule.paths[agent] as Path, this.tripOf(agent, errand)];
    schedule.withdraw(agent);
    const more = findPath(trip, schedule.traffic);
    schedule.assign(agent, more ? [...sofar, ...more.slice(1)] : sofar);
    return more !== undefined;
  }

  private isOn({ agent: owner, path }: Lane, agent: number, point: Point): boolean {
    const { trips, meter, traffic } = this.schedule;
    const reach = trips[owner].robot.radius + trips[agent].robot.radius - traffic.rules.noise;
    meter.spend(path.length / 4);
    return path.some((to, at) => distanceToSegment(point, path[at - 1] ?? to, to) < reach);
  }

  private tripOf(agent: number, errand: Errand): Trip {
    const { trips, meter } = this.schedule;
    return new Trip(trips[agent].robot, this.endOf(agent), errand, meter);
  }

  private endOf(agent: number): Path[number] {
    const path = this.schedule.paths[agent] as Path;
    return path[path.length - 1];
  }
}
