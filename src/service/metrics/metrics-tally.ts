import { AggregatorRegistry, type Registry } from 'prom-client';

/** All of one process's metrics at one moment. */
export type Reading = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;
type Metric = Reading[number];
type Sample = Metric['values'][number] & { readonly metricName?: string };

/** What has been added up of a counter or a histogram, by series. */
interface Total {
  readonly metric: Metric;
  readonly samples: Map<string, Sample>;
}

const isLevel = ({ type }: Metric): boolean => String(type) === 'gauge';
const seriesOf = ({ metricName, labels }: Sample): string => JSON.stringify([metricName, labels]);
const valuesOf = (metric: Metric | undefined): Map<string, number> =>
  new Map(metric?.values.map((sample) => [seriesOf(sample), sample.value]));

/**
 * The sum of the metrics of processes that come and go. Levels are those of the living. Counts grow by each reading's
 * rise over the one before, so they never fall, which Prometheus would take for a restart of them all.
 */
export class MetricsTally<Process> {
  private readonly latest = new Map<Process, Reading>();
  private readonly totals = new Map<string, Total>();

  get processes(): Process[] {
    return [...this.latest.keys()];
  }

  record(process: Process, reading: Reading): void {
    const earlier = new Map(this.latest.get(process)?.map((metric) => [metric.name, metric]));
    for (const metric of reading) if (!isLevel(metric)) this.addRise(metric, valuesOf(earlier.get(metric.name)));
    this.latest.set(process, reading);
  }

  retire(process: Process): void {
    this.latest.delete(process);
  }

  /** In Prometheus's text format. */
  text(): Promise<string> {
    const levels = [...this.latest.values()].flat().filter(isLevel);
    const counts = [...this.totals.values()].map(({ metric, samples }) => ({
      ...metric,
      values: [...samples.values()],
    }));
    return AggregatorRegistry.aggregate([counts, levels]).metrics();
  }

  private addRise(metric: Metric, before: Map<string, number>): void {
    const samples = this.totals.get(metric.name)?.samples ?? new Map<string, Sample>();
    for (const sample of metric.values) {
      const series = seriesOf(sample);
      const rise = sample.value - (before.get(series) ?? 0);
      samples.set(series, { ...sample, value: (samples.get(series)?.value ?? 0) + rise });
    }
    this.totals.set(metric.name, { metric, samples });
  }
}
