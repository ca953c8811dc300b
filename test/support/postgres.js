import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from './free-port.js';
import { needs } from './needs.js';

const DEBIAN = '/usr/lib/postgresql';
const debianFolders = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
const programs = [...debianFolders, ...process.env.PATH.split(delimiter)].find((dir) =>
  existsSync(join(dir, 'initdb')),
);

export const needsPostgres = () => needs(programs, 'PostgreSQL’s initdb and pg_ctl');

const PASSWORD = 'not-to-be-logged';
const run = promisify(execFile);

/** PostgreSQL refuses to run as root. */
async function serverUser() {
  if (process.getuid?.() !== 0) return {};
  const idOf = async (flag) => Number((await run('id', [flag, 'postgres'])).stdout);
  return { uid: await idOf('-u'), gid: await idOf('-g') };
}

export async function query(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A throwaway PostgreSQL server on loopback, which the caller may stop and start, and must `remove`. */
export async function startPostgres() {
  const user = await serverUser();
  const folder = mkdtempSync(join(tmpdir(), 'pathbake-postgres-'));
  if (user.uid) await run('chown', ['postgres', folder]);
  const port = await freePort();
  const tool = (name, ...args) => run(join(programs, name), args, { ...user, cwd: folder, maxBuffer: 2 ** 28 });
  const control = (...args) => tool('pg_ctl', '-D', 'data', '-l', 'log', '--wait', ...args);
  const urlOf = (name) => `postgres://postgres:${PASSWORD}@127.0.0.1:${port}/${name}`;
  const pidFile = join(folder, 'data/postmaster.pid');
  let databases = 0;
  const server = {
    port,
    tool,
    start: () => control('start', '-o', `-p ${port} -h 127.0.0.1 -k ${folder} -c fsync=off -c shared_buffers=32MB`),
    stop: (mode = 'fast') => control('stop', '-m', mode),
    /** Its locale does not sort by bytes, as most real ones do not. */
    async newDatabase() {
      const name = `store_${++databases}`;
      await query(urlOf('postgres'), `create database ${name} template template0 locale_provider icu icu_locale 'en'`);
      return urlOf(name);
    },
    async remove() {
      if (existsSync(pidFile)) await server.stop('immediate');
      rmSync(folder, { recursive: true });
    },
  };
  // A test that times out skips its teardown.
  process.once('exit', () => {
    if (existsSync(pidFile)) process.kill(Number.parseInt(readFileSync(pidFile, 'utf8'), 10), 'SIGQUIT');
  });
  writeFileSync(join(folder, 'password'), PASSWORD);
  const account = ['-U', 'postgres', '-A', 'scram-sha-256', '--pwfile', 'password'];
  await tool('initdb', '-D', 'data', ...account, '-E', 'UTF8', '--no-locale', '--no-sync');
  await server.start().catch((error) => {
    throw new Error(readFileSync(join(folder, 'log'), 'utf8'), { cause: error });
  });
  return server;
}
