import type { Meter } from '../base/meter.js';
import { distanceBetween } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import type { Disc } from './disc.js';
import { Heuristic } from './heuristic.js';

/** Where a search may end: at one cell, or at any in a disc. */
export interface Goal {
  readonly cell: number;
  readonly disc?: Disc;
  /** When neither can be reached, the cell nearest to this disc's centre will do, and of those the cheapest. */
  readonly orNearest?: Disc;
}

export function satisfies(cell: number, goal: Goal): boolean {
  return cell === goal.cell || (goal.disc?.holds(cell) ?? false);
}

export function heuristicFor({ cell, disc }: Goal, surface: Surface, meter: Meter): Heuristic {
  if (disc === undefined) return Heuristic.toCells(surface, [cell], meter);
  const middle = surface.lattice.locate(disc.center);
  const offCenter = distanceBetween(disc.center, surface.lattice.centerOf(middle.x, middle.y));
  return new Heuristic(surface, [middle], disc.radius + offCenter, meter);
}
