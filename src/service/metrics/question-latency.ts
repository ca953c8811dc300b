import { QUESTIONS } from '../../contract/questions.js';
import { NO_ALGORITHM } from '../../workers/question-tasks.js';

const BOUNDS = [0.00005, 0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2, 10, Infinity];

const ALGORITHMS = QUESTIONS.route.answer.properties.algorithm.enum;

/** The questions whose answers name an algorithm. An empty list of routes names none. */
const ALGORITHMS_OF: Readonly<Record<string, readonly string[]>> = {
  route: ALGORITHMS,
  routes: [...ALGORITHMS, NO_ALGORITHM],
  nearest: ALGORITHMS,
  matrix: ALGORITHMS,
};

interface Series {
  readonly question: string;
  readonly algorithm: string;
  /** For each bound, the times that are within it and not within the one before. */
  readonly counts: Float64Array;
  seconds: number;
}

interface Sample {
  readonly metricName: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

/** A histogram for prom-client's registry. Its own hashes the labels each time, which costs a fair part of a route. */
export class QuestionLatency {
  readonly name = 'pathbake_question_seconds';
  private readonly series: Series[] = [];

  constructor() {
    for (const question of [...Object.keys(QUESTIONS), 'image']) {
      for (const algorithm of ALGORITHMS_OF[question] ?? [NO_ALGORITHM]) this.seriesOf(question, algorithm);
    }
  }

  observe(question: string, algorithm: string, seconds: number): void {
    const series = this.seriesOf(question, algorithm);
    let bucket = 0;
    while (seconds > BOUNDS[bucket]) bucket++;
    series.counts[bucket]++;
    series.seconds += seconds;
  }

  /** What the registry calls at a scrape. */
  get(): object {
    const values = this.series.flatMap((series) => [...this.samplesOf(series)]);
    return { name: this.name, help: 'Time to answer a question.', type: 'histogram', aggregator: 'sum', values };
  }

  private seriesOf(question: string, algorithm: string): Series {
    for (const known of this.series) if (known.question === question && known.algorithm === algorithm) return known;
    const series = { question, algorithm, counts: new Float64Array(BOUNDS.length), seconds: 0 };
    this.series.push(series);
    return series;
  }

  private *samplesOf({ question, algorithm, counts, seconds }: Series): Generator<Sample> {
    const labels = { question, algorithm };
    let total = 0;
    for (const [bucket, bound] of BOUNDS.entries()) {
      total += counts[bucket];
      const le = bound === Infinity ? '+Inf' : `${bound}`;
      yield { metricName: `${this.name}_bucket`, labels: { le, ...labels }, value: total };
    }
    yield { metricName: `${this.name}_sum`, labels, value: seconds };
    yield { metricName: `${this.name}_count`, labels, value: total };
  }
}
