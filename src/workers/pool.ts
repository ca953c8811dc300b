import { Piscina } from 'piscina';
// sharp must be loaded here before a worker loads it, or its libraries are unloaded under the others when one ends.
import 'sharp';
import { unlessAborted } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import { Semaphore, type SemaphoreOptions } from '../base/semaphore.js';
import { cancel, newHoldings, newToken, release } from './cancellation.js';
import { niceIncrementFor } from './thread-priority.js';
import type { Assignment, Outcome, TaskInput, TaskName, TaskResult } from './worker.js';

export interface PoolOptions extends SemaphoreOptions {
  readonly limits: Limits;
  /** How far its threads stand back from the event loop when cores are short, as `nice` counts. */
  readonly niceness: number;
  /** Threads that are kept ready. The others start on demand, and end when they have been idle for a while. */
  readonly warmThreads: number;
}

/** A task that has not stopped this long after it was told to, inside a library say, loses its thread. */
const GRACE_MS = 1000;
const IDLE_THREAD_MS = 60_000;
/** A pool's threads may keep as much between them as the event loop's cache holds, or half if they are few. */
const LEAST_SHARES = 4;

/** Threads behind a bounded queue. A thread that dies is replaced, and only its own task fails. */
export class Pool {
  readonly semaphore: Semaphore;
  private readonly threads: Piscina<Assignment, Outcome>;
  /** One for each task that piscina has been given. */
  private readonly terminators = new Set<AbortController>();
  private readonly holdings = newHoldings();

  constructor(private readonly options: PoolOptions) {
    this.semaphore = new Semaphore(options);
    this.threads = new Piscina({
      filename: new URL('./worker-entry.cjs', import.meta.url).href,
      minThreads: options.warmThreads,
      maxThreads: options.places,
      idleTimeout: IDLE_THREAD_MS,
      niceIncrement: niceIncrementFor(options.niceness),
      recordTiming: false,
      // The host program's loaders and preloads are not for these threads.
      execArgv: [],
      // With atomics an idle thread is blocked, and could not give memory back.
      atomics: 'disabled',
    });
    // Without a listener, a thread that dies while idle would take the process with it.
    this.threads.on('error', (error) => process.emitWarning(error));
    // The check comes after piscina has replaced the thread, if it means to.
    this.threads.on('workerDestroy', () => queueMicrotask(() => this.failStrandedTasks()));
  }

  /** When the signal aborts, this rejects with its reason at once, and the work itself stops soon after. */
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>, signal: AbortSignal): Promise<TaskResult<Name>> {
    const result = this.semaphore.pass(() => this.assign(name, input, signal), signal);
    return unlessAborted(result as Promise<TaskResult<Name>>, signal);
  }

  close(): Promise<void> {
    return this.threads.destroy();
  }

  /** piscina leaves a task in its queue for ever when the thread that was started for it dies before it is ready. */
  private failStrandedTasks(): void {
    if (this.threads.queueSize === 0 || this.threads.threads.length > 0) return;
    const reason = new Error(`No thread for ${this.options.of} could be started`);
    for (const terminator of this.terminators) terminator.abort(reason);
  }

  private async assign(name: TaskName, input: unknown, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const token = newToken(this.holdings);
    const terminator = new AbortController();
    let grace: NodeJS.Timeout | undefined;
    const stop = (): void => {
      cancel(token);
      grace = setTimeout(() => terminator.abort(), GRACE_MS).unref();
    };
    signal.addEventListener('abort', stop);
    this.terminators.add(terminator);
    try {
      const { limits, places } = this.options;
      const assignment = {
        name,
        input,
        token,
        limits,
        cacheBytes: Math.ceil(limits.cacheBytes / Math.max(places, LEAST_SHARES)),
      };
      const outcome = await this.threads.run(assignment, { signal: terminator.signal });
      if ('refusal' in outcome) throw Refusal.from(outcome.refusal);
      return outcome.result;
    } finally {
      this.terminators.delete(terminator);
      clearTimeout(grace);
      signal.removeEventListener('abort', stop);
      release(token);
    }
  }
}
