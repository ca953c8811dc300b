import { Refusal } from '../base/refusal.js';

/** How many other readings are tried for one warning or refusal. Each is a pass over the map. */
export const MOST_TRIALS = 10;

/** What a reading that nobody asked for gives. Its faults are no reason to refuse the upload, only not to suggest it. */
export function trial<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
