import { COST_TOLERANCE } from '../movement/cell-route.js';

/** Whether `cost` is more than `budget` by more than rounding. */
export function exceeds(cost: number, budget: number): boolean {
  return cost > budget * (1 + COST_TOLERANCE);
}
