import type { Suggestion } from '../../base/suggestion.js';
import type { Warning } from '../../grid/grid-map.js';
import { trial } from '../other-readings.js';
import { suggest } from '../suggestions.js';
import type { TiledMap } from './tiled-map.js';

/** Shares of a cell. A box that was drawn by eye misses a border by the first, and one round a slanting wall by the second. */
const OVERHANGS = [
  [0.25, 'a quarter of the way'],
  [0.5, 'halfway'],
] as const;

/** Where objects that were not snapped to the grid close a passage by a few pixels. */
export function overhangWarnings(
  { objects, area }: TiledMap,
  walls: Uint8Array,
  wallsWith: (overhang: number) => Uint8Array,
): Warning[] {
  if (objects.length === 0) return [];
  let largest: number | undefined;
  let joined = 0;
  const suggestions: Suggestion[] = [];
  for (const [overhang, words] of OVERHANGS) {
    const fewer = trial(() => wallsWith(overhang));
    if (fewer === undefined || Buffer.compare(fewer, walls) === 0) continue;
    largest ??= largestRoom(walls, walls, area.width);
    const gain = largestRoom(fewer, walls, area.width) - largest;
    if (gain <= joined) continue;
    joined = gain;
    suggestions.unshift(suggest(`An object must reach ${words} into a cell`, { overhang }));
  }
  const message = `Objects that reach only a little way into a cell block all of it, and so cut ${joined} cells off from the rest.`;
  return joined > 0 ? [{ code: 'OBJECTS_CLOSE_PASSAGES', message, suggestions }] : [];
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
