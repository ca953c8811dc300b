import { computed, signal } from '@preact/signals';
import { curlToAsk, curlToDraw } from '../api/curl.js';
import type { FlowRequest, Point, ReachRequest, RouteRequest } from '../api/types.js';
import { geometry, map, perMap } from './open-map.js';
import { movement, smooths, traveller } from './traveller.js';

export type Topic = 'route' | 'reach' | 'flow' | 'regions';
export type End = 'start' | 'goal';

export type Question = { readonly id: string; readonly revision: number } & (
  | { readonly topic: 'route'; readonly body: RouteRequest }
  | { readonly topic: 'reach'; readonly body: ReachRequest }
  | { readonly topic: 'flow'; readonly body: FlowRequest }
);

export const ENDS_NEEDED: Record<Topic, readonly End[]> = {
  route: ['start', 'goal'],
  reach: ['start'],
  flow: ['goal'],
  regions: [],
};

/** In cells. It keeps a reach on ground of cost 1 within the limit on listed cells. */
const GREATEST_BUDGET = 500;

export const topic = signal<Topic>('route');

/** The cells that the markers stand on. */
export const ends = { start: perMap<Point | undefined>(undefined), goal: perMap<Point | undefined>(undefined) };

/** How much of the greatest budget a reach may spend. */
export const budgetShare = signal(0.4);

export const budget = computed(() => {
  const grid = geometry.value;
  const greatest = Math.min(Math.max(grid?.facts.width ?? 0, grid?.facts.height ?? 0), GREATEST_BUDGET);
  return grid?.lengthOf(Math.ceil(greatest * budgetShare.value)) ?? 0;
});

export const missingEnd = computed(() => ENDS_NEEDED[topic.value].find((end) => ends[end].value === undefined));

/** What the page is asking, once the markers that it needs are placed. */
export const question = computed((): Question | undefined => {
  const grid = geometry.value;
  if (map.value === undefined || grid === undefined) return undefined;
  const about = { id: map.value.id, revision: map.value.revision };
  const [from, to] = [ends.start.value, ends.goal.value].map((cell) => cell && grid.pointOf(cell));
  if (topic.value === 'route' && from && to) {
    const pathStyle = smooths.value ? 'smooth' : undefined;
    return { ...about, topic: 'route', body: { from, to, ...traveller.value, pathStyle } };
  }
  if (topic.value === 'reach' && from) {
    return { ...about, topic: 'reach', body: { from, maxCost: budget.value, ...traveller.value } };
  }
  if (topic.value === 'flow' && to) return { ...about, topic: 'flow', body: { targets: [to], ...traveller.value } };
  return undefined;
});

export const curlLine = computed(() => {
  if (question.value) return curlToAsk(question.value.id, question.value.topic, question.value.body);
  const view = topic.value === 'regions' ? 'regions' : undefined;
  return map.value && curlToDraw(map.value.id, { view, ...movement.value });
});

/** Places the first marker that is missing, or else moves the last. */
export function placeEnd(cell: Point): void {
  const end = missingEnd.value ?? ENDS_NEEDED[topic.value].at(-1);
  if (end) ends[end].value = cell;
}
