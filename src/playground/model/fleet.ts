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

/** Where discs have no room to pass, the planner would otherwise search for as long as the service allows. */
export const PLANNING_SECONDS = 5;

/** Until the user picks a number, on a map with room for them. Discs take far longer to plan. */
const USUAL_SIZE = { steps: 40, discs: 12 };

/** In cells. A fleet that is spread any wider hardly meets. */
const WIDEST_SPREAD = 500;

/** Of the cells that are drawn for discs, most may be too near to another. */
const DRAWS_A_DISC = 10;

/** In radii, between centres. Discs that stand this far apart seldom wall an aisle off. */
const ROOMY_GAP = 8;

export const chosenFleetSize = perMap<number | undefined>(undefined);

export const scatterings = signal(1);

/** Starts and goals round the start marker. They stay through a change of the map, so that its effect can be seen. */
export const fleet = follow(
  () => {
    const [grid, from] = [geometry.value, whereOf('start')];
    if (topic.value !== 'fleet' || grid === undefined || from === undefined) return undefined;
    const maxCost = grid.lengthOf(Math.min(2 * grid.longerSide, WIDEST_SPREAD));
    const usual = Math.min(grid.longerSide, USUAL_SIZE[traveller.value.radius ? 'discs' : 'steps']);
    const area = { from, maxCost, seed: scatterings.value };
    return { id: grid.facts.id, chosen: chosenFleetSize.value, usual, area, robot: traveller.value };
  },
  async ({ id, chosen, usual, area, robot }, signal): Promise<{ status: string; request: PlanRequest }> => {
    const { radius = 0 } = robot;
    const count = 2 * (chosen ?? usual) * (radius ? DRAWS_A_DISC : 1);
    const sampling = { params: { path: { id } }, body: { ...area, ...robot, keepAway: undefined, count }, signal };
    const { status, points } = await answerTo(service.POST('/v1/maps/{id}/sample', sampling));
    const roomy = spacedOut(points, ROOMY_GAP * radius);
    const size = chosen ?? Math.min(usual, Math.ceil(roomy.length / 2));
    const agents = paired(spacedOut([...roomy, ...points], 2 * radius), size);
    return { status, request: { ...robot, timeoutMs: 1000 * PLANNING_SECONDS, agents } };
  },
);

export const fleetSize = computed(() => chosenFleetSize.value ?? fleet.value?.request.agents.length ?? 0);

function spacedOut(points: readonly Point[], gap: number): Point[] {
  const kept: Point[] = [];
  for (const { x, y } of points) if (kept.every((other) => distanceBetween(other, { x, y }) > gap)) kept.push({ x, y });
  return kept;
}

/** As many agents as the spots allow, up to `most`. */
function paired(spots: readonly Point[], most: number): PlanRequest['agents'] {
  const length = Math.min(most, Math.floor(spots.length / 2));
  return Array.from({ length }, (_, at) => ({ from: spots[at], to: spots[length + at] }));
}
