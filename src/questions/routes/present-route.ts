import type { Geometry } from '../../contract/questions/directions.js';
import type { RouteAnswer } from '../../contract/questions/routes.js';
import { directionsFor } from '../directions/directions.js';
import { messageFor } from '../outcome.js';
import { snappedEnds } from '../point-reports.js';
import type { Position } from '../position.js';
import type { Traveller } from '../traveller.js';
import { dressed } from './dress.js';
import { type Journey, stopsInOrder } from './journey.js';
import type { Line } from './line.js';
import type { Priced, Router } from './router.js';

/** An answer with the fields that every route has, and no route yet. */
export function blankAnswer(
  { units, map }: Traveller,
  status: RouteAnswer['status'],
  algorithm: RouteAnswer['algorithm'],
): RouteAnswer {
  return { status, cost: null, length: null, units, revision: map.revision, algorithm, path: [] };
}

export function presentRoute(router: Router, journey: Journey<Priced>, from: Position, to: Position): RouteAnswer {
  const { traveller, rules, algorithm } = router;
  const { scale } = traveller.ruler;
  const via = stopsInOrder(rules, journey.order);
  const answer = blankAnswer(traveller, journey.status, algorithm);
  if (journey.legs === undefined) {
    const faulty = journey.status === 'start_blocked' ? from : (via.at(journey.leg) ?? to);
    answer.message = messageFor(journey.status, traveller, faulty);
    if (rules.via !== undefined) answer.leg = journey.leg;
    if (rules.directions) answer.directions = [];
  } else {
    const { legs } = journey;
    const isPartial = journey.status === 'partial';
    const end = !isPartial && router.endsAt(legs[legs.length - 1], to) ? to : undefined;
    const line = dressed(router.lineOf(legs, from, end), traveller, rules, end?.place);
    answer.cost = legs.reduce((sum, { cost }) => sum + cost, 0) * scale;
    answer.length = line.length;
    answer.path = line.path;
    if (rules.geojson) answer.geometry = geometryOf(line, traveller);
    if (rules.directions)
      answer.directions = directionsFor(traveller, line, {
        from,
        via,
        to,
        isPartial,
        paysForTurns: rules.turnCost > 0,
      });
    if (line.linksUsed.length > 0) answer.linksUsed = line.linksUsed;
    if (rules.via !== undefined) answer.legs = legs.map(({ cost }) => cost * scale);
  }
  if (journey.order !== undefined) answer.order = journey.order;
  if (traveller.snap !== undefined) Object.assign(answer, snappedEnds(from, to, rules.via));
  if (algorithm === 'astar') answer.expanded = router.tally.expanded;
  if (traveller.isAnyAngle) answer.exact = traveller.isExact;
  return answer;
}

/** A LineString has at least two positions, so a lone one is given twice. */
function geometryOf({ path, points }: Line, traveller: Traveller): Geometry {
  traveller.list(points.length);
  const given = path.length > 0 ? path : points.map((point) => traveller.ruler.pointAt(point));
  const coordinates = (given.length > 1 ? given : [given[0], given[0]]).map(({ x, y }) => [x, y]);
  return { type: 'LineString', coordinates };
}
