import type { Snapped } from '../contract/questions/answer-fields.js';
import type { RouteAnswer } from '../contract/questions/routes.js';
import { directionsFor } from './directions/directions.js';
import { dressed, geometryOf } from './dress.js';
import type { Journey } from './journey.js';
import { drawLine, type Line } from './line.js';
import { messageFor } from './outcome.js';
import type { Position } from './position.js';
import type { Router } from './router.js';
import type { Traveller } from './traveller.js';

/** An answer with the fields that every route has, and no route yet. */
export function blankAnswer(
  { units, map }: Traveller,
  status: RouteAnswer['status'],
  algorithm: RouteAnswer['algorithm'],
): RouteAnswer {
  return { status, cost: null, length: null, units, revision: map.revision, algorithm, path: [] };
}

export function presentRoute(router: Router, journey: Journey, from: Position, to: Position): RouteAnswer {
  const { traveller, rules } = router;
  const { legs } = journey;
  const endsAtGoal = journey.status === 'found' && legs?.[legs.length - 1].waypoints.at(-1) === to.cell;
  const ends = { from: from.snapped ? undefined : from.point, to: endsAtGoal && !to.snapped ? to.point : undefined };
  return presentJourney(router, journey, legs && drawLine(traveller, legs, rules.pathStyle, ends), from, to);
}

/** `line` is that of the journey's legs, if it has any. */
export function presentJourney(
  { traveller, rules, algorithm, tally }: Pick<Router, 'traveller' | 'rules' | 'algorithm' | 'tally'>,
  journey: Journey<{ readonly cost: number }>,
  line: Line | undefined,
  from: Position,
  to: Position,
): RouteAnswer {
  const { scale } = traveller.ruler;
  const answer = blankAnswer(traveller, journey.status, algorithm);
  if (journey.legs === undefined) {
    const goal = rules.via?.[journey.order?.[journey.leg] ?? journey.leg] ?? to;
    answer.message = messageFor(journey.status, traveller, journey.status === 'start_blocked' ? from : goal);
    if (rules.via !== undefined) answer.leg = journey.leg;
    if (rules.directions) answer.directions = [];
  } else {
    const shown = dressed(line as Line, traveller, rules);
    const { path, length, linksUsed } = shown;
    answer.cost = journey.legs.reduce((sum, { cost }) => sum + cost, 0) * scale;
    answer.length = length;
    answer.path = path;
    if (rules.geojson) answer.geometry = geometryOf(shown, traveller);
    if (rules.directions) {
      const via = journey.order?.map((index) => rules.via?.[index] as Position) ?? rules.via ?? [];
      answer.directions = directionsFor(traveller, shown, {
        from,
        via,
        to,
        isPartial: journey.status === 'partial',
        paysForTurns: rules.turnCost > 0,
      });
    }
    if (linksUsed.length > 0) answer.linksUsed = linksUsed;
    if (rules.via !== undefined) answer.legs = journey.legs.map(({ cost }) => cost * scale);
  }
  if (journey.order !== undefined) answer.order = journey.order;
  if (traveller.snap !== undefined) Object.assign(answer, snappedEnds(from, to, rules.via));
  if (algorithm === 'astar') answer.expanded = tally.expanded;
  return answer;
}

/** The answer's `snapped` field, or none when nothing moved. */
export function snappedEnds(from: Position, to?: Position, stops: readonly Position[] = []): { snapped?: Snapped } {
  const via = stops.flatMap(({ snapped, point }, index) => (snapped ? [{ index, point }] : []));
  const snapped = {
    ...(from.snapped && { from: from.point }),
    ...(to?.snapped && { to: to.point }),
    ...(via.length > 0 && { via }),
  };
  return Object.keys(snapped).length > 0 ? { snapped } : {};
}
