import { setOff } from '../../search/astar.js';
import { NO_NODE } from '../../search/open-list.js';
import { ANY_HEADING, Search } from '../../search/search.js';
import { MOST_EXACT_STOPS, orderStops } from '../../search/stop-order.js';
import type { Position } from '../position.js';
import type { MoveRouter } from './move-router.js';

/** For routes of moves. Where turns cost, the heading in which a stop is passed is chosen too. */
export function bestOrder(
  router: MoveRouter,
  from: number,
  stops: readonly number[],
  to: Position,
): number[] | undefined {
  const { traveller, rules } = router;
  const headings = rules.turnCost > 0 && stops.length <= MOST_EXACT_STOPS ? traveller.surface.moves : 1;
  const departures = stops.flatMap((cell) =>
    Array.from({ length: headings }, (_, heading) => setOff(cell, headings === 1 ? ANY_HEADING : heading)),
  );
  const [fromStart, ...between] =
    rules.turnCost > 0
      ? [setOff(from), ...departures].map(({ cell, heading }) => costsWithTurns(router, cell, heading, stops, headings))
      : rowsOf(router.planner.costs([from, ...stops], stops), stops.length);
  const toGoal = departures.map((departure) => {
    const result = router.toGoal([departure], to, Infinity);
    return typeof result === 'string' ? Infinity : result[0].cost;
  });
  return orderStops({ headings, fromStart, between, toGoal }, traveller.meter);
}

export function rowsOf(costs: Float64Array, width: number): Float64Array[] {
  return Array.from({ length: costs.length / width }, (_, row) => costs.subarray(row * width, (row + 1) * width));
}

/** What it costs to stand at each stop, facing each of `headings` directions; with one, facing any. */
export function costsWithTurns(
  { traveller, rules: { turnCost }, tally }: MoveRouter,
  from: number,
  heading: number,
  stops: readonly number[],
  headings: number,
): number[] {
  const search = new Search(traveller.surface, traveller.meter, { turnCost, tally });
  search.start(from, heading);
  const reached = [...search.reach(stops.filter(traveller.inRegionOf(from)))];
  const cheapest = new Map(reached.map((node) => [search.cellOf(node), search.costOf(node)]));
  if (headings === 1) return stops.map((stop) => cheapest.get(stop) ?? Infinity);

  const horizon = Math.max(...cheapest.values()) + turnCost;
  for (let node = search.next(); node !== NO_NODE && search.costOf(node) < horizon; ) node = search.next();
  return stops.flatMap((stop) =>
    Array.from({ length: headings }, (_, facing) =>
      Math.min(search.costAt(stop, facing), (cheapest.get(stop) ?? Infinity) + turnCost),
    ),
  );
}
