// Runs each check to its end, then adds up what they counted: tap's assertions, the acceptance cases, one for each tool.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { eventually } from '../test/support/eventually.js';
import { freePort } from '../test/support/free-port.js';
import { startPostgres } from '../test/support/postgres.js';
import { passes } from '../test/system/running.js';

const ACCEPTANCE_SUITES = [
  'core',
  'benchmarks',
  'random-plain',
  'files',
  'queries',
  'random-mixed',
  'reports',
  'live',
  'lines',
  'sites',
  'plans',
];
const CHECK_TIMEOUT_MS = 45 * 60_000;
const PASSED = { passed: 1, failed: 0 };
const FAILED = { passed: 0, failed: 1 };

/** Runs a program and shows the lines of its output that pass `show`. */
async function run([program, ...args], show = () => true) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], timeout: CHECK_TIMEOUT_MS });
  const lines = [];
  createInterface(child.stdout).on('line', (line) => {
    lines.push(line);
    if (show(line)) console.log(line);
  });
  const [status] = await once(child, 'close');
  return { ok: status === 0, lines };
}

/** A program that failed, or that counted nothing, is a failure even when its own figures show none. */
function tally(ok, passed, failed) {
  return { passed, failed: ok && passed > 0 ? failed : Math.max(failed, 1) };
}

async function npmScript(name) {
  return (await run(['npm', 'run', '--silent', name])).ok ? PASSED : FAILED;
}

async function tap(command) {
  const routine = /^\s+(ok \d+(?!.*# (SKIP|TODO))|1\.\.\d+$|# Subtest)|^\s*$/;
  const { ok, lines } = await run(command, (line) => !routine.test(line));
  const summary = lines.findLast((line) => line.startsWith('# { total:')) ?? '';
  const count = (name) => Number(summary.match(`${name}: (\\d+)`)?.[1] ?? 0);
  // Skipped and to-do tests count as failures.
  return tally(ok, count('pass'), count('fail') + count('skip') + count('todo'));
}

async function acceptance(settings) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const data = mkdtempSync(join(tmpdir(), 'pathbake-accept-'));
  const service = spawn(process.execPath, ['dist/cli/main.js', 'serve', '--port', port, '--data', data], {
    env: { ...process.env, PATHBAKE_LOG_LEVEL: 'warn', ...settings },
    stdio: 'inherit',
  });
  const exited = once(service, 'exit');
  try {
    await eventually('the service is ready', () => passes(`${url}/readyz`));
    const { ok, lines } = await run([process.execPath, '../shared/accept/run.mjs', url, ...ACCEPTANCE_SUITES]);
    const [, passed = 0, failed = 0] = lines.at(-1)?.match(/^(\d+) passed, (\d+) failed$/) ?? [];
    return tally(ok, Number(passed), Number(failed));
  } finally {
    service.kill('SIGKILL');
    await exited;
    rmSync(data, { recursive: true });
  }
}

async function acceptanceOnPostgres() {
  const server = await startPostgres();
  try {
    return await acceptance({ PATHBAKE_DATABASE_URL: await server.newDatabase() });
  } finally {
    await server.remove();
  }
}

const CHECKS = {
  lint: () => npmScript('lint'),
  types: () => npmScript('typecheck'),
  'OpenAPI lint': () => npmScript('lint:openapi'),
  tests: () => tap(['npm', 'test']),
  'system tests': () => tap(['npm', 'run', 'test:system']),
  deployment: () => tap([process.execPath, '.ci/deployment.js']),
  'acceptance on SQLite': () => acceptance({}),
  'acceptance on PostgreSQL': acceptanceOnPostgres,
};

const results = {};
for (const [name, check] of Object.entries(CHECKS)) {
  console.log(`\n== ${name}`);
  const startedAt = Date.now();
  const counts = await check().catch((error) => {
    console.log(error);
    return FAILED;
  });
  results[name] = { ...counts, seconds: Math.round((Date.now() - startedAt) / 1000) };
}

const total = (field) => Object.values(results).reduce((sum, result) => sum + result[field], 0);
console.table(results);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') > 0 ? 1 : 0;
