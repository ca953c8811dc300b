import cluster, { type Worker } from 'node:cluster';
import { invalid } from '../base/refusal.js';
import { gatherMetricsOfCluster } from '../service/metrics/cluster-metrics.js';
import type { Settings } from '../settings/settings.js';

const RESTART_AFTER_MS = 1000;

/** The supervisor has no logger, so it writes its one line as the service's would. */
const LOG_LEVEL_ERROR = 50;

/**
 * Runs the service as several processes on one port, and replaces any that dies. The first starts alone, so that the
 * store is made and the maps folder baked once, and a start that cannot work fails once.
 */
export async function supervise({ processes, dataDir, databaseUrl }: Settings): Promise<void> {
  if (dataDir === ':memory:' && databaseUrl === undefined) {
    throw invalid('Several processes cannot share maps that are kept in memory. Give --data a folder.');
  }
  let stopping = false;
  let everListened = false;
  const start = (): void => {
    if (!stopping) cluster.fork();
  };

  gatherMetricsOfCluster();
  cluster.once('listening', () => {
    everListened = true;
    for (let started = 1; started < processes; started++) start();
  });
  cluster.on('exit', (worker: Worker, code: number | null) => {
    if (stopping || !everListened) {
      process.exitCode ||= code ?? (stopping ? 0 : 1);
      return;
    }
    const { pid, signalCode } = worker.process;
    console.log(
      JSON.stringify({
        level: LOG_LEVEL_ERROR,
        time: Date.now(),
        pid,
        code,
        signalCode,
        msg: 'replacing a process that ended',
      }),
    );
    setTimeout(start, RESTART_AFTER_MS);
  });

  const stop = (signal: NodeJS.Signals): void => {
    stopping = true;
    // On Windows the console gives Ctrl+C to every process, and any signal that we sent would end one at once.
    if (process.platform === 'win32') return;
    for (const worker of Object.values(cluster.workers ?? {})) worker?.process.kill(signal);
  };
  process.once('SIGTERM', stop).once('SIGINT', stop);
  start();
}
