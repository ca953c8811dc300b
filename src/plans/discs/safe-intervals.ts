import type { Point } from '../../grid/point.js';
import { MinHeap } from '../../indexes/graph/min-heap.js';
import { type Course, FIRST_POINT } from './course.js';
import { EDGE } from './roadmap.js';
import type { Traffic } from './traffic.js';
import type { Trip } from './trip.js';

/** How much more the time still to go counts than the time spent. Above 1, a delay does not flood the map. */
const GREED = 1.15;
/** The roadmap's ways are at most about this much longer than they are once they have been pulled tight. */
const SLACK = 1.03;
/** As a share of the time from one node to the next. */
const LEAST_GAIN = 0.25;
const BYTES_AN_OFFER = 64;

/** An arrival at a node, in one of its safe intervals. */
export interface Visit {
  readonly leg: number;
  readonly node: number;
  readonly point: Point;
  readonly arrival: number;
  readonly safeFrom: number;
  readonly safeUntil: number;
  /** At the start of a later leg, this is the same place before the dwell. */
  readonly before: Visit | undefined;
}

/** A node's safe intervals, and for each the earliest arrival so far. */
interface Timetable {
  readonly safe: readonly number[];
  readonly arrivals: number[];
}

/**
 * Safe interval path planning (Phillips and Likhachev, 2011): A* over nodes and the intervals in which a disc may stand
 * there. An edge is queued as if it were free, and is held against the traffic only when its turn comes.
 */
export class SafeIntervalSearch {
  private readonly queue = new MinHeap();
  /** By queued item: a visit, and either an edge of its node that is to be tried or -1 to go on from the visit itself. */
  private readonly visits: Visit[] = [];
  private readonly edges: number[] = [];
  private readonly timetables: Map<number, Timetable>[];
  private readonly courses: Course[] = [];
  /** An earlier arrival that gains less than this is not followed up. */
  private readonly leastGain: number;
  /** When the last of the others has passed the goal. */
  private goalOpens = 0;

  /** It gives up on arrivals after `latest`. */
  constructor(
    private readonly trip: Trip,
    private readonly traffic: Traffic,
    private readonly latest: number,
  ) {
    this.timetables = trip.legs.map(() => new Map());
    this.leastGain = (LEAST_GAIN * trip.robot.navigator.roadmap.pitch) / trip.robot.speed;
  }

  /** The last visit of a way through the traffic. */
  run(): Visit | undefined {
    const { trip, traffic, queue, visits, edges } = this;
    const { start, errand, robot, legs } = trip;
    if (errand.goal) {
      const safe = traffic.safeIntervals(errand.goal, robot.radius);
      if (safe.at(-1) !== Infinity || safe[safe.length - 2] > this.latest) return undefined;
      this.goalOpens = safe[safe.length - 2];
    }
    const { safe } = this.timetableAt(0, FIRST_POINT);
    const now = safe.findIndex((time, at) => at % 2 === 1 && time >= start.t) - 1;
    if (now < 0 || safe[now] > start.t + 2 * traffic.rules.instant) return undefined;
    this.arrive(0, FIRST_POINT, now, start.t, undefined);

    while (queue.size > 0) {
      const item = queue.pop();
      const visit = visits[item];
      if (edges[item] >= 0) {
        this.tryEdge(visit, edges[item]);
        continue;
      }
      const { leg, node, point, arrival, safeFrom, safeUntil } = visit;
      const { way, dwell } = legs[leg];
      const isAtEnd = way ? node === this.courseOf(leg).goal : (errand.isRefuge?.(point) ?? true);
      if (isAtEnd && leg === legs.length - 1 && safeUntil === Infinity) return visit;
      if (isAtEnd && leg < legs.length - 1 && arrival + dwell <= safeUntil) {
        const interval = this.timetableAt(leg + 1, FIRST_POINT).safe.findIndex(
          (time, at) => at % 2 === 0 && time === safeFrom,
        );
        this.arrive(leg + 1, FIRST_POINT, interval, arrival + dwell, visit);
      }
      this.offerEdges(visit);
    }
    return undefined;
  }

  private offerEdges(visit: Visit): void {
    const { leg, node, arrival, safeUntil } = visit;
    const { meter, robot } = this.trip;
    const edges = this.courseOf(leg).edgesOf(node);
    meter.spend(edges.length / EDGE);
    robot.navigator.reserve(BYTES_AN_OFFER * this.visits.length + this.traffic.moves.bytes);
    for (let edge = 0; edge < edges.length; edge += EDGE) {
      const time = edges[edge + 1] / robot.speed;
      if (time === Infinity) continue;
      const known = this.timetables[leg].get(edges[edge]);
      const earliest = known ? this.firstGain(known, arrival + time, safeUntil + time) : arrival + time;
      if (earliest < Infinity) this.enqueue(visit, edge, edges[edge], earliest);
    }
  }

  /** The first arrival between two times that would be worth having, or `Infinity`. */
  private firstGain({ safe, arrivals }: Timetable, earliest: number, latest: number): number {
    for (let at = 0; at < safe.length && safe[at] <= latest; at += 2) {
      const arrival = Math.max(earliest, safe[at]);
      if (arrival <= safe[at + 1] && arrival + this.leastGain < arrivals[at / 2]) return arrival;
    }
    return Infinity;
  }

  private tryEdge(visit: Visit, edge: number): void {
    const { leg, point, arrival, safeUntil } = visit;
    const course = this.courseOf(leg);
    const edges = course.edgesOf(visit.node);
    const node = edges[edge];
    const time = edges[edge + 1] / this.trip.robot.speed;
    const timetable = this.timetableAt(leg, node);
    if (this.firstGain(timetable, arrival + time, safeUntil + time) === Infinity) return;
    const conflicts = this.trip.conflictsOn(point, course.pointOf(node), arrival, this.traffic);
    const { safe, arrivals } = timetable;
    for (let at = 0; at < safe.length; at += 2) {
      if (safe[at + 1] < arrival + time) continue;
      const departure = this.traffic.firstFree(conflicts, Math.max(arrival, safe[at] - time));
      if (departure > safeUntil || departure === Infinity) return;
      if (departure + time <= safe[at + 1] && departure + time + this.leastGain < arrivals[at / 2])
        this.arrive(leg, node, at, departure + time, visit);
    }
  }

  private arrive(leg: number, node: number, interval: number, arrival: number, before: Visit | undefined): void {
    const { safe, arrivals } = this.timetableAt(leg, node);
    if (arrival >= arrivals[interval / 2]) return;
    arrivals[interval / 2] = arrival;
    const point = this.courseOf(leg).pointOf(node);
    const visit = { leg, node, point, arrival, safeFrom: safe[interval], safeUntil: safe[interval + 1], before };
    this.enqueue(visit, -1, node, arrival);
  }

  private enqueue(visit: Visit, edge: number, node: number, arrival: number): void {
    const { way, rest } = this.trip.legs[visit.leg];
    const toGo = way ? this.courseOf(visit.leg).costFrom(node) / this.trip.robot.speed + rest : 0;
    if (toGo === Infinity || arrival + toGo / SLACK > this.latest) return;
    this.edges.push(edge);
    this.queue.push(Math.max(arrival + toGo, this.goalOpens) + (GREED - 1) * toGo, this.visits.push(visit) - 1);
  }

  private courseOf(leg: number): Course {
    this.courses[leg] ??= this.trip.robot.navigator.courseOver(this.trip.legs[leg].points);
    return this.courses[leg];
  }

  private timetableAt(leg: number, node: number): Timetable {
    let timetable = this.timetables[leg].get(node);
    if (timetable === undefined) {
      const safe = this.traffic.safeIntervals(this.courseOf(leg).pointOf(node), this.trip.robot.radius);
      timetable = { safe, arrivals: Array(safe.length / 2).fill(Infinity) };
      this.timetables[leg].set(node, timetable);
    }
    return timetable;
  }
}
