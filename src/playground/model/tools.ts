import { computed, effect, signal } from '@preact/signals';
import type { Point } from '../api/types.js';
import { paint } from './brush.js';
import { addDoor, addLink } from './features.js';
import type { Geometry } from './geometry.js';
import { moveEnd, nextEnd } from './markers.js';
import { geometry, mapId } from './open-map.js';
import { unnamedCell } from './places.js';

export const TOOLS = ['markers', 'paint', 'door', 'link', 'place'] as const;
export type Tool = (typeof TOOLS)[number];

export const tool = signal<Tool>('markers');

/** The first of the two cells that a door or a link needs. */
export const anchor = signal<Point>();

// A map is not to be changed by a click that was meant to ask it something.
effect(() => {
  if (mapId.value) tool.value = 'markers';
});

effect(() => {
  if (tool.value && geometry.value) anchor.value = unnamedCell.value = undefined;
});

/** What a click, a tap or Enter does on a cell. */
export function applyToolAt(cell: Point): void {
  const first = anchor.peek();
  if (tool.value === 'markers') {
    if (nextEnd.value) moveEnd(nextEnd.value, (geometry.value as Geometry).pointOf(cell));
  } else if (tool.value === 'paint') paint([cell]);
  else if (tool.value === 'place') unnamedCell.value = cell;
  else if (first === undefined) anchor.value = cell;
  else {
    anchor.value = undefined;
    (tool.value === 'door' ? addDoor : addLink)(first, cell);
  }
}

/** The next thing to do, in words. */
export const hint = computed(() => {
  switch (tool.value) {
    case 'paint':
      return `Drag to paint. ${matchMedia('(pointer: coarse)').matches ? 'Two fingers pan' : 'Shift pans'}.`;
    case 'door':
      return anchor.value ? 'Now click the opposite corner.' : 'Click one corner of the door.';
    case 'link':
      return anchor.value ? 'Now click where it leads.' : 'Click one end of the stairs or portal.';
    case 'place':
      return 'Click where the place is, and name it.';
    case 'markers':
      if (nextEnd.value === undefined) return 'No route leads from one region to another.';
      return `Click to place the ${nextEnd.value}, or drag a marker.`;
  }
});
