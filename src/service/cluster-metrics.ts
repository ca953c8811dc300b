import cluster, { type Worker } from 'node:cluster';
import { AggregatorRegistry, type Registry } from 'prom-client';

// With several processes on one port a scrape reaches any one of them, which asks the supervisor for the sum of all.

/** A process sends the number of its `scrape`, and gets it back with the `text` or a `failure`. */
interface ScrapeMessage {
  readonly scrape?: number;
  readonly text?: string;
  readonly failure?: string;
}

/** For the supervisor. */
export function gatherMetricsOfCluster(): void {
  const aggregator = new AggregatorRegistry();
  cluster.on('message', async (worker: Worker, { scrape }: ScrapeMessage) => {
    if (scrape === undefined) return;
    const outcome = await aggregator.clusterMetrics().then(
      (text) => ({ text }),
      (error) => ({ failure: String(error) }),
    );
    if (worker.isConnected()) worker.send({ scrape, ...outcome });
  });
}

/** For a supervised process. Gives the way to scrape them all. */
export function shareMetricsWithCluster(registry: Registry): () => Promise<string> {
  AggregatorRegistry.setRegistries(registry);
  // Making one is what starts answering the supervisor.
  new AggregatorRegistry();
  let scrapes = 0;
  return () =>
    new Promise((resolve, reject) => {
      const mine = ++scrapes;
      const onMessage = ({ scrape, text, failure }: ScrapeMessage): void => {
        if (scrape !== mine) return;
        process.off('message', onMessage);
        if (text === undefined) reject(new Error(failure));
        else resolve(text);
      };
      process.on('message', onMessage).send?.({ scrape: mine });
    });
}
