import { ensureWithin } from '../base/limits.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { endOf } from '../planners/planner.js';
import { nearestLines } from './line-destination.js';
import { LineRouter } from './line-router.js';
import { messageFor, startFailure } from './outcome.js';
import { listOf } from './place-names.js';
import { type Position, positionOf, positionsOf, unusableAmong, usablePoints } from './position.js';
import { presentRoute, snappedEnds } from './present-route.js';
import { routeRules } from './route-rules.js';
import { Router } from './router.js';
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
  const router = traveller.isAnyAngle ? new LineRouter(traveller, rules) : new Router(traveller, rules);
  const from = positionOf(traveller, request.from, 'from');
  const positions = positionsOf(traveller, targets, 'targets');

  const routes: Answer['routes'] = [];
  const found =
    router instanceof Router ? routesByMoves(router, from, positions) : routesAtAnyAngle(router, from, positions);
  for (const route of from.fault === undefined ? found : []) if (routes.push(route) === count) break;

  const failure = startFailure(from) ?? (routes.length === 0 ? 'unreachable' : undefined);
  return {
    status: failure ?? 'found',
    ...(failure && { message: messageFor(failure, traveller, from) }),
    ...snappedEnds(from),
    routes,
    unusable: unusableAmong({ targets: positions }),
    units: traveller.units,
    revision: map.revision,
    algorithm: router.algorithm,
    ...(traveller.isAnyAngle && { exact: traveller.isExact }),
  };
}

function* routesByMoves(
  router: Router,
  from: Position,
  positions: readonly Position[],
): Generator<Answer['routes'][number]> {
  const targets = byCell(positions);
  for (const route of router.planner.nearest(from.cell, [...targets.keys()])) {
    for (const target of targets.get(endOf(route)) ?? []) {
      yield {
        ...targetAt(positions, target),
        ...presentRoute(router, { status: 'found', legs: [route] }, from, positions[target]),
      };
    }
  }
}

function* routesAtAnyAngle(
  router: LineRouter,
  from: Position,
  positions: readonly Position[],
): Generator<Answer['routes'][number]> {
  const targets = [...positions.keys()].filter((at) => positions[at].fault === undefined);
  const [start, ...ends] = usablePoints(router.traveller, [from, ...positions]);
  for (const [route, at] of nearestLines(router, start, ends)) {
    yield {
      ...targetAt(positions, targets[at]),
      ...router.present({ status: 'found', legs: [route] }, from, positions[targets[at]]),
    };
  }
}

function targetAt(positions: readonly Position[], target: number): { target: number; place?: string } {
  const { place } = positions[target];
  return { target, ...(place && { place: place.name }) };
}

/** The indexes of the usable targets, by their cell. */
function byCell(positions: readonly Position[]): Map<number, number[]> {
  const targets = new Map<number, number[]>();
  positions.forEach(({ cell, fault }, index) => {
    if (fault !== undefined) return;
    if (!targets.has(cell)) targets.set(cell, []);
    targets.get(cell)?.push(index);
  });
  return targets;
}
