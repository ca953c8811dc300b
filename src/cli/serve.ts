import cluster from 'node:cluster';
import closeWithGrace from 'close-with-grace';
import { Command } from 'commander';
import type { FastifyInstance } from 'fastify';
import { invalid } from '../base/refusal.js';
import { listen } from '../http/listen.js';
import { SETTINGS, type Settings, settingsFrom } from '../settings/settings.js';
import { returnFreedBuffers } from './allocator.js';

/** The setting that each flag overrides. */
const FLAGS = {
  port: SETTINGS.port,
  host: SETTINGS.host,
  data: SETTINGS.dataDir,
  maps: SETTINGS.mapsDir,
  open: SETTINGS.open,
  processes: SETTINGS.processes,
};

const STOP_SIGNALS: closeWithGrace.Signals[] = ['SIGINT', 'SIGTERM'];

type Flags = Partial<Record<keyof typeof FLAGS, string | true>>;

export function serveCommand(): Command {
  const help = (flag: keyof typeof FLAGS, text: string): string => {
    const { variable, standard } = FLAGS[flag];
    return `${text} (${variable}${standard ? `, default ${standard}` : ''})`;
  };
  return new Command('serve')
    .description('run the HTTP service')
    .option('--port <number>', help('port', 'the port to listen on'))
    .option('--host <address>', help('host', 'the address to listen on'))
    .option('--data <folder>', help('data', 'where maps are stored'))
    .option('--maps <folder>', help('maps', 'bake the maps in this folder at the start'))
    .option('--open', help('open', 'let other machines call with no key'))
    .option('--processes <number>', help('processes', 'how many processes share the port'))
    .addHelpText('after', '\nKeys, limits and PostgreSQL are set by environment variables: see docs/operating.md.')
    .action(async (flags: Flags) => {
      const overrides = Object.entries(flags).map(([flag, value]) => [FLAGS[flag as keyof Flags].variable, `${value}`]);
      const settings = settingsFrom({ ...process.env, ...Object.fromEntries(overrides) });
      if (settings.processes > 1 && cluster.isPrimary) await (await import('./supervise.js')).supervise(settings);
      else await serve(settings).catch(leaveCluster);
    });
}

async function serve(settings: Settings): Promise<void> {
  const allocatorFault = await returnFreedBuffers();
  // Loaded late, so that the other commands start without the server.
  const { appFor } = await import('../http/app.js');
  const app = await appFor(settings, { standsAlone: true });
  if (allocatorFault) app.log.info({ reason: allocatorFault }, 'could not tell glibc to give freed memory back');
  const { host, port, limits } = settings;
  try {
    await listen(app, host, port);
  } catch (error) {
    await app.close();
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw isTaken ? invalid(`Port ${port} is in use. Choose another with --port or PATHBAKE_PORT.`) : error;
  }
  closeWhenAsked(app, limits.writeMs);
}

function closeWhenAsked(app: FastifyInstance, graceMs: number): void {
  // A second signal ends a lone process at once. A supervised one often gets two, from its group and its supervisor.
  const skip = cluster.isWorker ? STOP_SIGNALS : [];
  const grace = closeWithGrace({ delay: graceMs, logger: app.log, skip }, async ({ err }) => {
    if (err) app.log.fatal({ err }, 'stopping after an unexpected error');
    else app.log.info('stopping once the requests in flight are answered');
    await app.close();
  });
  let isClosing = false;
  const closeOnce = (): void => {
    if (!isClosing) grace.close();
    isClosing = true;
  };
  for (const signal of skip) process.on(signal, closeOnce);
}

/** The channel to the supervisor would keep a process that failed to start alive. */
function leaveCluster(error: unknown): never {
  process.channel?.unref();
  throw error;
}
