import { ensureWithin } from '../base/limits.js';
import type { AgentPlan, PlanAnswer, PlanRequest, TimedPoint } from '../contract/questions/plans.js';
import type { Units } from '../grid/frame.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Plan, Waypoint } from '../plans/fleet.js';
import { TimeLimit } from '../plans/time-limit.js';
import { listOf } from './place-names.js';
import { type Roster, rosterOf } from './plan-fleet.js';
import { Dispatcher, type Failure, type Job, spotOf } from './plan-jobs.js';
import { snappedEnds } from './point-reports.js';
import { lookUp } from './position.js';
import type { AskContext } from './traveller.js';

const STANDARD_EFFORT_MS = 200;

/** The share of the time left at which the search ends. The rest is for checking the plan and sending it. */
const SEARCH_SHARE = 0.8;
/** Kept back beside that, unless it is most of the time: a busy machine may keep a thread waiting as long. */
const SPARE_MS = 20;
/** To check a step of a path and write it out. */
const MS_FOR_A_STEP = 0.002;

const FAILURES = {
  no_plan: 'The agents cannot all get past each other. Change a goal, or make room.',
  limit_reached: 'No plan was found in time, though one may exist. Ask for fewer agents, or allow more time.',
};

type Found = Omit<PlanAnswer, 'units' | 'revision'>;

export function plan(map: LiveMap, request: PlanRequest, context: AskContext): PlanAnswer {
  const { limits, deadline = Date.now() + Math.min(limits.queryMs, request.timeoutMs ?? Infinity) } = context;
  ensureWithin(limits, 'agents', request.agents.length + (request.reserved?.length ?? 0), 'agents and reserved paths');
  // The meter of the event loop throws at this, and so every plan goes to a thread.
  context.meter.spend(Number.MAX_SAFE_INTEGER);

  const startedAt = performance.now();
  const ms = deadline - Date.now();
  const searchEnd = startedAt + SEARCH_SHARE * Math.max(ms - SPARE_MS, ms / 2);
  const meter = new TimeLimit(context.meter);
  const outcome = meter.until(startedAt + ms, () =>
    solve(rosterOf(map, request, { ...context, meter }), request, searchEnd),
  );
  return outcome ? answerOf(map, request.units, outcome) : outOfTime(map, request.units);
}

/** The answer when the deadline has come without a plan. */
export function outOfTime(map: LiveMap, units: Units | undefined): PlanAnswer {
  return answerOf(map, units, { status: 'limit_reached', message: FAILURES.limit_reached });
}

function answerOf(map: LiveMap, units: Units | undefined, outcome: Failure | Found): PlanAnswer {
  const nothing = { status: outcome.status, cost: null, lowerBound: null, makespan: null, optimal: false };
  return { ...nothing, units: units ?? map.units, revision: map.revision, agents: [], ...outcome };
}

function solve(roster: Roster, request: PlanRequest, deadline: number): Failure | Found {
  const { planner, reserved, traveller, takesSteps } = roster;
  const goals = listOf(traveller.map.places, request.goals ?? [], 'goals', traveller.meter);
  for (const [index, goal] of goals.entries()) lookUp(traveller, goal, () => `goals[${index}]`);
  const dispatcher = new Dispatcher(roster);
  const failure = dispatcher.startFailure();
  if (failure) return failure;

  const { jobs } = dispatcher;
  const agents = dispatcher.dispatch(goals);
  const lowerBound = sumOf(jobs, (job) => (hasGoal(job) ? job.loneTime : 0));
  const leastSteps = takesSteps ? sumOf(jobs, ({ trouble, loneTime }) => 1 + (trouble ? 0 : loneTime)) : 0;
  ensureWithin(traveller.limits, 'listedCells', leastSteps, 'steps to list, before any agent waits');

  const problem = { agents, reserved, robust: request.robust ?? false, lowerBound };
  const found = planner.plan(problem, {
    deadline: deadline - Math.min(MS_FOR_A_STEP * leastSteps, (deadline - performance.now()) / 2),
    improveMs: request.effortMs ?? STANDARD_EFFORT_MS,
    seed: request.seed ?? 0,
  });
  if (typeof found === 'string') return { status: found, message: FAILURES[found] };
  traveller.list(sumOf(found.paths, ({ length }) => length));
  const fault = planner.faultIn(found, problem);
  if (fault !== undefined) throw new Error(`A plan failed its check, and was withheld: ${fault}`);
  return present(found, jobs, lowerBound);
}

function present({ paths, optimal }: Plan, jobs: readonly Job[], lowerBound: number): Found {
  const agents = jobs.map((job, agent) => agentPlan(job, paths[agent]));
  const cost = sumOf(agents, ({ arrival }) => arrival ?? 0);
  return {
    status: 'found',
    cost,
    // A disc's lone line is only nearly the shortest, and a path round others may happen to beat it.
    lowerBound: Math.min(lowerBound, cost),
    makespan: paths.reduce((last, path) => Math.max(last, endOf(path)), 0),
    optimal,
    agents,
  };
}

function agentPlan(job: Job, path: readonly Waypoint[]): AgentPlan {
  const { member, from, via, to, goal, trouble } = job;
  const { radius, asked } = member;
  const { name } = asked;
  return {
    status: to ? 'found' : 'idle',
    ...trouble,
    ...(name !== undefined && { name }),
    ...(goal !== undefined && { goal }),
    ...snappedEnds(from, to, via),
    arrival: hasGoal(job) ? endOf(path) : null,
    ...(radius !== undefined && { radius }),
    path: inOwnUnits(job, path),
  };
}

/** A disc's start, stops and goal are given back as the caller's own numbers. */
function inOwnUnits({ member: { traveller }, from, via, to }: Job, path: readonly Waypoint[]): TimedPoint[] {
  const { ruler, isAnyAngle } = traveller;
  if (!isAnyAngle && ruler.units === 'cells' && !ruler.lattice.isHex) return path as TimedPoint[];
  const given = isAnyAngle ? [from, ...via, to ?? from] : [];
  const spots = given.map((each) => spotOf(traveller, each).point);
  return path.map((waypoint) => {
    const { t, after } = waypoint;
    const own = spots.findIndex(({ x, y }) => x === waypoint.x && y === waypoint.y);
    const { x, y } = own < 0 ? ruler.pointAt(waypoint) : given[own].point;
    return after ? { x, y, t, after } : { x, y, t };
  });
}

function hasGoal({ to, trouble }: Job): boolean {
  return to !== undefined && trouble === undefined;
}

function endOf(path: readonly Waypoint[]): number {
  return path[path.length - 1].t;
}

function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}
