import type { FastifyReply } from 'fastify';
import { Refusal } from '../base/refusal.js';

/** Aborts if the connection closes before the answer has been sent. */
export function hangUpOf({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  const onClose = (): void => {
    if (!raw.writableEnded) controller.abort(new Refusal('REQUEST_TIMEOUT', 'The caller hung up.'));
  };
  if (raw.destroyed) onClose();
  else raw.once('close', onClose);
  return controller.signal;
}
