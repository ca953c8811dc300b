import { invalid } from '../base/refusal.js';
import type { AgentRequest, PlanRequest, TimedPoint } from '../contract/questions/plans.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Body, FleetPlanner, Reservation, Waypoint } from '../plans/fleet.js';
import { stepGraphOf } from '../plans/steps/graph.js';
import { StepPlanner } from '../plans/steps/step-planner.js';
import { discFleet } from './discs.js';
import { bounded, lookUp, onPlane } from './position.js';
import { type AskContext, Traveller } from './traveller.js';
import { withProfile } from './traveller-fields.js';

/** One agent of a request. */
export interface Member {
  readonly asked: AgentRequest;
  /** How the request names it: `agents[3]`. */
  readonly field: string;
  readonly traveller: Traveller;
  readonly body: Body;
  /** Of a disc, in the request's units. */
  readonly radius?: number;
}

export interface Roster {
  readonly takesSteps: boolean;
  readonly planner: FleetPlanner;
  readonly members: readonly Member[];
  readonly reserved: readonly Reservation[];
  /** Any of the travellers: they share their units and their limits. */
  readonly traveller: Traveller;
}

/** On the centres of cells, two of these overlap just when they share one. */
const STEPPER: Body = { radius: 0.25, speed: 1 };

/** In cells. Much farther off, rounding would hide where a reserved disc crosses the map. */
const FARTHEST_RESERVED = 1e12;

/** Who takes part in a plan. Refuses the fields that their kind has no meaning for. */
export function rosterOf(map: LiveMap, request: PlanRequest, context: AskContext): Roster {
  const { size, moves, radius } = withProfile(map, request, request.units ?? map.units);
  if (size !== undefined) throw invalid('A plan takes no `size`. For agents larger than a cell, give a `radius`.');
  const areDiscs = radius !== undefined || request.agents.some((agent) => agent.radius !== undefined);
  if (areDiscs ? request.moves === 'any' : moves === 'any')
    throw invalid('A plan takes no `"moves":"any"`. Leave it out: agents with a `radius` drive at any angle.');
  return areDiscs ? discRoster(map, request, radius, context) : stepRoster(map, request, context);
}

function stepRoster(map: LiveMap, request: PlanRequest, context: AskContext): Roster {
  const forDiscs = (field: string): never => {
    throw invalid(`\`${field}\` is for discs, and no agent has a \`radius\`. Leave it out, or give them one.`);
  };
  if (request.speed !== undefined) forDiscs('speed');
  const traveller = new Traveller(map, request, context);
  const members = request.agents.map((asked, index) => {
    if (asked.speed !== undefined) forDiscs(`agents[${index}].speed`);
    return { asked, field: `agents[${index}]`, traveller, body: STEPPER };
  });
  const reserved = (request.reserved ?? []).map(({ path, radius }, index) => {
    if (radius !== undefined) forDiscs(`reserved[${index}].radius`);
    return { radius: STEPPER.radius, path: steppedPath(traveller, path, `reserved[${index}].path`) };
  });
  const { surface, ground, avoided, meter, limits } = traveller;
  const home = avoided ? undefined : { cache: context.cache, mapId: map.id, name: ground.name };
  const planner = new StepPlanner(stepGraphOf(surface, meter, home), meter, limits);
  return { takesSteps: true, planner, members, reserved, traveller };
}

function discRoster(map: LiveMap, request: PlanRequest, common: number | undefined, context: AskContext): Roster {
  const radiusOf = (field: string, radius = common): number => {
    if (radius !== undefined) return radius;
    throw invalid(`\`${field}.radius\` is missing. Among discs each needs one, or the request one for all.`);
  };
  const radii = request.agents.map(({ radius }, index) => radiusOf(`agents[${index}]`, radius));
  const { planner, travellerOf } = discFleet(map, request, context);
  const members = request.agents.map((asked, index) => {
    const traveller = travellerOf(radii[index]);
    const speed = (asked.speed ?? request.speed ?? 1) / traveller.ruler.scale;
    return {
      asked,
      field: `agents[${index}]`,
      traveller,
      body: { radius: traveller.radius, speed },
      radius: radii[index],
    };
  });
  const traveller = travellerOf(radii[0] ?? common);
  const { ruler } = traveller;
  const reserved = (request.reserved ?? []).map(({ path, radius }, index) => {
    ensureValid(traveller, path, `reserved[${index}].path`);
    return {
      radius: radiusOf(`reserved[${index}]`, radius) / ruler.scale,
      path: path.map((point, at) => {
        const { x, y } = onPlane(ruler, point);
        if (Math.abs(x) + Math.abs(y) > FARTHEST_RESERVED)
          throw invalid(`\`reserved[${index}].path[${at}]\` is too far from the map. Check its units.`);
        return { x, y, t: point.t };
      }),
    };
  });
  return { takesSteps: false, planner, members, reserved, traveller };
}

/** On the centres of its cells. */
function steppedPath(traveller: Traveller, path: readonly TimedPoint[], field: string): readonly Waypoint[] {
  ensureValid(traveller, path, field);
  const { ruler } = traveller;
  const centered = (point: TimedPoint): Waypoint => {
    const { x, y } = ruler.locate(bounded(point));
    const center = ruler.lattice.centerOf(x, y);
    return { x: center.x, y: center.y, t: point.t };
  };
  const centers = ruler.units === 'cells' && !ruler.lattice.isHex ? path : path.map(centered);
  for (let at = 0; at < path.length; at++) {
    const { x, y, t } = centers[at];
    const before = centers[Math.max(at - 1, 0)];
    if (!Number.isInteger(t)) throw invalid(`\`${field}[${at}].t\` is ${t}, but steps are whole numbers.`);
    if (t > before.t + 1 && (x !== before.x || y !== before.y))
      throw invalid(`\`${field}[${at}]\` comes ${t - before.t} steps after a point elsewhere. List each step between.`);
  }
  return centers;
}

function ensureValid(traveller: Traveller, path: readonly TimedPoint[], field: string): void {
  traveller.meter.spend(path.length * (1 / 4 + traveller.ruler.effort));
  let at = 0;
  const name = (): string => `${field}[${at}]`;
  for (; at < path.length; at++) {
    lookUp(traveller, path[at], name);
    if (at > 0 && path[at].t <= path[at - 1].t)
      throw invalid(`\`${name()}.t\` is ${path[at].t}, but must be later than the point before it.`);
  }
}
