import { computed } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { FlowAnswer, PlanAnswer, ReachAnswer, RouteAnswer, SiteRouteAnswer, VisibleAnswer } from '../api/types.js';
import { follow } from './follow.js';
import { explain } from './notice.js';
import { hear, subject } from './open-map.js';
import { type Question, question } from './question.js';

/** One of these. */
interface Reply {
  readonly route?: RouteAnswer | SiteRouteAnswer;
  readonly reach?: ReachAnswer;
  readonly flow?: FlowAnswer;
  readonly sight?: VisibleAnswer;
  readonly plan?: PlanAnswer;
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
  async (asked, signal): Promise<Outcome> => {
    const began = performance.now();
    const reply: Reply = await ask(asked, signal).catch((error) => {
      signal.throwIfAborted();
      return { problem: explain(error) };
    });
    const answer = reply.route ?? reply.reach ?? reply.flow ?? reply.sight ?? reply.plan;
    if (answer && asked.kind !== 'site route') hear(asked.id, answer.revision);
    return { ...reply, milliseconds: performance.now() - began, to: JSON.stringify(asked) };
  },
  subject,
);

/** True while the outcome on show is that of an earlier question. */
export const isAsking = computed(() => outcome.value?.to !== JSON.stringify(question.value));

async function ask({ id, kind, body }: Question, signal: AbortSignal): Promise<Reply> {
  const request = { params: { path: { id } }, signal };
  switch (kind) {
    case 'route':
      return { route: await answerTo(service.POST('/v1/maps/{id}/route', { ...request, body })) };
    case 'site route':
      return { route: await answerTo(service.POST('/v1/sites/{id}/route', { ...request, body })) };
    case 'reach':
      return { reach: await answerTo(service.POST('/v1/maps/{id}/reach', { ...request, body })) };
    case 'flow':
      return { flow: await answerTo(service.POST('/v1/maps/{id}/flow', { ...request, body })) };
    case 'plan':
      return { plan: await answerTo(service.POST('/v1/maps/{id}/plan', { ...request, body })) };
    case 'visible':
      return { sight: await answerTo(service.POST('/v1/maps/{id}/visible', { ...request, body })) };
  }
}
