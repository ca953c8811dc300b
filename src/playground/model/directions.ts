import { computed, effect, signal } from '@preact/signals';
import type { Point, Walk } from '../api/types.js';
import { showFloor } from './library.js';
import { mapId } from './open-map.js';
import { outcome } from './outcome.js';

export interface Step {
  readonly text: string;
  readonly map: string;
  /** In that map's units. */
  readonly point: Point;
}

/** A route on one map is one walk. On a site there are rides between them, which are `undefined` here. */
const parts = computed((): (Pick<Walk, 'map' | 'path' | 'linksUsed'> | undefined)[] => {
  const route = outcome.value?.route;
  if (route === undefined) return [];
  if ('parts' in route) return route.parts.map((part) => ('map' in part ? part : undefined));
  return route.path.length > 0 ? [{ ...route, map: mapId.value as string }] : [];
});

export const walks = computed(() => parts.value.filter((part) => part !== undefined));

export const steps = computed(() =>
  (outcome.value?.route?.directions ?? []).flatMap(({ text, part = 0, pathIndex }): Step[] => {
    // A ride begins where the walk before it ends.
    const walk = parts.value[part] ?? parts.value[part - 1];
    const point = walk?.path.at(parts.value[part] ? pathIndex : -1);
    return walk && point ? [{ text, map: walk.map, point }] : [];
  }),
);

/** The number of the step that the map points out. */
export const stepShown = signal<number>();

const wording = computed(() => JSON.stringify(steps.value));

effect(() => {
  if (wording.value) stepShown.value = undefined;
});

export function showStep(number: number): void {
  stepShown.value = number;
  showFloor(steps.peek()[number].map);
}
