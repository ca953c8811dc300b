import { execFile, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { atPortOf, blocksOf, PAGES, promisedBy, ROOT, textOf } from '../support/manual.js';
import { needs } from '../support/needs.js';
import { newFolder } from '../support/new-folder.js';
import { startApp } from '../support/service.js';

const run = promisify(execFile);
const isInstalled = (program) => spawnSync(program, ['--version']).status === 0;
const curlBlocksOf = (page) => blocksOf(page, 'sh').filter(({ code }) => code.includes('curl'));

const CURL_AND_JQ = needs(isInstalled('curl') && isInstalled('jq'), 'curl and jq');
const SAMPLES = join(ROOT, 'maps');
const baked = newFolder(t);

/** Baking the samples once, and copying the store for each page, saves most of the time. */
async function bakeSamples(t) {
  const app = await startApp(t, { PATHBAKE_MAPS: SAMPLES, PATHBAKE_DATA: baked });
  const { maps } = (await app.inject('/v1/maps')).json();
  const floors = (await app.inject('/v1/sites/hotel')).json().maps;
  t.equal(maps.length, 11);
  for (const { id, warnings } of maps) {
    await app.inject(`/v1/maps/${id}?wait=index`);
    t.same(warnings, [], id);
    if (floors.includes(id)) continue;
    const row = textOf('docs/playground.md').match(`\\| \`${id}\` .* (\\S+),(\\S+) to (\\S+),(\\S+) \\|`);
    const [fromX, fromY, toX, toY] = row.slice(1).map(Number);
    const body = { from: { x: fromX, y: fromY }, to: { x: toX, y: toY } };
    const reply = await app.inject({ method: 'POST', url: `/v1/maps/${id}/route`, body });
    t.equal(reply.json().status, 'found', id);
  }
}

/** The service as `npm start` leaves it, a folder to type in, and the statuses that the service has sent. */
async function startWithSamples(t) {
  const cwd = newFolder(t);
  cpSync(SAMPLES, join(cwd, 'maps'), { recursive: true });
  cpSync(baked, join(cwd, 'data'), { recursive: true });
  const app = await startApp(t, { PATHBAKE_DATA: join(cwd, 'data'), PATHBAKE_QUERY_TIMEOUT_MS: '300000' });
  const statuses = [];
  app.server.on('request', (_request, response) => response.on('close', () => statuses.push(response.statusCode)));
  return { url: await app.listen({ host: '127.0.0.1', port: 0 }), cwd, statuses };
}

/** The figures that a printed answer must share with the real one. Which of equal routes comes back is not fixed. */
function figuresIn(text) {
  const fields = text.matchAll(/"(status|code|cost|count|width|height|walkableCells)": *("\w+"|[\d.]+)/g);
  return Array.from(fields, ([, name, value]) => [name, JSON.parse(value)]);
}

/** A number may be printed with fewer digits. */
function agrees(printed, real) {
  const digits = String(printed).split('.')[1]?.length;
  return printed === real || Math.abs(printed - real) < 10 ** -digits;
}

t.setTimeout(600_000);

t.test('each sample bakes without a warning, and has the route that the manual suggests', bakeSamples);

t.test('the README has commands to try', async (t) => t.ok(curlBlocksOf('README.md').length > 0));

// A command that is meant to be refused says so in a comment at the end of its line: `# 409`.
for (const page of PAGES.filter((page) => curlBlocksOf(page).length > 0)) {
  t.test(`the commands of ${page} work as written`, CURL_AND_JQ, async (t) => {
    const { url, cwd, statuses } = await startWithSamples(t);
    for (const { code, printed = '', line } of curlBlocksOf(page)) {
      const { stdout } = await run('bash', ['-eo', 'pipefail', '-c', atPortOf(url, code)], {
        cwd,
        maxBuffer: 2 ** 26,
      });
      const sent = statuses.splice(0);
      const refused = sent.filter((status) => status >= 400).map(String);
      const said = { stdout: stdout.slice(0, 2000) };
      t.ok(sent.length > 0, `line ${line} calls the service`);
      t.same(refused, code.match(/(?<=# )4\d\d\b/g) ?? [], `line ${line} is refused only where it says so`, said);
      const real = figuresIn(stdout);
      const wrong = figuresIn(printed).filter(
        ([name, value]) => !real.some(([n, v]) => n === name && agrees(value, v)),
      );
      t.same(wrong, [], `line ${line} gives the answer that is printed`, said);
    }
  });
}

t.test('the order of the dispatch recipe holds a robot back until the others have passed', CURL_AND_JQ, async (t) => {
  const { url, cwd } = await startWithSamples(t);
  const [plan, order] = blocksOf('docs/fleets.md', 'sh').filter(({ code }) => code.includes('plan.json'));
  const shell = async (code) => (await run('bash', ['-ec', atPortOf(url, code)], { cwd })).stdout;
  // Which plan comes after the first depends on the speed of the machine.
  await shell(plan.code.replace('"robust":true', '"robust":true,"effortMs":0'));
  const { path } = JSON.parse(await shell('cat plan.json')).agents[0];
  const held = path.findIndex(({ after }) => after);
  t.ok(held > 0, 'the robot has to wait for another');
  for (const [reached, released] of [
    ['[0,0,0]', held],
    ['[0,99,99]', path.length],
  ]) {
    const { nodes, edges } = JSON.parse(await shell(order.code.replace('[0,0,0]', reached)));
    const inTurn = [...nodes, ...edges].sort((one, other) => one.sequenceId - other.sequenceId);
    t.same(
      inTurn.map((each) => [each.sequenceId, each.released]),
      Array.from({ length: 2 * path.length - 1 }, (_, id) => [id, id < 2 * released - 1]),
    );
  }
});

t.test('the Python example prints what it says', needs(isInstalled('python3'), 'Python'), async (t) => {
  const { url } = await startWithSamples(t);
  const [{ code }] = blocksOf('docs/clients.md', 'python');
  t.equal((await run('python3', ['-c', atPortOf(url, code)])).stdout.trim(), promisedBy(code));
});
