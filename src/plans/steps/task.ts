import type { Limits } from '../../base/limits.js';
import type { Dice } from '../dice.js';
import type { Work } from '../work.js';
import type { StepGraph } from './graph.js';
import type { Itinerary } from './itinerary.js';

/** What every search for steps is given. */
export interface Task {
  readonly graph: StepGraph;
  readonly itineraries: readonly Itinerary[];
  /** None may enter a cell in the step that another leaves it. */
  readonly robust: boolean;
  /** What a search over the states of the whole fleet may hold. */
  readonly bytesForStates: number;
  readonly limits: Limits;
  readonly dice: Dice;
  readonly work: Work;
}
