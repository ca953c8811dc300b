import { LIMITS } from './limits.js';
import { Refusal } from './refusal.js';

export function tooLate(limit: 'queryMs' | 'writeMs', ms: number): Refusal {
  const setting = LIMITS[limit].setting;
  const cure = limit === 'queryMs' ? `timeoutMs, which ${setting} caps` : setting;
  return new Refusal('DEADLINE_EXCEEDED', `The work was stopped after ${ms} ms. Ask for less, or raise ${cure}.`);
}

export interface Deadline {
  readonly ms: number;
  refusal(): Refusal;
  /** Aborts when nobody is waiting for the result any more. */
  readonly hangUp: AbortSignal | undefined;
}

/** Runs `work` with a signal that aborts at the deadline or on a hang-up. The work must heed it. */
export async function within<Result>(
  { ms, refusal, hangUp }: Deadline,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  hangUp?.throwIfAborted();
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(refusal()), ms);
  const giveUp = (): void => controller.abort(hangUp?.reason);
  hangUp?.addEventListener('abort', giveUp);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    hangUp?.removeEventListener('abort', giveUp);
  }
}

/** Stops waiting for `promise` when the signal aborts. Whatever is behind it goes on. */
export function unlessAborted<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
