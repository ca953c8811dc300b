import { ensureWithin } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { Where } from '../contract/geometry.js';
import type { AgentPlan, PlanAnswer, StopRequest } from '../contract/questions/plans.js';
import { type Point, TOUCH } from '../grid/point.js';
import { assign, type Pair } from '../plans/assignment.js';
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

/** What the request's `goals` are to one agent that may be given one. */
interface Offer {
  readonly job: Job;
  readonly positions: readonly Position[];
  /** Its lone time with each, or `Infinity` where it cannot end. */
  readonly times: Float64Array;
  /** Those that are left if, of any that are too near each other for two such agents, only the first counts. */
  readonly spaced: ReadonlySet<number>;
}

/** Positions the points of a request's agents, finds what keeps any from its job, and shares out goals. */
export class Dispatcher {
  readonly jobs: readonly Job[];
  /** Where the reserved paths end, and the goals that have been given. */
  private readonly ends: Footprints;
  private readonly greatestRadius: number;

  constructor(private readonly roster: Roster) {
    this.jobs = roster.members.map((member) => this.jobOf(member));
    const bodies = [...roster.members.map(({ body }) => body), ...roster.reserved];
    this.greatestRadius = bodies.reduce((greatest, { radius }) => Math.max(greatest, radius), 0);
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
      const other = starts.claim(point, body.radius, field);
      if (other)
        return { status: 'start_taken', agent, message: `\`${field}\` overlaps \`${other}\` where it starts.` };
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

  private newFootprints(greatestRadius = this.greatestRadius): Footprints {
    const { ruler, meter } = this.roster.traveller;
    return new Footprints(greatestRadius, TOUCH + ruler.noise, meter);
  }

  private footprintsOfReserved(pointOf: (reservation: Reservation) => Point): Footprints {
    const { reserved } = this.roster;
    const footprints = this.newFootprints();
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
    const other = this.ends.claim(point, body.radius, field);
    return other ? { status: 'goal_taken', message: `The goal overlaps where \`${other}\` ends.` } : undefined;
  }

  private shareOut(goals: readonly Where[], takers: readonly Job[]): void {
    const { limits, meter } = this.roster.traveller;
    ensureWithin(limits, 'matrixEntries', takers.length * goals.length, 'pairs of an agent and one of `goals`');
    const offers = [...bySize(takers)].flatMap((alike) => this.offersTo(alike, goals));
    const pairsBy = (timesOf: (offer: Offer) => Float64Array): Pair[] => assign(offers.map(timesOf), meter);
    const best = pairsBy(({ times }) => times);
    // The best choice among goals that shut each other out is too hard to find, so then some are left out.
    const pairs = this.overlap(best, offers)
      ? pairsBy(({ times, spaced }) => times.map((time, goal) => (spaced.has(goal) ? time : Infinity)))
      : best;
    for (const [row, goal] of pairs) Object.assign(offers[row].job, { goal, to: offers[row].positions[goal] });
    for (const job of takers) this.check(job);
  }

  /** For jobs whose agents have one radius and one speed. */
  private offersTo(alike: readonly Job[], goals: readonly Where[]): Offer[] {
    const { traveller, body } = alike[0].member;
    const positions = positionsOf(traveller, goals, 'goals');
    const spotAt = (goal: number): Spot => spotOf(traveller, positions[goal]);
    traveller.meter.spend(4 * goals.length);
    const free = [...goals.keys()].filter(
      (goal) => !positions[goal].fault && !this.ends.ownerAt(spotAt(goal).point, body.radius),
    );
    const earlier = this.newFootprints(body.radius);
    const spaced = new Set(free.filter((goal) => !earlier.claim(spotAt(goal).point, body.radius, 'goals')));
    const sources = alike.map(({ from, via }) => spotOf(traveller, via.at(-1) ?? from));
    const table = this.roster.planner.travelTimes(body, sources, free.map(spotAt));
    return alike.map((job, row) => {
      const times = new Float64Array(goals.length).fill(Infinity);
      for (const [column, goal] of free.entries()) times[goal] = job.loneTime + table[row * free.length + column];
      return { job, positions, times, spaced };
    });
  }

  /** Whether any two agents would overlap on the goals that they are paired with. */
  private overlap(pairs: readonly Pair[], offers: readonly Offer[]): boolean {
    const ends = this.newFootprints();
    return pairs.some(([row, goal]) => {
      const { traveller, body, field } = offers[row].job.member;
      return ends.claim(spotOf(traveller, offers[row].positions[goal]).point, body.radius, field);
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
