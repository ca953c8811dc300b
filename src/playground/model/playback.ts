import { computed, effect, signal, untracked } from '@preact/signals';
import type { Point, TimedPoint } from '../api/types.js';
import { between } from './geometry.js';
import { outcome } from './outcome.js';

/** A plan is played at this pace, unless that would take too long. */
const MS_A_STEP = 250;
const LONGEST_MS = 12_000;

const plan = computed(() => outcome.value?.plan);

export const makespan = computed(() => plan.value?.makespan ?? 0);

/** The moment of the plan that is shown. */
export const planTime = signal(0);
export const isPlaying = signal(false);

export function prefersStillness(): boolean {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}

effect(() => {
  planTime.value = 0;
  isPlaying.value = Boolean(plan.value?.makespan) && !prefersStillness();
});

effect(() => {
  if (!isPlaying.value) return undefined;
  const end = makespan.value;
  const pace = end / Math.min(end * MS_A_STEP, LONGEST_MS);
  const from = untracked(() => (planTime.value < end ? planTime.value : 0));
  const began = performance.now();
  let frame = requestAnimationFrame(function advance() {
    planTime.value = Math.min(from + (performance.now() - began) * pace, end);
    if (planTime.peek() < end) frame = requestAnimationFrame(advance);
    else isPlaying.value = false;
  });
  return () => cancelAnimationFrame(frame);
});

export function scrubTo(time: number): void {
  isPlaying.value = false;
  planTime.value = time;
}

export function positionAt(path: readonly TimedPoint[], time: number): Point {
  const next = path.findIndex(({ t }) => t > time);
  if (next < 1) return path[next === 0 ? 0 : path.length - 1];
  const [from, to] = [path[next - 1], path[next]];
  return between(from, to, (time - from.t) / (to.t - from.t));
}
