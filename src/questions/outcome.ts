import type { Status } from '../contract/questions/answer-fields.js';
import type { Place } from './place.js';

export type Failure = Exclude<Status, 'found' | 'partial'>;

export const MESSAGES: Readonly<Record<Failure, string>> = {
  start_outside: 'The start is outside the map. Check its `units`, or move it in with `snap`.',
  goal_outside: 'The goal is outside the map. Check its `units`, or use `snap` or `partial`.',
  start_blocked: 'The start is on a blocked cell, or too near one for the `radius`. `snap` moves it to a usable one.',
  goal_blocked:
    'The goal is on a blocked cell, or too near one for the `radius`. `snap`, `within` or `partial` ends beside it.',
  unreachable: 'No route leads there for this traveller.',
  over_budget: 'No route costs `maxCost` or less.',
  limit_reached: 'The search used up `maxExpanded` before it was done, so a route may exist.',
};

export function startFailure({ fault }: Place): Failure | undefined {
  return fault && `start_${fault}`;
}
