import { Refusal } from './refusal.js';

export interface SemaphoreOptions {
  /** How many may be inside at once. */
  readonly places: number;
  /** How many may wait, and for how long, before they are turned away. */
  readonly queue: number;
  readonly patienceMs: number;
  /** What is waiting, for the message: "questions". */
  readonly of: string;
  /** The settings behind `queue`, and behind `places` or `patienceMs`, where an operator can raise them. */
  readonly queueSetting?: string;
  readonly waitSetting?: string;
}

/** Lets a few through at a time, first come first served, and turns away those who would wait too long. */
export class Semaphore {
  private inside = 0;
  private readonly queue = new Set<() => void>();

  constructor(private readonly options: SemaphoreOptions) {}

  get running(): number {
    return this.inside;
  }

  get waiting(): number {
    return this.queue.size;
  }

  async pass<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if (this.inside < this.options.places) this.inside++;
    else await this.waitForPlace(signal);
    try {
      return await work();
    } finally {
      const [admitNext] = this.queue;
      if (admitNext) admitNext();
      else this.inside--;
    }
  }

  private waitForPlace(signal: AbortSignal | undefined): Promise<void> {
    if (this.queue.size >= this.options.queue) throw this.queueIsFull();
    return new Promise((resolve, reject) => {
      const leave = (outcome: () => void) => (): void => {
        this.queue.delete(admit);
        clearTimeout(patience);
        signal?.removeEventListener('abort', abort);
        outcome();
      };
      const admit = leave(resolve);
      const abort = leave(() => reject(signal?.reason));
      const giveUp = leave(() => reject(this.waitedTooLong()));
      const patience = setTimeout(giveUp, this.options.patienceMs);
      signal?.addEventListener('abort', abort);
      this.queue.add(admit);
    });
  }

  private queueIsFull(): Refusal {
    const { of, queue, queueSetting } = this.options;
    return overloaded(`Too many ${of} are waiting: the queue holds ${queue}.`, queueSetting);
  }

  private waitedTooLong(): Refusal {
    const { of, places, patienceMs, waitSetting } = this.options;
    const cause = `The ${of} ahead of this one, ${places} at a time, took longer than the ${patienceMs} ms that it may wait.`;
    return overloaded(cause, waitSetting);
  }
}

export function overloaded(cause: string, setting: string | undefined): Refusal {
  const cure = setting === undefined ? '' : `; if it lasts, add replicas or raise ${setting}`;
  return new Refusal('OVERLOADED', `${cause} Try again shortly${cure}.`);
}
