import { computed, effect } from '@preact/signals';
import type { Point } from '../api/types.js';
import { paint } from './brush.js';
import { addDoor, addLink } from './features.js';
import { attempt } from './notice.js';
import { perMap } from './open-map.js';
import { missingEnd, placeEnd, topic } from './question.js';

export type Tool = 'place' | 'paint' | 'door' | 'link';

export const tool = perMap<Tool>('place');

/** The first of the two cells that a door or a link needs. */
export const anchor = perMap<Point | undefined>(undefined);

effect(() => {
  tool.value;
  anchor.value = undefined;
});

/** What a click, a tap or Enter does on a cell. */
export function applyToolAt(cell: Point): void {
  const first = anchor.peek();
  if (tool.value === 'place') placeEnd(cell);
  else if (tool.value === 'paint') attempt(() => paint([cell]));
  else if (first === undefined) anchor.value = cell;
  else {
    anchor.value = undefined;
    attempt(() => (tool.value === 'door' ? addDoor : addLink)(first, cell));
  }
}

/** The next thing to do, in words. */
export const hint = computed(() => {
  switch (tool.value) {
    case 'paint':
      return 'Drag to paint the stored map.';
    case 'door':
      return anchor.value ? 'Now click the opposite corner.' : 'Click one corner of the door.';
    case 'link':
      return anchor.value ? 'Now click where it leads.' : 'Click one end of the stairs or portal.';
    case 'place':
      if (topic.value === 'regions') return 'No route leads from one region to another.';
      return missingEnd.value
        ? `Click the map to place the ${missingEnd.value}.`
        : 'Drag a marker: the answer follows.';
  }
});
