import { ensureWithin } from '../base/limits.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { endOf } from '../planners/planner.js';
import { messageFor, startFailure } from './outcome.js';
import { type Place, place, placeAll, unusableAmong } from './place.js';
import { presentRoute, snappedEnds } from './present-route.js';
import { routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

type Answer = QuestionAnswers['nearest'];

/** An index takes about as long over a target as a search does over this many cells, and must look at every target. */
const CELLS_FOR_A_TARGET = 256;
const FEW_TARGETS = 1000;

export function nearest(map: LiveMap, request: QuestionRequests['nearest'], context: AskContext): Answer {
  const { count = 1, pathStyle } = request;
  ensureWithin(context.limits, 'matrixEntries', request.targets.length, 'targets');
  ensureWithin(context.limits, 'pairs', Math.min(count, request.targets.length), 'routes');
  const traveller = new Traveller(map, request, context);
  const isDense = request.targets.length > Math.max(FEW_TARGETS, (map.width * map.height) / CELLS_FOR_A_TARGET);
  const router = new Router(traveller, routeRules(traveller, { pathStyle, algorithm: isDense ? 'astar' : undefined }));
  const from = place(traveller, request.from, 'from');
  const places = placeAll(traveller, request.targets, 'targets');

  const routes: Answer['routes'] = [];
  const targets = byCell(places);
  for (const route of from.fault === undefined ? router.planner.nearest(from.cell, [...targets.keys()]) : []) {
    for (const target of targets.get(endOf(route))?.slice(0, count - routes.length) ?? []) {
      routes.push({ target, ...presentRoute(router, { status: 'found', legs: [route] }, from, places[target]) });
    }
    if (routes.length === count) break;
  }

  const failure = startFailure(from) ?? (routes.length === 0 ? 'unreachable' : undefined);
  return {
    status: failure ?? 'found',
    ...(failure && { message: messageFor(failure, traveller, from) }),
    ...snappedEnds(from),
    routes,
    unusable: unusableAmong({ targets: places }),
    units: traveller.units,
    revision: map.revision,
    algorithm: router.algorithm,
  };
}

/** The indexes of the usable targets, by their cell. */
function byCell(places: readonly Place[]): Map<number, number[]> {
  const targets = new Map<number, number[]>();
  places.forEach(({ cell, fault }, index) => {
    if (fault !== undefined) return;
    if (!targets.has(cell)) targets.set(cell, []);
    targets.get(cell)?.push(index);
  });
  return targets;
}
