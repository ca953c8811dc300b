import { ensureWithin } from '../base/limits.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { outcomeFrom } from './outcome.js';
import { listOf } from './place-names.js';
import { unusableAmong } from './point-reports.js';
import { positionOf, positionsOf } from './position.js';
import { presentRoute } from './routes/present-route.js';
import { routeRules } from './routes/route-rules.js';
import { routerFor } from './routes/router.js';
import { type AskContext, Traveller } from './traveller.js';

type Answer = QuestionAnswers['nearest'];

/** An index takes about as long over a target as a search does over this many cells, and must look at every target. */
const CELLS_FOR_A_TARGET = 256;
const FEW_TARGETS = 1000;

export function nearest(map: LiveMap, request: QuestionRequests['nearest'], context: AskContext): Answer {
  const { count = 1, pathStyle, spacing, headings, directions, geojson } = request;
  const targets = listOf(map.places, request.targets, 'targets', context.meter);
  ensureWithin(context.limits, 'matrixEntries', targets.length, 'targets');
  ensureWithin(context.limits, 'pairs', Math.min(count, targets.length), 'routes');
  const traveller = new Traveller(map, request, context);
  const isDense = targets.length > Math.max(FEW_TARGETS, (map.width * map.height) / CELLS_FOR_A_TARGET);
  const algorithm = isDense && !traveller.isAnyAngle ? 'astar' : undefined;
  const rules = routeRules(traveller, { pathStyle, spacing, headings, directions, geojson, algorithm });
  const router = routerFor(traveller, rules);
  const from = positionOf(traveller, request.from, 'from');
  const positions = positionsOf(traveller, targets, 'targets');

  const routes: Answer['routes'] = [];
  for (const [leg, target] of from.fault === undefined ? router.nearest(from, positions) : []) {
    const to = positions[target];
    const route = presentRoute(router, { status: 'found', legs: [leg] }, from, to);
    if (routes.push({ target, ...(to.place && { place: to.place.name }), ...route }) === count) break;
  }
  return {
    ...outcomeFrom(traveller, from, routes.length === 0 ? 'unreachable' : undefined),
    routes,
    unusable: unusableAmong({ targets: positions }),
    units: traveller.units,
    revision: map.revision,
    algorithm: router.algorithm,
    ...(traveller.isAnyAngle && { exact: traveller.isExact }),
  };
}
