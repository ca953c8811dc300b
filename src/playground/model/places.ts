import { computed, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { Place, Point } from '../api/types.js';
import { type Row, rows } from './features.js';
import { follow } from './follow.js';
import { type Geometry, middleOf } from './geometry.js';
import { mapId, perMap, site, subject } from './open-map.js';
import { withoutAccents } from './words.js';

/** The cell of a new place, while the user is asked what to call it. */
export const unnamedCell = signal<Point>();

export const placeSearch = perMap('');

/** A place, and the map that it is on. */
export type PlaceRow = Row<'places'> & { readonly map: string };

/** A site may have a thousand. */
const MOST_FLOORS_SEARCHED = 50;

/** As they were when the user last came to a floor. */
const placesOfSite = follow(
  () => site.value && { floors: site.value.maps.slice(0, MOST_FLOORS_SEARCHED), shown: mapId.value },
  async ({ floors }, signal) => {
    const found: PlaceRow[] = [];
    for (const id of floors) {
      const { places } = await answerTo(service.GET('/v1/maps/{id}/places', { params: { path: { id } }, signal }));
      for (const feature of places) found.push({ map: id, list: 'places', feature, isRemoved: false });
    }
    return found;
  },
  subject,
);

export const placeRows = computed((): PlaceRow[] => {
  const here = rows.value.filter((row): row is Row<'places'> => row.list === 'places');
  return (site.value?.maps ?? [mapId.value as string]).flatMap((map) =>
    map === mapId.value
      ? here.map((row) => ({ ...row, map }))
      : (placesOfSite.value ?? []).filter((row) => row.map === map),
  );
});

/** Those that have every word of the search in their name or label, whatever the case and accents. */
export const foundPlaces = computed(() => {
  const words = folded(placeSearch.value).split(/\s+/);
  return placeRows.value.filter(({ feature: { name, label = '' } }) => {
    const text = folded(`${name} ${label}`);
    return words.every((word) => text.includes(word));
  });
});

export function titleOf({ label, name }: Place): string {
  return label || name;
}

/** On the sheet. The service may stand a place with only a shape a little way off, clear of the walls. */
export function spotOfPlace(grid: Geometry, { at, shape, units }: Place): Point {
  return grid.toSheet(at ?? middleOf(shape as NonNullable<typeof shape>), units);
}

function folded(text: string): string {
  return withoutAccents(text).toLowerCase();
}
