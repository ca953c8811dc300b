import cluster, { type Worker } from 'node:cluster';
import type { Registry } from 'prom-client';
import { MetricsTally, type Reading } from './metrics-tally.js';

// With several processes on one port a scrape reaches any one of them, which asks the supervisor for the sum of all.

/** A process sends the number of its `scrape`, with a reading. The others are then each asked for one by a `poll`. */
interface ToSupervisor {
  readonly scrape?: number;
  readonly poll?: number;
  readonly reading: Reading;
}

type ToProcess = { readonly poll: number } | { readonly scrape: number; readonly text: string };

/** A process that takes longer to answer is counted as it was last seen. */
const PATIENCE_MS = 1000;

/** For the supervisor. */
export function gatherMetricsOfCluster(): void {
  const tally = new MetricsTally<Worker>();
  const polls = new Map<number, () => void>();
  let pollsMade = 0;

  async function poll(worker: Worker): Promise<void> {
    const number = ++pollsMade;
    await new Promise<void>((answered) => {
      polls.set(number, answered);
      setTimeout(answered, PATIENCE_MS).unref();
      tell(worker, { poll: number });
    });
    polls.delete(number);
  }

  cluster.on('message', async (worker: Worker, message: Partial<ToSupervisor>) => {
    // Last words can arrive after a process has been retired, and would be counted from nothing.
    if (!message.reading || !worker.isConnected()) return;
    tally.record(worker, message.reading);
    if (message.poll !== undefined) polls.get(message.poll)?.();
    if (message.scrape === undefined) return;
    await Promise.all(tally.processes.filter((other) => other !== worker).map(poll));
    tell(worker, { scrape: message.scrape, text: await tally.text() });
  });
  cluster.on('disconnect', (worker) => tally.retire(worker));
}

/** Without a callback, writing to a process that has just died would be an error that ends the supervisor. */
function tell(worker: Worker, message: ToProcess): void {
  worker.send(message, () => {});
}

/** For a supervised process. Gives the way to scrape them all. */
export function shareMetricsWithCluster(registry: Registry): () => Promise<string> {
  const scrapes = new Map<number, (text: string) => void>();
  let scrapesMade = 0;
  const report = async (occasion: Omit<ToSupervisor, 'reading'>): Promise<void> => {
    cluster.worker?.send({ ...occasion, reading: await registry.getMetricsAsJSON() }, () => {});
  };

  process.on('message', (message: ToProcess) => {
    if ('poll' in message) {
      void report({ poll: message.poll });
    } else {
      scrapes.get(message.scrape)?.(message.text);
      scrapes.delete(message.scrape);
    }
  });
  // Only those that have sent a reading are polled, so no scrape waits for a process that is still loading.
  void report({});
  return () =>
    new Promise((resolve, reject) => {
      scrapes.set(++scrapesMade, resolve);
      report({ scrape: scrapesMade }).catch(reject);
    });
}
