import { Cache } from '../base/cache.js';
import type { Limits } from '../base/limits.js';
import { collectGarbage, joinReclaiming } from '../base/reclaim.js';
import { Refusal, type RefusalData } from '../base/refusal.js';
import type { AskContext } from '../questions/ask.js';
import { CancellableMeter, type CancellationToken } from './cancellation.js';
import { bake, decode, encode, index, patch } from './map-tasks.js';
import { answer, answerSite, draw } from './question-tasks.js';

const TASKS = { answer, answerSite, draw, bake, patch, encode, decode, index };

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface Assignment {
  readonly name: TaskName;
  readonly input: unknown;
  readonly token: CancellationToken;
  readonly limits: Limits;
  /** What the thread may keep between tasks, beside shared memory. */
  readonly cacheBytes: number;
}

export type Outcome = { readonly result: unknown } | { readonly refusal: RefusalData };

let cache: Cache | undefined;

joinReclaiming((key) => {
  if (key === undefined) cache = undefined;
  else cache?.delete(key);
});

export default async function perform({ name, input, token, limits, cacheBytes }: Assignment): Promise<Outcome> {
  const task = TASKS[name] as (input: unknown, context: AskContext) => unknown;
  const meter = new CancellableMeter(token, limits);
  cache ??= new Cache(cacheBytes, false);
  try {
    return { result: await task(input, { meter, limits, cache }) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.toData() };
    throw error;
  } finally {
    if (meter.tookRoom) {
      collectGarbage();
      // The result is copied to the main thread, and is garbage here only after that.
      setImmediate(collectGarbage);
    }
  }
}
