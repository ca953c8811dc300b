// Checks the Dockerfile and the compose file as far as that can be done without a Docker engine: the image's steps are
// followed in folders, and each container is a plain process on loopback, with the user and settings that it would have.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import t from 'tap';
import { eventually } from '../test/support/eventually.js';
import { freePort } from '../test/support/free-port.js';
import { newFolder } from '../test/support/new-folder.js';
import { query, startPostgres } from '../test/support/postgres.js';
import { ACROSS, callerOf, door, passes, WALLED } from '../test/system/running.js';
import { buildPlainImage } from './plain-image.js';

const PASSWORD = 'p@ss/w:rd #1';
const { PATH } = process.env;
const COMPOSE = spawnSync('docker', ['compose', 'version']).status === 0 ? ['docker', 'compose'] : ['docker-compose'];

function composed(args, env) {
  const [program, ...rest] = [...COMPOSE, '--env-file', '/dev/null', ...args, 'config', '--format', 'json'];
  return JSON.parse(execFileSync(program, rest, { env: { PATH, ...env } })).services;
}

async function startProcess(t, [program, ...args], options, port) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'], ...options });
  const exited = once(child, 'exit');
  const stop = (signal) => {
    child.kill(signal);
    return exited;
  };
  t.teardown(() => stop('SIGKILL'));
  const url = `http://127.0.0.1:${port}`;
  await eventually(`${program} answers`, () => passes(`${url}/healthz`), 120_000);
  return { ...callerOf(url), url, stop };
}

const runOptions = ({ cwd, uid, gid, env }, more) => ({ cwd, uid, gid, env: { ...env, ...more } });

async function startContainer(t, image, environment) {
  const port = await freePort();
  const options = runOptions(image, { ...environment, PATHBAKE_HOST: '127.0.0.1', PATHBAKE_PORT: port });
  const [check, ...args] = image.healthCheck;
  const container = await startProcess(t, [...image.entryPoint, ...image.command], options, port);
  return { ...container, port, isHealthy: () => spawnSync(check, args, options).status === 0 };
}

t.setTimeout(20 * 60_000);
const folder = newFolder(t);
chmodSync(folder, 0o755);
const image = buildPlainImage(folder);

t.test('the compose file publishes on loopback only, and holds no secret', async (t) => {
  t.same(Object.keys(composed([])), ['pathbake']);
  const services = composed(['--profile', 'scale']);
  const ports = Object.values(services).flatMap((service) => service.ports ?? []);
  t.match(ports, Array(2).fill({ host_ip: '127.0.0.1', target: image.port }));
  t.equal(ports.length, 2);
  t.has(services.pathbake.volumes, [{ type: 'volume', target: image.volume }]);
  const settings = Object.values(services).flatMap(({ environment }) => Object.entries(environment));
  t.same(
    settings.filter(([name, value]) => /PASSWORD|KEYS/.test(name) && value !== ''),
    [],
  );
  t.equal(new URL(services['replica-1'].environment.PATHBAKE_DATABASE_URL).password, '');
  t.equal(services.proxy.environment.REPLICAS, `replica-1:${image.port} replica-2:${image.port}`);
});

t.test('the image is lean, is not root, and is shut until told who gets in', async (t) => {
  t.ok(image.uid > 0);
  t.notOk(['src', 'node_modules/typescript'].some((path) => existsSync(join(image.cwd, path))));
  t.comment(`${Number.parseInt(execFileSync('du', ['-sm', image.root]), 10)} MiB above the base image`);
  t.comment(`on Node ${String(execFileSync('node', ['--version'], runOptions(image))).trim()}`);
  const [program, ...args] = [...image.entryPoint, ...image.command];
  const started = spawnSync(program, args, { ...runOptions(image), encoding: 'utf8', timeout: 60_000 });
  t.match(started, { status: 1, stderr: /PATHBAKE_WRITE_KEYS/ });
});

t.test('docker compose up', async (t) => {
  const { environment } = composed([]).pathbake;
  const service = await startContainer(t, image, environment);
  t.ok(service.isHealthy());
  const [byName] = await once(get(`${service.url}/v1/maps`, { headers: { host: 'pathbake:8080' } }), 'response');
  t.equal(byName.resume().statusCode, 200, 'it answers to its name');
  for (const path of ['/', '/docs', '/openapi.json']) t.has(await service.call('GET', path), { status: 200 }, path);
  const { maps } = (await service.call('GET', '/v1/maps')).body;
  const formats = maps.map(({ source }) => source.format);
  for (const format of ['png', 'ros', 'tiled']) t.ok(formats.includes(format), `it reads the ${format} sample`);
  await service.must('PUT', 'kept', WALLED);
  t.same(await service.stop('SIGTERM'), [0, null]);
  t.notOk(service.isHealthy());
  t.ok(readdirSync(image.env.PATHBAKE_DATA).includes('pathbake.db'));
  t.has(await (await startContainer(t, image, environment)).route('kept'), { cost: 10 });
});

t.test('docker compose --profile scale up proxy', async (t) => {
  const services = composed(['--profile', 'scale'], { POSTGRES_PASSWORD: PASSWORD, PATHBAKE_WRITE_KEYS: 'key' });
  const server = await startPostgres();
  t.teardown(() => server.remove());
  const { POSTGRES_USER: user, POSTGRES_PASSWORD: password } = services.postgres.environment;
  const admin = await server.newDatabase();
  await query(admin, `create role ${user} login password '${password}'`);
  await query(admin, `create database ${user} owner ${user}`);

  const replicas = await Promise.all(
    [services['replica-1'], services['replica-2']].map(({ environment }) => {
      const url = environment.PATHBAKE_DATABASE_URL.replace('postgres:5432', `127.0.0.1:${server.port}`);
      return startContainer(t, image, { ...environment, PATHBAKE_DATABASE_URL: url });
    }),
  );
  const PORT = await freePort();
  const REPLICAS = replicas.map(({ port }) => `127.0.0.1:${port}`).join(' ');
  const env = { PATH, HOME: newFolder(t), ADDRESS: '127.0.0.1', PORT, REPLICAS };
  const caddy = ['caddy', 'run', '--adapter', 'caddyfile', '--config', services.proxy.volumes[0].source];
  // It would log each of the thousands of requests that fail while a replica goes.
  const { url, call } = await startProcess(t, caddy, { env, stdio: 'ignore' }, PORT);
  t.has(await call('POST', '/v1/maps/town/route', ACROSS), { status: 401 });

  const proxy = callerOf(url, { authorization: 'Bearer key', origin: url });
  await proxy.must('PUT', 'walled', WALLED);
  const { revision } = await proxy.must('PUT', 'walled/zones/north', door(3, 0));
  const costs = async () => {
    const answers = await Promise.all(Array.from({ length: 40 }, () => proxy.route('walled', { ...ACROSS, revision })));
    return [...new Set(answers.map(({ cost }) => cost))];
  };
  t.same(await costs(), [10]);
  for (const { call } of replicas) {
    t.match(
      String((await call('GET', '/metrics')).body),
      /question_seconds_count{question="route"/,
      'each has a share',
    );
  }
  await replicas[0].stop('SIGTERM');
  // Debian's Caddy cannot send a body a second time, so it gives 502s until its health check has seen the replica go.
  const settledCosts = () => eventually('the proxy answers every request', () => costs().catch(() => undefined));
  t.same(await settledCosts(), [10], 'one replica is enough');
  await server.stop();
  t.same(await settledCosts(), [10], 'cached maps answer without the database');
});
