import type { Meter } from '../../base/meter.js';
import { NO_CELL } from '../../grid/lattice.js';
import { type CellTest, Disc } from '../../search/disc.js';
import type { Goal } from '../../search/goal.js';
import { onPlane, type Position } from '../position.js';
import type { Traveller } from '../traveller.js';
import type { RouteRules } from './route-rules.js';

/** Up to this many cells that a route may end at are listed, so that an index can compare them. */
const MOST_CANDIDATES = 256;

/** Where a route with `within` or `partial` may end. */
export interface Destination {
  readonly goal: Goal;
  /** The goal's cells in the start's region, unless they are too many. */
  readonly candidates: readonly number[] | undefined;
}

/** The cells that count as having arrived. */
export function goalAt({ ruler }: Traveller, { cell, point }: Position, { within, visibility }: RouteRules): Goal {
  if (within === undefined || cell === NO_CELL) return { cell };
  return {
    cell,
    disc: new Disc(
      ruler.lattice,
      onPlane(ruler, point),
      within,
      visibility && ((other) => visibility.between(other, cell)),
    ),
  };
}

/** The cells of a goal that pass a test, unless they are too many. */
export function fewCellsOf({ cell, disc }: Goal, passes: CellTest, meter: Meter): number[] | undefined {
  const cells = [
    ...(cell !== NO_CELL && passes(cell) ? [cell] : []),
    ...(disc?.select((other) => other !== cell && passes(other), MOST_CANDIDATES + 1, meter) ?? []),
  ];
  return cells.length > MOST_CANDIDATES ? undefined : cells;
}

/** With `partial`, the regions tell which cells are nearest to a goal out of reach, which saves flooding the map. */
export function destinationOf(traveller: Traveller, start: number, to: Position, rules: RouteRules): Destination {
  const { ruler, meter } = traveller;
  const inRegion = traveller.inRegionOf(start);
  const everywhere = new Disc(ruler.lattice, onPlane(ruler, to.point), Infinity);

  let goal = goalAt(traveller, to, rules);
  let candidates = fewCellsOf(goal, inRegion, meter);
  if (candidates?.length === 0 && rules.partial) {
    const distance = everywhere.distanceTo(everywhere.nearest(inRegion, meter));
    goal = { cell: NO_CELL, disc: new Disc(ruler.lattice, everywhere.center, distance) };
    candidates = fewCellsOf(goal, inRegion, meter);
  }
  // One cell gives A* a sharper heuristic than a disc does.
  const sharpest = candidates?.length === 1 ? { cell: candidates[0] } : goal;
  return { goal: { ...sharpest, orNearest: rules.partial ? everywhere : undefined }, candidates };
}
