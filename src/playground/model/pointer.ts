import { answerTo, service } from '../api/service.js';
import type { Location, Point } from '../api/types.js';
import { follow } from './follow.js';
import { map, perMap } from './open-map.js';

/** The cell under the mouse, the last touch or the keyboard's cursor. */
export const pointer = perMap<Point | undefined>(undefined);

export function pointAt(cell: Point | undefined): void {
  const last = pointer.peek();
  if (cell?.x !== last?.x || cell?.y !== last?.y) pointer.value = cell;
}

/** What the service knows of that cell. */
export const underPointer = follow(
  () => map.value && pointer.value && { id: map.value.id, revision: map.value.revision, cell: pointer.value },
  async ({ id, cell }): Promise<Location> => {
    const request = { params: { path: { id } }, body: { points: [cell], units: 'cells' as const } };
    return (await answerTo(service.POST('/v1/maps/{id}/locate', request))).points[0];
  },
);
