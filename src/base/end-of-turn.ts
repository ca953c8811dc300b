import { setImmediate } from 'node:timers/promises';

let ending: Promise<void> | undefined;

/** Resolves once the event loop has read all that has arrived, for all who wait at the same moment. */
export function endOfTurn(): Promise<void> {
  ending ??= setImmediate().then(() => {
    ending = undefined;
  });
  return ending;
}
