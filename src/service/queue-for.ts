import { LIMITS, type Limits } from '../base/limits.js';
import type { SemaphoreOptions } from '../base/semaphore.js';
import { SETTINGS } from '../settings/settings.js';

/** Whoever has waited half the deadline is told to come back, rather than left to run out of time. */
export function queueFor(
  { queue, limits }: { queue: number; limits: Limits },
  deadline: 'queryMs' | 'writeMs',
): Omit<SemaphoreOptions, 'places' | 'of'> {
  return {
    queue,
    queueSetting: SETTINGS.queue.variable,
    patienceMs: limits[deadline] / 2,
    waitSetting: LIMITS[deadline].setting,
  };
}
