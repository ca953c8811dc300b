import { computed, effect, type Signal, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { MapDescription } from '../api/types.js';
import { Geometry, type GridFacts } from './geometry.js';

/** The map that is shown. */
export const map = signal<MapDescription>();

const gridFacts = computed(() => {
  if (map.value === undefined) return undefined;
  const { id, width, height, grid, frame, units } = map.value;
  return JSON.stringify({ id, width, height, grid, frame, units } satisfies GridFacts);
});

/** Stays the same object through edits, and through bakes that keep the cells where they were. */
export const geometry = computed(() => (gridFacts.value ? new Geometry(JSON.parse(gridFacts.value)) : undefined));

/** A setting that starts afresh with each map. */
export function perMap<Value>(initial: Value): Signal<Value> {
  const setting = signal(initial);
  effect(() => {
    if (geometry.value) setting.value = initial;
  });
  return setting;
}

export function describe(id: string): Promise<MapDescription> {
  return answerTo(service.GET('/v1/maps/{id}', { params: { path: { id } } }));
}

/** Makes a change to the open map, and shows its outcome unless the user has moved on. */
export async function change(write: (id: string) => Promise<unknown>): Promise<void> {
  const id = map.peek()?.id;
  if (id === undefined) return;
  await write(id);
  const changed = await describe(id);
  const shown = map.peek();
  if (shown?.id === id && shown.revision <= changed.revision) map.value = changed;
}
