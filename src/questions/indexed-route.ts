import type { CellRoute } from '../movement/cell-route.js';
import { isLegalRoute } from '../search/runs.js';
import type { Traveller } from './traveller.js';

/** `undefined` when there is no route, and `'unaided'` when no index can tell. */
export type IndexedRoute = CellRoute | undefined | 'unaided';

/** A cheapest route between usable cells, from the traveller's own index or from one without doors and obstacles. */
export function indexedRoute(traveller: Traveller, from: number, to: number): IndexedRoute {
  const index = traveller.closestIndex();
  if (index === undefined) return 'unaided';
  const route = index.route(from, to, traveller.meter);
  if (route === undefined || isStillCheapest(traveller, route)) return route;
  return index.detour(traveller.surface, from, to, traveller.meter);
}

/** Likewise, to the cheapest of some cells. */
export function indexedRouteToAny(traveller: Traveller, from: number, cells: readonly number[]): IndexedRoute {
  if (cells.length === 1) return indexedRoute(traveller, from, cells[0]);
  const index = traveller.closestIndex();
  if (index === undefined) return 'unaided';
  const costs = index.costs([from], cells, traveller.meter);
  const route = index.route(from, cells[costs.indexOf(Math.min(...costs))], traveller.meter);
  return route === undefined || isStillCheapest(traveller, route) ? route : 'unaided';
}

/** Doors and obstacles only take moves away, so a route of the closest index that is still legal is still cheapest. */
export function isStillCheapest(traveller: Traveller, route: CellRoute): boolean {
  if (traveller.exactIndex !== undefined || isLegalRoute(traveller.surface, route, traveller.meter)) return true;
  traveller.wantExactIndex();
  return false;
}
