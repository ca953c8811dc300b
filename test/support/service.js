import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { newFolder } from './new-folder.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** The environment that loads a module of this folder into a service before it starts. */
export const preloading = (name) => ({ NODE_OPTIONS: `--import=${new URL(name, import.meta.url)}` });

/** The service in this process, with its maps in memory, for `app.inject`. */
export async function startApp(t, env = {}) {
  // tap may remove its own folders before the teardowns. That fails, now and then, under a service that still writes.
  if (env.PATHBAKE_DATA?.includes(join('.tap', 'fixtures')))
    throw new Error('Keep data in newFolder(t), not a testdir');
  const { buildApp } = await import('#src/index.js');
  const app = await buildApp({ env: { PATHBAKE_LOG_LEVEL: 'silent', ...env } });
  t.teardown(() => app.close());
  return app;
}

/** Uploads a map that must be accepted, and gives its description. */
export async function upload(app, id, bytes, query = '') {
  const reply = await app.inject({ method: 'PUT', url: `/v1/maps/${id}?${query}`, payload: bytes });
  if (reply.statusCode >= 300) throw new Error(`Uploading ${id} gave ${reply.statusCode}: ${reply.body}`);
  return reply.json();
}

/**
 * `pathbake serve` as a real process, on a free port and a new data folder unless `args` or `env` say otherwise.
 * `logs` fills with its log lines, parsed; `stop` resolves with its exit code. `through` is a command that runs it.
 */
export async function spawnService(t, { args = [], env = {}, cwd, through = [] } = {}) {
  const dataDir = newFolder(t);
  const [program, ...rest] = [...through, process.execPath, MAIN, 'serve', ...args];
  const child = spawn(program, rest, {
    cwd,
    env: { PATH: process.env.PATH, PATHBAKE_PORT: '0', PATHBAKE_DATA: dataDir, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'close').then(([code]) => code);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  // A test that times out skips its teardown.
  process.once('exit', () => child.kill('SIGKILL')).setMaxListeners(0);
  t.teardown(() => stop('SIGKILL'));

  const logs = [];
  let errors = '';
  child.stderr.on('data', (text) => {
    errors += text;
  });
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      // A process that is killed may leave half a line.
      if (line.endsWith('}')) logs.push(JSON.parse(line));
      const address = /listening at (http[^"]+)/.exec(line);
      if (address) resolve(address[1]);
    });
    exited.then((code) => reject(new Error(`The service exited with ${code}: ${errors}`)));
  });
  return { url, child, logs, stop, exited, stderr: () => errors };
}
