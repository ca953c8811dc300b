import { computed, effect, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { Point } from '../api/types.js';
import { prefersStillness } from './playback.js';
import { question } from './question.js';

const DURATION_MS = 2200;

/** The points that A* expanded for the present question, in order, once the user has asked to see them. */
export const explored = signal<readonly Point[]>();

/** How many of them are shown so far. */
export const exploredShown = signal(0);

export const isReplaying = computed(() => exploredShown.value < (explored.value?.length ?? 0));

effect(() => {
  question.value;
  explored.value = undefined;
});

export async function replaySearch(): Promise<void> {
  const asked = question.peek();
  if (asked?.kind !== 'route') return;
  const request = { params: { path: { id: asked.id } }, body: { ...asked.body, trace: true } };
  const answer = await answerTo(service.POST('/v1/maps/{id}/route', request));
  if (asked !== question.peek()) return;
  exploredShown.value = 0;
  explored.value = answer.explored;
  reveal(answer.explored ?? []);
}

function reveal(points: readonly Point[]): void {
  const duration = prefersStillness() ? 1 : DURATION_MS;
  const began = performance.now();
  const advance = (): void => {
    if (explored.peek() !== points) return;
    const share = Math.min((performance.now() - began) / duration, 1);
    exploredShown.value = Math.round(points.length * share);
    if (share < 1) requestAnimationFrame(advance);
  };
  requestAnimationFrame(advance);
}
