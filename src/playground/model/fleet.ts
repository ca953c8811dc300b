import { computed, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { PlanRequest, Point } from '../api/types.js';
import { follow } from './follow.js';
import { distanceBetween } from './geometry.js';
import { whereOf } from './markers.js';
import { geometry, perMap } from './open-map.js';
import { topic } from './topic.js';
import { traveller } from './traveller.js';

export const LARGEST_FLEET = 300;

/** In cells. A fleet that is spread any wider hardly meets. */
const WIDEST_SPREAD = 500;

/** Of the cells that are drawn for discs, most may be too near to another. */
const DRAWS_A_DISC = 10;

export const chosenFleetSize = perMap<number | undefined>(undefined);
export const fleetSize = computed(() => chosenFleetSize.value ?? Math.min(geometry.value?.longerSide ?? 1, 40));

export const scatterings = signal(1);

/** Starts and goals round the start marker. They stay through a change of the map, so that its effect can be seen. */
export const fleet = follow(
  () => {
    const [grid, from] = [geometry.value, whereOf('start')];
    if (topic.value !== 'fleet' || grid === undefined || from === undefined) return undefined;
    const maxCost = grid.lengthOf(Math.min(2 * grid.longerSide, WIDEST_SPREAD));
    const body = { from, maxCost, seed: scatterings.value, ...traveller.value, keepAway: undefined };
    return { id: grid.facts.id, size: fleetSize.value, body };
  },
  async ({ id, size, body }, signal): Promise<{ status: string; agents: PlanRequest['agents'] }> => {
    const count = 2 * size * (body.radius ? DRAWS_A_DISC : 1);
    const request = { params: { path: { id } }, body: { ...body, count }, signal };
    const { status, points } = await answerTo(service.POST('/v1/maps/{id}/sample', request));
    const spots = spacedOut(points, 2 * (body.radius ?? 0));
    const length = Math.min(size, Math.floor(spots.length / 2));
    return { status, agents: Array.from({ length }, (_, at) => ({ from: spots[at], to: spots[length + at] })) };
  },
);

function spacedOut(points: readonly Point[], gap: number): Point[] {
  const kept: Point[] = [];
  for (const { x, y } of points) if (kept.every((other) => distanceBetween(other, { x, y }) > gap)) kept.push({ x, y });
  return kept;
}
