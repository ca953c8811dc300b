import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { eventually } from './eventually.js';
import { freePort } from './free-port.js';
import { needs } from './needs.js';

const program = ['/usr/sbin', ...process.env.PATH.split(delimiter)]
  .map((dir) => join(dir, 'pgbouncer'))
  .find(existsSync);

export const needsPgBouncer = () => needs(program, 'PgBouncer');

/** A PgBouncer on loopback, with its standard settings, in front of a test's database. Gives the URL through it. */
export async function startPgBouncer(t, databaseUrl, mode) {
  const url = new URL(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), 'pathbake-pgbouncer-'));
  chmodSync(folder, 0o755);
  const port = await freePort();
  writeFileSync(join(folder, 'users'), `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=${url.hostname} port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = ${mode}
`,
  );
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? ['--user', 'nobody'] : [];
  const child = spawn(program, [...user, 'pgbouncer.ini'], { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  // A test that times out skips its teardown.
  process.once('exit', () => child.kill('SIGKILL'));
  t.teardown(async () => {
    child.kill('SIGKILL');
    await closed;
    rmSync(folder, { recursive: true });
  });
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  await eventually('PgBouncer listens', () => log.includes('process up'));
  url.port = port;
  return url.href;
}
