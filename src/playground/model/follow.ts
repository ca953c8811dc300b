import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals';
import { spareAllowance } from '../api/transport.js';
import { dismiss, explain, notify } from './notice.js';
import { geometry } from './open-map.js';

/** How long a load may hold up a newer one. It doubles each time that runs out, so a slow load does get through. */
const PATIENCE_MS = 1000;

const reloads = signal(0);

/** Loads everything anew, after a failure. */
export function reload(): void {
  dismiss(({ retry }) => retry === reload);
  reloads.value++;
}

/**
 * Keeps a result up with its input. One load runs at a time and the next takes the latest input, so a drag asks as
 * fast as the service answers and never queues. Inputs are compared as JSON. A result never outlives its `scope`.
 */
export function follow<Input, Result>(
  input: () => Input | undefined,
  load: (input: Input, signal: AbortSignal) => Promise<Result>,
  scope: ReadonlySignal<unknown> = geometry,
): ReadonlySignal<Result | undefined> {
  const asJson = computed(() => JSON.stringify(input()));
  const wanted = computed(() => ({ scope: scope.value, json: asJson.value, reloads: reloads.value }));
  const loaded = signal<{ scope: unknown; result: Result | undefined }>();
  let begun: typeof wanted.value | undefined;
  let busy = false;
  let patience = PATIENCE_MS;

  const loadLatest = async (): Promise<void> => {
    const mine = wanted.peek();
    const given = untracked(input);
    const overtaken = new AbortController();
    const watch = setInterval(() => wanted.peek() !== mine && overtaken.abort(), patience);
    begun = mine;
    try {
      loaded.value = {
        scope: mine.scope,
        result: given === undefined ? undefined : await load(given, overtaken.signal),
      };
      patience = PATIENCE_MS;
    } catch (error) {
      if (overtaken.signal.aborted) patience *= 2;
      else if (wanted.peek() === mine) notify(explain(error), reload);
    }
    clearInterval(watch);
  };
  const catchUp = async (): Promise<void> => {
    busy = true;
    // The wait also lets the other effects of the same change settle first.
    while (begun !== wanted.peek()) await spareAllowance().then(loadLatest);
    busy = false;
  };
  effect(() => {
    if (wanted.value !== begun && !busy) catchUp();
  });
  return computed(() => (loaded.value?.scope === scope.value ? loaded.value?.result : undefined));
}
