import { ensureWithin } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { Where } from '../contract/geometry.js';
import type { AgentPlan, PlanAnswer, StopRequest } from '../contract/questions/plans.js';
import type { Point } from '../grid/point.js';
import { assign } from '../plans/assignment.js';
import type { Agent, Reservation, Spot } from '../plans/fleet.js';
import { Footprints } from '../plans/footprints.js';
import { obstacleAt } from './obstacle.js';
import { messageFor } from './outcome.js';
import type { Member, Roster } from './plan-fleet.js';
import { onPlane, type Position, positionOf, positionsOf } from './position.js';
import type { Traveller } from './traveller.js';

/** What one agent is to do. */
export interface Job {
  readonly member: Member;
  readonly from: Position;
  readonly via: readonly (Position & { readonly dwell: number })[];
  to: Position | undefined;
  /** Which of the request's `goals` that is. */
  goal?: number;
  /** With trouble it is planned as idle. */
  trouble?: Pick<AgentPlan, 'status' | 'message'>;
  /** How long all of it takes alone. */
  loneTime: number;
}

export type Failure = Pick<PlanAnswer, 'status' | 'message' | 'agent'>;

/** Positions the points of a request's agents, finds what keeps any from its job, and shares out goals. */
export class Dispatcher {
  readonly jobs: readonly Job[];
  /** Where the reserved paths end, and the goals that have been given. */
  private readonly ends: Footprints;

  constructor(private readonly roster: Roster) {
    this.jobs = roster.members.map((member) => this.jobOf(member));
    this.ends = this.footprintsOfReserved(({ path }) => path[path.length - 1]);
  }

  /** The first agent that cannot stand where it starts. */
  startFailure(): Failure | undefined {
    const starts = this.footprintsOfReserved(positionAtStart);
    for (const [agent, { member, from }] of this.jobs.entries()) {
      const { traveller, body, field } = member;
      if (from.fault) {
        const status = `start_${from.fault}` as const;
        return { status, agent, message: `In \`${field}\`: ${messageFor(status, traveller, from)}` };
      }
      const { point } = spotOf(traveller, from);
      const other = starts.ownerAt(point, body.radius);
      if (other)
        return { status: 'start_taken', agent, message: `\`${field}\` overlaps \`${other}\` where it starts.` };
      starts.add(point, body.radius, field);
    }
    return undefined;
  }

  /** Gives the agents as they are to be planned. Their starts must be usable. */
  dispatch(goals: readonly Where[]): Agent[] {
    for (const job of this.jobs) this.check(job);
    const takers = this.jobs.filter(({ to, trouble }) => to === undefined && trouble === undefined);
    if (goals.length > 0) this.shareOut(goals, takers);
    return this.jobs.map(({ member: { traveller, body }, from, via, to, trouble }) => ({
      radius: body.radius,
      speed: body.speed,
      from: spotOf(traveller, from),
      stops: trouble ? [] : via.map((stop) => ({ ...spotOf(traveller, stop), dwell: stop.dwell })),
      goal: trouble ? undefined : to && spotOf(traveller, to),
    }));
  }

  private jobOf(member: Member): Job {
    const { asked, field, traveller } = member;
    ensureWithin(traveller.limits, 'via', asked.via?.length ?? 0, `points in \`${field}.via\``);
    traveller.meter.spend(2 + (asked.via?.length ?? 0));
    const via = (asked.via ?? []).map((stop, index) => {
      const { at, dwell = 0 } = stopOf(stop, `${field}.via[${index}]`);
      if (this.roster.takesSteps && !Number.isInteger(dwell))
        throw invalid(`\`${field}.via[${index}].dwell\` is ${dwell}, but steps are whole numbers.`);
      return { ...positionOf(traveller, at, `${field}.via[${index}]`), dwell };
    });
    const from = positionOf(traveller, asked.from, `${field}.from`);
    const to = asked.to === undefined ? undefined : positionOf(traveller, asked.to, `${field}.to`);
    return { member, from, via, to, loneTime: 0 };
  }

  private footprintsOfReserved(pointOf: (reservation: Reservation) => Point): Footprints {
    const { members, reserved, traveller } = this.roster;
    const bodies = [...members.map(({ body }) => body), ...reserved];
    const footprints = new Footprints(
      bodies.reduce((greatest, { radius }) => Math.max(greatest, radius), 0),
      traveller.meter,
    );
    for (const [index, one] of reserved.entries()) footprints.add(pointOf(one), one.radius, `reserved[${index}]`);
    return footprints;
  }

  private check(job: Job): void {
    job.trouble = this.troubleOnTheWay(job) ?? this.claimGoal(job);
  }

  /** Adds up its lone time as well. */
  private troubleOnTheWay(job: Job): Job['trouble'] {
    const { traveller, body } = job.member;
    const targets = job.to ? [...job.via, job.to] : job.via;
    const nameOf = (leg: number): string => (leg < job.via.length ? `The stop \`via[${leg}]\`` : 'The goal');
    for (const [leg, { fault, cell }] of targets.entries()) {
      if (fault === undefined) continue;
      const where = fault === 'outside' ? 'outside the map' : `blocked by ${obstacleAt(traveller, cell)}`;
      return { status: `goal_${fault}`, message: `${nameOf(leg)} is ${where}. Move it, or set \`snap\`.` };
    }
    const spots = [job.from, ...targets].map((each) => spotOf(traveller, each));
    job.loneTime = 0;
    for (const leg of targets.keys()) {
      job.loneTime +=
        this.roster.planner.travelTimes(body, [spots[leg]], [spots[leg + 1]])[0] + (job.via[leg]?.dwell ?? 0);
      if (job.loneTime === Infinity) return { status: 'unreachable', message: `${nameOf(leg)} has no route to it.` };
    }
    return undefined;
  }

  private claimGoal({ member: { traveller, body, field }, to }: Job): Job['trouble'] {
    if (to === undefined) return undefined;
    const { point } = spotOf(traveller, to);
    const other = this.ends.ownerAt(point, body.radius);
    if (other) return { status: 'goal_taken', message: `The goal overlaps where \`${other}\` ends.` };
    this.ends.add(point, body.radius, field);
    return undefined;
  }

  private shareOut(goals: readonly Where[], takers: readonly Job[]): void {
    const { planner, traveller: any } = this.roster;
    ensureWithin(any.limits, 'matrixEntries', takers.length * goals.length, 'pairs of an agent and one of `goals`');
    const offers = new Map<Job, { times: Float64Array; positions: readonly Position[] }>();
    for (const alike of bySize(takers)) {
      const { traveller, body } = alike[0].member;
      const positions = positionsOf(traveller, goals, 'goals');
      const free = this.freeAmong(positions, alike[0].member);
      const sources = alike.map(({ from, via }) => spotOf(traveller, via.at(-1) ?? from));
      const targets = free.map((goal) => spotOf(traveller, positions[goal]));
      const table = planner.travelTimes(body, sources, targets);
      for (const [row, job] of alike.entries()) {
        const times = new Float64Array(goals.length).fill(Infinity);
        for (const [column, goal] of free.entries()) times[goal] = job.loneTime + table[row * free.length + column];
        offers.set(job, { times, positions });
      }
    }
    const rows = [...offers];
    for (const [row, goal] of assign(rows.map(([, { times }]) => times))) {
      const [job, { positions }] = rows[row];
      Object.assign(job, { goal, to: positions[goal] });
    }
    for (const job of takers) this.check(job);
  }

  /** The goals where a body can end. Of those that are too near each other for two such bodies, only the first. */
  private freeAmong(goals: readonly Position[], { traveller, body: { radius } }: Member): number[] {
    const earlier = new Footprints(radius, traveller.meter);
    traveller.meter.spend(4 * goals.length);
    return [...goals.keys()].filter((goal) => {
      if (goals[goal].fault) return false;
      const { point } = spotOf(traveller, goals[goal]);
      if (this.ends.ownerAt(point, radius) ?? earlier.ownerAt(point, radius)) return false;
      earlier.add(point, radius, 'goals');
      return true;
    });
  }
}

function stopOf(stop: StopRequest, field: string): { at: Where; dwell?: number } {
  if (typeof stop === 'string') return { at: stop };
  const { x, y, at, dwell } = stop;
  if (at === undefined && x !== undefined && y !== undefined) return { at: { x, y }, dwell };
  if (at !== undefined && x === undefined && y === undefined) return { at, dwell };
  throw invalid(`\`${field}\` needs either \`x\` and \`y\`, or \`at\`.`);
}

/** Groups the jobs whose agents have one radius and one speed. */
function bySize(jobs: readonly Job[]): Iterable<Job[]> {
  const groups = new Map<string, Job[]>();
  for (const job of jobs) {
    const key = `${job.member.body.radius} ${job.member.body.speed}`;
    const group = groups.get(key) ?? [];
    group.push(job);
    groups.set(key, group);
  }
  return groups.values();
}

/** A disc stands on the very point, and any other agent on the centre of its cell. */
export function spotOf({ isAnyAngle, ruler }: Traveller, { point, cell }: Position): Spot {
  return { point: isAnyAngle ? onPlane(ruler, point) : ruler.lattice.centerOfCell(cell), cell };
}

function positionAtStart({ path }: Reservation): Point {
  const next = path.findIndex(({ t }) => t >= 0);
  if (next <= 0 || path[next].t === 0) return path.at(next) as Point;
  const [from, to] = [path[next - 1], path[next]];
  const part = -from.t / (to.t - from.t);
  return { x: from.x + part * (to.x - from.x), y: from.y + part * (to.y - from.y) };
}
