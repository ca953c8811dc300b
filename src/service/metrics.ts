import cluster from 'node:cluster';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { shareMetricsWithCluster } from './cluster-metrics.js';

const REQUEST_BUCKETS = [0.00005, 0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2, 10];
const BUILD_BUCKETS = [0.01, 0.05, 0.25, 1, 5, 20, 60, 300];

/** Every label takes its values from a fixed list: none holds a map's id or anything else that a caller chose. */
export class Metrics {
  readonly registry = new Registry();
  readonly questions = this.histogram('pathbake_question_seconds', 'Time to answer a question.', REQUEST_BUCKETS, [
    'question',
    'algorithm',
  ]);
  readonly bakes = this.histogram('pathbake_bake_seconds', 'Time to bake an upload.', BUILD_BUCKETS);
  readonly indexBuilds = this.histogram('pathbake_index_build_seconds', 'Time to build an index.', BUILD_BUCKETS);
  readonly writes = this.counter('pathbake_writes_total', 'Revisions that this process committed.', 'change');
  readonly problems = this.counter('pathbake_problems_total', 'Requests that got an error.', 'code');

  /** In Prometheus's text format. */
  readonly scrape: () => Promise<string>;

  constructor(processes: number) {
    collectDefaultMetrics({ register: this.registry });
    const isSupervised = processes > 1 && cluster.isWorker;
    this.scrape = isSupervised ? shareMetricsWithCluster(this.registry) : () => this.registry.metrics();
  }

  /** A level that is read at each scrape. */
  watchLevel(name: string, help: string, read: () => number): void {
    new Gauge({
      name,
      help,
      registers: [this.registry],
      collect(): void {
        this.set(read());
      },
    });
  }

  /** As `watchLevel`, with a value for each of a label's values. */
  watchLevels(name: string, help: string, label: string, read: () => Record<string, number>): void {
    new Gauge({
      name,
      help,
      labelNames: [label],
      registers: [this.registry],
      collect(): void {
        for (const [key, level] of Object.entries(read())) this.set({ [label]: key }, level);
      },
    });
  }

  /** A count that is kept elsewhere, where adding to it costs less. */
  watchCount(name: string, help: string, read: () => number): void {
    new Counter({
      name,
      help,
      registers: [this.registry],
      collect(): void {
        this.reset();
        this.inc(read());
      },
    });
  }

  private histogram(name: string, help: string, buckets: number[], labelNames: string[] = []): Histogram {
    return new Histogram({ name, help, buckets, labelNames, registers: [this.registry] });
  }

  private counter(name: string, help: string, label: string): Counter {
    return new Counter({ name, help, labelNames: [label], registers: [this.registry] });
  }
}
