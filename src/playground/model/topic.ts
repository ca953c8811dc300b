import { signal } from '@preact/signals';

export type End = 'start' | 'goal';

/** The questions that the page asks, one at a time, and the markers that each needs. */
export const TOPICS = {
  route: { ends: ['start', 'goal'], purpose: 'The cheapest way from A to B.' },
  reach: { ends: ['start'], purpose: 'All the ground that a budget pays for, from A.' },
  flow: { ends: ['goal'], purpose: 'The next step toward B from every cell, to steer a crowd.' },
  sight: { ends: ['start'], purpose: 'All that can be seen from A. Walls and closed doors are in the way.' },
  fleet: { ends: ['start'], purpose: 'Robots round A, each with a goal, and a plan in which no two collide.' },
  regions: { ends: [], purpose: 'Each colour is an area that this traveller cannot leave.' },
} as const satisfies Record<string, { ends: readonly End[]; purpose: string }>;

export type Topic = keyof typeof TOPICS;

export const topic = signal<Topic>('route');

export function endsNeeded(): readonly End[] {
  return TOPICS[topic.value].ends;
}
