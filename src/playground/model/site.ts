import { computed } from '@preact/signals';
import type { Point } from '../api/types.js';
import type { Geometry } from './geometry.js';
import { perMap, site, snapshot } from './open-map.js';
import { spotOfPlace } from './places.js';

/** By connector, whether this traveller takes it, where the user has said. */
export const connectorChoices = perMap<Readonly<Record<string, boolean>>>({});

export const connectors = computed(() =>
  Object.entries(site.value?.connectors ?? {}).map(([name, connector]) => ({
    ...connector,
    name,
    active: new Map(Object.entries(connectorChoices.value)).get(name) ?? connector.active,
  })),
);

/** `hotel.2` of the site `hotel` is "Floor 2". */
export function floorTitle(id: string): string {
  const own = id.startsWith(`${site.value?.id}.`) ? id.slice(`${site.value?.id}.`.length) : id;
  return /^\d+$/.test(own) ? `Floor ${own}` : own;
}

/** Where connectors stop on the open floor, on the sheet. */
export function stopsOn(grid: Geometry): { title: string; spot: Point; active: boolean }[] {
  return connectors.value.flatMap(({ name, label, stops, active }) =>
    stops.flatMap(({ map, x = 0, y = 0, place: placeName }) => {
      const place = snapshot.value?.places.find((each) => each.name === placeName);
      if (map !== grid.facts.id || (placeName && !place)) return [];
      return [{ title: label ?? name, spot: place ? spotOfPlace(grid, place) : grid.toSheet({ x, y }), active }];
    }),
  );
}
