import cluster from 'node:cluster';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { HTTP_STATUS } from '../../base/refusal.js';
import { CHANGE_TYPES } from '../../store/store.js';
import { shareMetricsWithCluster } from './cluster-metrics.js';
import { QuestionLatency } from './question-latency.js';

const BUILD_BUCKETS = [0.01, 0.05, 0.25, 1, 5, 20, 60, 300];
const PROBLEM_CODES = Object.keys(HTTP_STATUS);

/**
 * Every label takes its values from a fixed list: none holds a map's id or anything else that a caller chose. Every
 * series is there from the start, or Prometheus would see no rise in its first event.
 */
export class Metrics {
  readonly registry = new Registry();
  readonly questions = new QuestionLatency();
  readonly bakes = this.histogram('pathbake_bake_seconds', 'Time to bake an upload.');
  readonly indexBuilds = this.histogram('pathbake_index_build_seconds', 'Time to build an index.');
  readonly writes = this.counter('pathbake_writes_total', 'Revisions committed.', 'change', CHANGE_TYPES);
  readonly problems = this.counter('pathbake_problems_total', 'Requests that got an error.', 'code', PROBLEM_CODES);

  /** In Prometheus's text format. */
  readonly scrape: () => Promise<string>;

  constructor(processes: number) {
    this.registry.registerMetric(this.questions as unknown as Histogram);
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

  private histogram(name: string, help: string): Histogram {
    return new Histogram({ name, help, buckets: BUILD_BUCKETS, registers: [this.registry] });
  }

  private counter(name: string, help: string, label: string, values: readonly string[]): Counter {
    const counter = new Counter({ name, help, labelNames: [label], registers: [this.registry] });
    for (const value of values) counter.inc({ [label]: value }, 0);
    return counter;
  }
}
