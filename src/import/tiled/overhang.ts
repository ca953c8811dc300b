import type { Warning } from '../../grid/grid-map.js';
import { trial } from '../other-readings.js';
import { suggest } from '../suggestions.js';
import type { TiledMap } from './tiled-map.js';

/** Of a cell. A box that was drawn by eye misses a border by less. */
const LIKELY_OVERHANG = 0.25;

/** Where objects that were not snapped to the grid close a passage by a few pixels. */
export function overhangWarnings(
  { objects, area }: TiledMap,
  walls: Uint8Array,
  wallsWith: (overhang: number) => Uint8Array,
): Warning[] {
  const fewer = objects.length > 0 ? trial(() => wallsWith(LIKELY_OVERHANG)) : undefined;
  const opened = fewer?.reduce((count, wall, cell) => count + walls[cell] - wall, 0);
  if (!fewer || !opened) return [];
  const joined = largestRoom(fewer, walls, area.width) - largestRoom(walls, walls, area.width);
  if (joined <= 0) return [];
  return [
    {
      code: 'OBJECTS_CLOSE_PASSAGES',
      message: `Objects that reach only a little way into a cell block all of it, and so cut ${joined} cells off from the rest.`,
      suggestions: [suggest('An object must reach a quarter of the way into a cell', { overhang: LIKELY_OVERHANG })],
    },
  ];
}

/** The most cells that are open in `counted`, of any that `walls` leaves joined by their sides. */
function largestRoom(walls: Uint8Array, counted: Uint8Array, width: number): number {
  const seen = walls.slice();
  let largest = 0;
  for (let first = seen.indexOf(0); first >= 0; first = seen.indexOf(0, first)) {
    let size = 0;
    for (const pending = [first]; pending.length > 0; ) {
      const cell = pending.pop() as number;
      if (seen[cell] !== 0) continue;
      seen[cell] = 1;
      size += 1 - counted[cell];
      pending.push(cell - width, cell + width);
      if (cell % width > 0) pending.push(cell - 1);
      if (cell % width < width - 1) pending.push(cell + 1);
    }
    largest = Math.max(largest, size);
  }
  return largest;
}
