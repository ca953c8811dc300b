import type { ServerResponse } from 'node:http';
import { Refusal } from '../base/refusal.js';

/** Aborts if the connection closes before the answer has been sent. */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  const onClose = (): void => {
    if (!response.writableEnded) controller.abort(hungUp());
  };
  if (response.destroyed) onClose();
  else response.once('close', onClose);
  return controller.signal;
}

export function hungUp(): Refusal {
  return new Refusal('REQUEST_TIMEOUT', 'The caller hung up.');
}
