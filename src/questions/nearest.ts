import { ensureWithin } from '../base/limits.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { CellRoute } from '../movement/cell-route.js';
import { Estimate } from '../search/estimate.js';
import { Search } from '../search/search.js';
import type { Atlas } from './atlas.js';
import { isStillCheapest } from './indexed-route.js';
import { messageFor, startFailure } from './outcome.js';
import { type Place, place, placeAll, unusableAmong } from './place.js';
import { presentRoute, snappedEnds } from './present-route.js';
import { routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

type Answer = QuestionAnswers['nearest'];

/** The indexes of the usable targets, by their cell. */
type Targets = ReadonlyMap<number, readonly number[]>;

/** Takes the route to the next cheapest cell, and says whether that is enough. */
type Taker = (cell: number, route: CellRoute) => boolean;

export function nearest(atlas: Atlas, request: QuestionRequests['nearest'], context: AskContext): Answer {
  const { count = 1, pathStyle } = request;
  ensureWithin(context.limits, 'matrixEntries', request.targets.length, 'targets');
  ensureWithin(context.limits, 'pairs', Math.min(count, request.targets.length), 'routes');
  const traveller = new Traveller(atlas, request, context);
  const router = new Router(traveller, routeRules(traveller, { pathStyle }));
  const from = place(traveller, request.from, 'from');
  const places = placeAll(traveller, request.targets, 'targets');

  const routes: Answer['routes'] = [];
  const targets = byCell(places);
  const take: Taker = (cell, route) => {
    for (const target of targets.get(cell)?.slice(0, count - routes.length) ?? []) {
      routes.push({ target, ...presentRoute(router, { status: 'found', legs: [route] }, from, places[target]) });
    }
    targets.delete(cell);
    return routes.length === count;
  };
  if (from.fault === undefined && !takeByIndex(traveller, from.cell, targets, take)) {
    takeBySearch(router, from.cell, targets, take);
  }
  const failure = startFailure(from) ?? (routes.length === 0 ? 'unreachable' : undefined);
  return {
    status: failure ?? 'found',
    ...(failure && { message: messageFor(failure, traveller) }),
    ...snappedEnds(from),
    routes,
    unusable: unusableAmong({ targets: places }),
    units: traveller.units,
    revision: atlas.revision,
  };
}

function byCell(places: readonly Place[]): Map<number, number[]> {
  const targets = new Map<number, number[]>();
  places.forEach(({ cell, fault }, index) => {
    if (fault !== undefined) return;
    if (!targets.has(cell)) targets.set(cell, []);
    targets.get(cell)?.push(index);
  });
  return targets;
}

/** An index that knows of no doors or obstacles is right until one of its routes meets one. False from there on. */
function takeByIndex(traveller: Traveller, from: number, targets: Targets, take: Taker): boolean {
  const { meter } = traveller;
  const index = traveller.closestIndex();
  if (index === undefined) return false;
  const cells = [...targets.keys()];
  const costs = index.costs([from], cells, meter);
  const ranked = [...cells.keys()].filter((at) => costs[at] < Infinity).sort((one, other) => costs[one] - costs[other]);
  for (const at of ranked) {
    const route = index.route(from, cells[at], meter);
    if (route === undefined || !isStillCheapest(traveller, route)) return false;
    if (take(cells[at], route)) break;
  }
  return true;
}

function takeBySearch(router: Router, from: number, targets: Targets, take: Taker): void {
  const { traveller, tally } = router;
  const { surface, meter } = traveller;
  const cells = [...targets.keys()].filter(traveller.inRegionOf(from));
  const search = new Search(surface, meter, { estimate: Estimate.toCells(surface, cells, meter), tally });
  router.algorithm = 'astar';
  search.start(from);
  for (const node of search.reach(cells)) if (take(search.cellOf(node), search.routeTo(node))) return;
}
