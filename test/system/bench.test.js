import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import t from 'tap';

const root = fileURLToPath(new URL('../..', import.meta.url));
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: root });
const bench = (...args) => node('bench/dist/main.js', ...args);

const MAP = ['type octile', 'height 3', 'width 7', 'map', '.......', '.@@@@@.', '.......', ''].join('\n');
const scenario = (cost) => `version 1\n0\tring.map\t7\t3\t0\t1\t6\t1\t${cost}\n`;

/** Answers the scenario's one row with this length, in 5 µs. */
const peer = (length) => `#!/bin/sh\nprintf 'path_length,time_cost\\n${length},5000\\n' > result.csv\n`;

const folder = t.testdir({
  'ring.map': MAP,
  'ring.map.scen': scenario(8),
  'wrong.map': MAP,
  'wrong.map.scen': scenario(7),
  'other.map': MAP,
  'other.map.scen': 'version 1\n0\tbig.map\t99\t99\t0\t1\t60\t1\t60\n',
  'empty.map': MAP,
  'empty.map.scen': 'version 1\n',
  'lone.map': MAP,
  right: peer(8),
  mistaken: peer(9),
});
for (const name of ['right', 'mistaken']) chmodSync(join(folder, name), 0o755);

t.before(() => node('node_modules/typescript/bin/tsc', '--noCheck', '-p', 'bench'));

t.test('it reports each section as JSON, with a peer beside it', async (t) => {
  const options = ['--only', 'eight,four', '--peer', `mine=${join(folder, 'right')}`, '--json'];
  const { sections } = JSON.parse((await bench(join(folder, 'ring.map'), ...options)).stdout);
  t.match(sections, [
    { name: 'eight', rows: [{ Map: 'ring', 'Index, µs': Number, 'mine, µs': 5 }], targets: [{ met: Boolean }] },
    { name: 'four', rows: [{ Map: 'ring', '× A*': Number }] },
  ]);
});

t.test('a cost that is not the scenario’s, or a peer’s wrong answer, fails the run', async (t) => {
  await t.rejects(bench(join(folder, 'wrong.map'), '--only', 'eight'), {
    code: 1,
    stderr: /The index is wrong from 0,1 to 6,1: its route costs 8, not 7/,
  });
  await t.rejects(bench(join(folder, 'ring.map'), '--only', 'eight', '--peer', `mine=${join(folder, 'mistaken')}`), {
    code: 1,
    stderr: /mine is wrong/,
  });
});

t.test('a scenario that does not fit its map is refused before anything is measured', async (t) => {
  const causes = { other: /is for another map: 60,1/, empty: /has no routes/, lone: /lone\.map\.scen is missing/ };
  for (const [name, stderr] of Object.entries(causes))
    await t.rejects(bench(join(folder, `${name}.map`), '--only', 'eight'), { code: 1, stderr });
});
