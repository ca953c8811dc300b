import type { Limits } from '../base/limits.js';
import type { LeashedMeter } from './leash.js';

export interface TaskContext {
  readonly meter: LeashedMeter;
  readonly limits: Limits;
}
