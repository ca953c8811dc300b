// From the rides of a route to its parts. Each walk between them is asked of its map as a route of its own.

import type { Direction } from '../contract/questions/directions.js';
import type { RouteAnswer } from '../contract/questions/routes.js';
import type { Ride, SiteAnswers, Walk } from '../contract/site-questions.js';
import { joinDirections } from '../questions/directions/directions.js';
import { arrivalText, titleOf } from '../questions/directions/wording.js';
import { type Failure, messageFor } from '../questions/outcome.js';
import { routeBetween } from '../questions/route.js';
import { exceeds } from '../search/budget.js';
import type { End } from './floor.js';
import { NO_SLOT } from './network.js';
import type { Leg, StopRide } from './stop-search.js';
import type { Tour } from './tour.js';
import type { Visitor } from './visitor.js';

type Answer = SiteAnswers['route'];

/** A walk, and the ride that follows it unless it is the last. */
interface Stage {
  readonly from: End;
  readonly via: readonly End[];
  readonly to: End;
  readonly ride?: StopRide;
}

/** Legs that cost more than `maxCost` are followed as far as that pays for. */
export function presentLegs(visitor: Visitor, tour: Tour, legs: readonly Leg[], maxCost = Infinity): Answer {
  const isCutShort = exceeds(
    legs.reduce((sum, { cost }) => sum + cost, 0),
    maxCost,
  );
  const parts: (Walk | Ride)[] = [];
  const walks: RouteAnswer[] = [];
  const legCosts = [0];
  let [cost, length] = [0, 0];
  for (const { from, via, to, ride } of stagesOf(visitor, tour, legs)) {
    const { map, traveller } = from.floor;
    const mayStop = isCutShort && legCosts.length + via.length === legs.length;
    let rules = ride === undefined ? tour.rules : from.floor.rules;
    if (via.length > 0) rules = { ...rules, via };
    if (mayStop) rules = { ...rules, partial: true, maxCost: Math.max(maxCost - cost, 0) / traveller.ruler.scale };
    const walk = routeBetween(traveller, rules, from, to);
    if (walk.cost === null || walk.length === null)
      return noRoute(visitor, tour, walk.status as Failure, legCosts.length - 1 + (walk.leg ?? 0));
    const { path, geometry, linksUsed } = walk;
    parts.push({
      map: map.id,
      revision: map.revision,
      cost: walk.cost,
      length: walk.length,
      path,
      geometry,
      linksUsed,
    });
    walks.push(walk);
    legCosts[legCosts.length - 1] += walk.legs?.[0] ?? walk.cost;
    if (walk.legs) legCosts.push(...walk.legs.slice(1));
    cost += walk.cost;
    length += walk.length;

    if (ride === undefined || walk.status === 'partial') break;
    const part = partFor(visitor, ride);
    if (mayStop && exceeds(cost + part.cost, maxCost)) break;
    parts.push(part);
    legCosts[legCosts.length - 1] += part.cost;
    cost += part.cost;
  }
  const { units, revision } = visitor.answerFields;
  const status = isCutShort ? 'partial' : walks[walks.length - 1].status;
  const algorithm = walks.some((walk) => walk.algorithm === 'astar') ? 'astar' : 'index';
  const directions = tour.rules.directions ? directionsOf(visitor, parts, walks) : undefined;
  // The last walk may have been bound for a stop, and knows nothing of the goal.
  if (directions && isCutShort) directions[directions.length - 1].text = arrivalText(tour.to.place, true);
  const exact = visitor.network.isExact;
  return { status, cost, length, units, revision, algorithm, exact, parts, directions, legs: legCosts };
}

export function noRoute(visitor: Visitor, { from, via, to }: Tour, status: Failure, leg: number): Answer {
  const message = messageOf(visitor, status, status.startsWith('start') ? from : (via[leg] ?? to));
  return {
    status,
    message,
    cost: null,
    length: null,
    ...visitor.answerFields,
    parts: [],
    directions: visitor.request.directions ? [] : undefined,
    leg,
  };
}

/** `end` is the point that a failure of the start or the goal is about. */
export function messageOf({ network }: Visitor, status: Failure, end: End): string {
  if (status !== 'unreachable') return messageFor(status, end.floor.traveller, end);
  const { site, slotOf, boarding } = network;
  const passedBy = slotOf.findIndex(
    (slot, stop) => slot === NO_SLOT && boarding[site.connectorOfStop[stop]] < Infinity,
  );
  const hint = passedBy < 0 ? '' : ` It cannot stand on some stops, such as \`${site.fieldOf(passedBy)}\`.`;
  return `No walks and rides lead there for this traveller.${hint}`;
}

function directionsOf(visitor: Visitor, parts: Answer['parts'], walks: readonly RouteAnswer[]): Direction[] {
  const { connectors } = visitor.building.site.description;
  const told = parts.map((part, at) => {
    if ('map' in part) return { directions: walks[at / 2].directions ?? [] };
    const { connector } = part;
    const { label, stops } = connectors[connector];
    const stop = stops[part.toStop];
    return {
      connector,
      title: titleOf({ name: connector, label }),
      to: titleOf({ name: stop.map, label: stop.label }),
    };
  });
  return joinDirections(told, visitor.answerFields.units);
}

function stagesOf(visitor: Visitor, tour: Tour, legs: readonly Leg[]): Stage[] {
  const stages: Stage[] = [];
  let [from, via]: [End, End[]] = [tour.from, []];
  for (const [leg, { rides }] of legs.entries()) {
    for (const ride of rides) {
      stages.push({ from, via, to: visitor.endAt(ride.from), ride });
      [from, via] = [visitor.endAt(ride.to), []];
    }
    if (leg < tour.via.length) via.push(tour.via[leg]);
  }
  stages.push({ from, via, to: tour.to });
  return stages;
}

function partFor({ network }: Visitor, { from, to }: StopRide): Ride {
  const { connectors, connectorOfStop, firstStops } = network.site;
  const connector = connectorOfStop[from];
  const first = firstStops[connector];
  return {
    connector: connectors[connector].name,
    fromStop: from - first,
    toStop: to - first,
    cost: network.fare(from, to),
  };
}
