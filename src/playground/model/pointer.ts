import { answerTo, service } from '../api/service.js';
import { pause } from '../api/transport.js';
import type { Location, Point } from '../api/types.js';
import { follow } from './follow.js';
import { geometry, map, perMap } from './open-map.js';
import { traveller } from './traveller.js';

/** A pointer that is only passing costs no request. */
const REST_MS = 80;

/** The cell under the mouse, the last touch or the keyboard's cursor. */
export const pointer = perMap<Point | undefined>(undefined);

export function pointAt(cell: Point | undefined): void {
  const last = pointer.peek();
  if (cell?.x !== last?.x || cell?.y !== last?.y) pointer.value = cell;
}

/** That cell as the traveller finds it, in the map's units. It is not worth a word when it fails. */
export const underPointer = follow(
  () => {
    const [cell, grid] = [pointer.value, geometry.value];
    if (cell === undefined || grid === undefined) return undefined;
    const body = { points: [grid.pointOf(cell)], ...traveller.value, snap: undefined };
    return { id: grid.facts.id, revision: map.value?.revision, cell, body };
  },
  async ({ id, cell, body }, signal): Promise<Location | undefined> => {
    await pause(REST_MS);
    if (pointer.peek() !== cell) return undefined;
    const call = service.POST('/v1/maps/{id}/locate', { params: { path: { id } }, body, signal });
    return (await answerTo(call).catch(() => undefined))?.points[0];
  },
);
