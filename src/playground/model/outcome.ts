import { computed } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { FlowAnswer, ReachAnswer, RouteAnswer } from '../api/types.js';
import { follow } from './follow.js';
import { explain } from './notice.js';
import { type Question, question } from './question.js';

/** One of `route`, `reach`, `flow` and `problem`. */
interface Reply {
  readonly route?: RouteAnswer;
  readonly reach?: ReachAnswer;
  readonly flow?: FlowAnswer;
  readonly problem?: string;
}

export interface Outcome extends Reply {
  /** The question, as JSON. */
  readonly to: string;
  /** From the browser to the service and back. */
  readonly milliseconds: number;
}

export const outcome = follow(
  () => question.value,
  async (asked): Promise<Outcome> => {
    const began = performance.now();
    const reply = await ask(asked).catch((error) => ({ problem: explain(error) }));
    return { ...reply, milliseconds: performance.now() - began, to: JSON.stringify(asked) };
  },
);

/** True while the outcome on show is that of an earlier question. */
export const isAsking = computed(() => outcome.value?.to !== JSON.stringify(question.value));

async function ask({ id, topic, body }: Question): Promise<Reply> {
  const params = { path: { id } };
  switch (topic) {
    case 'route':
      return { route: await answerTo(service.POST('/v1/maps/{id}/route', { params, body })) };
    case 'reach':
      return { reach: await answerTo(service.POST('/v1/maps/{id}/reach', { params, body })) };
    case 'flow':
      return { flow: await answerTo(service.POST('/v1/maps/{id}/flow', { params, body })) };
  }
}
