import { batch, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { MapDescription } from '../api/types.js';
import { attempt } from './notice.js';
import { describe, map } from './open-map.js';

const MOST_LISTED = 1000;
const FIRST_SAMPLE = 'town';

/** The ids to pick from, once they are known. The address opens any map, listed or not: `/#3.12`. */
export const mapIds = signal<readonly string[]>();

const addressedId = (): string => location.hash.slice(1);

/** Opens the map that the address names, or else a first one, and from then on follows the address. */
export async function openFirstMap(): Promise<void> {
  addEventListener('hashchange', () => attempt(openAddressed));
  const { maps } = await answerTo(service.GET('/v1/maps', { params: { query: { limit: MOST_LISTED } } }));
  const ids = maps.map(({ id }) => id);
  mapIds.value = ids;
  const first = ids.includes(FIRST_SAMPLE) ? FIRST_SAMPLE : ids.at(0);
  if (addressedId() === '' && first) history.replaceState(null, '', `#${first}`);
  await openAddressed();
}

export function pickMap(id: string): void {
  location.hash = id;
}

export function showMap(description: MapDescription): void {
  batch(() => {
    mapIds.value = [...new Set(mapIds.value).add(description.id)].sort();
    map.value = description;
  });
  pickMap(description.id);
}

async function openAddressed(): Promise<void> {
  const id = addressedId();
  if (id === '' || id === map.peek()?.id) return;
  const description = await describe(id);
  if (id === addressedId()) showMap(description);
}
