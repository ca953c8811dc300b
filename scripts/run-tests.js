// Runs each test file in a plain Node process, one to a core, and reports in TAP. tap's own runner would put its loaders
// into every process and thread that a test starts, which costs more than most tests do.
//   node scripts/run-tests.js [--except FOLDER] FOLDER_OR_FILE…
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

/** How long a file may take unless it calls `t.setTimeout`. */
const TAP_TIMEOUT = '600';
/** For a process that is past tap's help, in an endless loop say. */
const KILL_AFTER_MS = 20 * 60_000;
const ROUTINE_LINE = /^\s*(ok \d+(?!.*# (SKIP|TODO))|\d+\.\.\d+$|# (Subtest|time=|{ total)|TAP version|$)/;

function testFilesIn(path) {
  if (!statSync(path).isDirectory()) return [join(path)];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.test.js'));
  return names.map((name) => join(path, name)).sort();
}

/** From tap's last comment, such as `# { total: 7, pass: 6, skip: 1 }`. */
function countsIn(lines) {
  const summary = lines.findLast((line) => line.startsWith('# { total:')) ?? '';
  return Object.fromEntries(Array.from(summary.matchAll(/(\w+): (\d+)/g), ([, name, count]) => [name, Number(count)]));
}

async function runFile(file) {
  const child = spawn(process.execPath, [file], {
    env: { TAP_TIMEOUT, ...process.env },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: KILL_AFTER_MS,
    killSignal: 'SIGKILL',
  });
  const [chunks, [status, signal]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
  const lines = Buffer.concat(chunks).toString().split('\n');
  const { total = 0, pass = 0, fail = 0, skip = 0, todo = 0 } = countsIn(lines);
  // A file that dies, or that asserts nothing, fails even though no assertion did.
  const broke = fail === 0 && (status !== 0 || total === 0);
  const remarks = lines.filter((line) => !ROUTINE_LINE.test(line));
  if (broke) remarks.push(`It ended with ${signal ?? `status ${status}`} after ${total} assertions.`);
  return { counts: { total: total + Number(broke), pass, fail: fail + Number(broke), skip, todo }, remarks };
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { except: { type: 'string' } } });
const excepted = values.except ? testFilesIn(values.except) : [];
const files = positionals.flatMap(testFilesIn).filter((file) => !excepted.includes(file));
if (files.length === 0) throw new Error(`There are no test files in: ${positionals.join(' ')}`);

const waiting = files.values();
const sums = { total: 0, pass: 0, fail: 0, skip: 0, todo: 0 };
let finished = 0;

async function runWaitingFiles() {
  for (const file of waiting) {
    const startedAt = Date.now();
    const { counts, remarks } = await runFile(file);
    for (const name in sums) sums[name] += counts[name];
    const verdict = counts.fail === 0 ? 'ok' : 'not ok';
    console.log(`${verdict} ${++finished} - ${file} (${counts.pass} passed) # time=${Date.now() - startedAt}ms`);
    for (const remark of remarks) console.log(`# ${remark}`);
  }
}

console.log(`TAP version 14\n1..${files.length}`);
await Promise.all(Array.from({ length: availableParallelism() }, runWaitingFiles));
const shown = Object.entries(sums).filter(([, count]) => count > 0);
console.log(`# { ${shown.map(([name, count]) => `${name}: ${count}`).join(', ')} }`);
process.exitCode = sums.fail > 0 ? 1 : 0;
