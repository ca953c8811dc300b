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
  const asJson = computed(() => JSON.stringify(input()));
  const wanted = computed(() => ({ on: geometry.value, json: asJson.value }));
  const loaded = signal<{ on: Geometry | undefined; result: Result | undefined }>();
  let done: typeof wanted.value | undefined;
  let busy = false;

  const catchUp = async (): Promise<void> => {
    busy = true;
    // Lets the other effects of the same change settle first.
    await Promise.resolve();
    while (done !== wanted.peek()) {
      done = wanted.peek();
      const given = untracked(input);
      loaded.value = { on: done.on, result: given === undefined ? undefined : await load(given).catch(report) };
    }
    busy = false;
  };
  effect(() => {
    if (wanted.value !== done && !busy) catchUp();
  });
  return computed(() => (loaded.value?.on === geometry.value ? loaded.value?.result : undefined));
}
