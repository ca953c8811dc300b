import type { Meter } from '../base/meter.js';
import type { Lattice } from '../grid/lattice.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Hop } from '../movement/hops.js';
import type { Surface } from '../movement/surface.js';
import { exceeds } from './budget.js';
import { ANY_HEADING } from './search.js';

// A route's waypoints are joined by hops and by straight runs of moves. A walk is the runs between two hops.

function movesBetween(lattice: Lattice, from: number, to: number): number {
  return Math.max(Math.abs(lattice.xOf(to) - lattice.xOf(from)), Math.abs(lattice.yOf(to) - lattice.yOf(from)));
}

/** Every cell of a walk. */
export function cellsAlong(lattice: Lattice, walk: readonly number[], meter: Meter): number[] {
  const cells = [walk[0]];
  for (let i = 1; i < walk.length; i++) {
    const direction = lattice.directionOf(walk[i - 1], walk[i]);
    meter.spend(1 + movesBetween(lattice, walk[i - 1], walk[i]) / 4);
    for (let cell = walk[i - 1]; cell !== walk[i]; cells.push(cell)) cell += lattice.offsetsAt(cell)[direction];
  }
  return cells;
}

/** The route with other waypoints for each of its walks. They must keep the walk's ends. */
export function mapWalks(route: CellRoute, redraw: (walk: readonly number[]) => readonly number[]): CellRoute {
  const walks: (readonly number[])[] = [];
  let first = 0;
  let drawn = 0;
  const hops = route.hops.map(({ at, hop }) => {
    walks.push(redraw(route.waypoints.slice(first, at + 1)));
    first = at + 1;
    drawn += walks[walks.length - 1].length;
    return { at: drawn - 1, hop };
  });
  const last = redraw(route.waypoints.slice(first));
  return { cost: route.cost, waypoints: walks.length === 0 ? last : [...walks, last].flat(), hops };
}

/** One route of legs that each start where the one before ends. Those ends stay waypoints. */
export function joinLegs(legs: readonly CellRoute[]): CellRoute {
  if (legs.length === 1) return legs[0];
  const waypoints = [legs[0].waypoints[0]];
  const hops: CellRoute['hops'][number][] = [];
  for (const leg of legs) {
    for (const { at, hop } of leg.hops) hops.push({ at: waypoints.length - 1 + at, hop });
    for (const cell of leg.waypoints.slice(1)) waypoints.push(cell);
  }
  return { cost: legs.reduce((sum, { cost }) => sum + cost, 0), waypoints, hops };
}

/** Whether legal moves in one direction lead from a usable cell to another. */
export function isLegalRun(surface: Surface, from: number, to: number, meter: Meter): boolean {
  const { lattice } = surface;
  const direction = lattice.directionOf(from, to);
  let left = movesBetween(lattice, from, to);
  meter.spend(1 + left / 8);
  let cell = from;
  for (; left > 0 && direction >= 0 && surface.allows(cell, direction); left--) {
    cell += lattice.offsetsAt(cell)[direction];
  }
  return cell === to;
}

/** Whether a route from a usable cell, found on a surface with the same hops, is as legal and as cheap on another. */
export function isUnchanged({ waypoints, hops }: CellRoute, before: Surface, surface: Surface, meter: Meter): boolean {
  const { lattice } = surface;
  const mayCostMore = before.leastCost < surface.greatestCost;
  for (let i = 0, taken = 0; i + 1 < waypoints.length; i++) {
    const [from, to] = [waypoints[i], waypoints[i + 1]];
    const isHop = taken < hops.length && hops[taken].at === i;
    if (isHop) taken++;
    if (!(isHop ? surface.isUsable(to) : isLegalRun(surface, from, to, meter))) return false;
    if (isHop || !mayCostMore) continue;
    for (let cell = from, direction = lattice.directionOf(from, to); cell !== to; ) {
      cell += lattice.offsetsAt(cell)[direction];
      if (surface.costAt(cell) !== before.costAt(cell)) return false;
    }
  }
  return true;
}

export interface Purse {
  /** What was paid before the route, and the most that may be paid in all. */
  readonly spent: number;
  readonly maxCost: number;
  readonly turnCost: number;
  /** The traveller's, before the route. */
  readonly heading: number;
}

/** As much of a route as the purse pays for. */
export function affordablePart(surface: Surface, route: CellRoute, purse: Purse, meter: Meter): CellRoute {
  const { lattice } = surface;
  const hopsAt = new Map<number, Hop>(route.hops.map(({ at, hop }) => [at, hop]));
  const upTo = (at: number, cell: number, cost: number): CellRoute => ({
    cost,
    waypoints: [...route.waypoints.slice(0, at + 1), ...(cell === route.waypoints[at] ? [] : [cell])],
    hops: route.hops.filter((use) => use.at < at),
  });
  let { heading } = purse;
  let cost = 0;
  for (let at = 0; at + 1 < route.waypoints.length; at++) {
    const [from, to] = [route.waypoints[at], route.waypoints[at + 1]];
    const hop = hopsAt.get(at);
    const direction = hop ? ANY_HEADING : lattice.directionOf(from, to);
    const cells = hop ? [from, to] : cellsAlong(lattice, [from, to], meter);
    for (let i = 1; i < cells.length; i++, heading = direction) {
      const turn = heading === ANY_HEADING || heading === direction ? 0 : purse.turnCost;
      const price = hop ? hop.cost : lattice.lengths[direction] * surface.costAt(cells[i]) + turn;
      if (exceeds(purse.spent + cost + price, purse.maxCost)) return upTo(at, cells[i - 1], cost);
      cost += price;
    }
  }
  return route;
}
