import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals';
import type { Geometry } from './geometry.js';
import { report } from './notice.js';
import { geometry } from './open-map.js';

/**
 * Keeps a result up with its input. One load runs at a time and the next takes the latest input, so a drag asks as
 * fast as the service answers and never queues. Inputs are compared as JSON. A result never outlives its map.
 */
export function follow<Input, Result>(
  input: () => Input | undefined,
  load: (input: Input) => Promise<Result>,
): ReadonlySignal<Result | undefined> {
  const wanted = computed(() => JSON.stringify([geometry.value?.facts, input()]));
  const loaded = signal<{ on: Geometry | undefined; result: Result | undefined }>();
  let done: string | undefined;
  let busy = false;

  const catchUp = async (): Promise<void> => {
    busy = true;
    // Lets the other effects of the same change settle first.
    await Promise.resolve();
    while (done !== wanted.peek()) {
      done = wanted.peek();
      const [on, given] = [geometry.peek(), untracked(input)];
      loaded.value = { on, result: given === undefined ? undefined : await load(given).catch(report) };
    }
    busy = false;
  };
  effect(() => {
    if (wanted.value !== done && !busy) catchUp();
  });
  return computed(() => (loaded.value?.on === geometry.value ? loaded.value?.result : undefined));
}
