import { type CellRoute, COST_TOLERANCE } from '#src/movement/cell-route.js';
import type { Surface } from '#src/movement/surface.js';

export interface Expected {
  readonly from: number;
  readonly to: number;
  /** `Infinity` when there is no route. */
  readonly cost: number;
}

/** Scenario files round their costs, some to two decimals and some to six digits. */
export function roundingIn(cost: number): number {
  return 0.01 + 1e-5 * cost;
}

export function checkCost(
  who: string,
  { lattice }: Surface,
  expected: Expected,
  cost: number,
  slack = COST_TOLERANCE * cost,
): void {
  if (cost === expected.cost || (cost < Infinity && Math.abs(cost - expected.cost) <= slack)) return;
  const [from, to] = [expected.from, expected.to].map((cell) => `${lattice.xOf(cell)},${lattice.yOf(cell)}`);
  throw new Error(`${who} is wrong from ${from} to ${to}: its route costs ${cost}, not ${expected.cost}.`);
}

/** The route must join the right cells by legal moves, and cost what it should, both as it says and as walked. */
export function checkRoute(who: string, surface: Surface, expected: Expected, route: CellRoute | undefined): void {
  checkCost(who, surface, expected, route?.cost ?? Infinity);
  if (route === undefined) return;
  const joinsEnds = route.waypoints[0] === expected.from && route.waypoints.at(-1) === expected.to;
  checkCost(who, surface, expected, joinsEnds ? walkedCost(surface, route) : Infinity);
}

function walkedCost(surface: Surface, { waypoints, hops }: CellRoute): number {
  let cost = 0;
  for (let at = 0; at + 1 < waypoints.length; at++) {
    cost += hops.find((taken) => taken.at === at)?.hop.cost ?? runCost(surface, waypoints[at], waypoints[at + 1]);
  }
  return cost;
}

function runCost(surface: Surface, from: number, to: number): number {
  const { lattice } = surface;
  const direction = lattice.directionOf(from, to);
  let cost = 0;
  for (let cell = from; cell !== to; ) {
    if (((surface.movesFrom(cell) >> direction) & 1) === 0) return Infinity;
    cell += lattice.offsetsAt(cell)[direction];
    cost += lattice.lengths[direction] * surface.costAt(cell);
  }
  return cost;
}
