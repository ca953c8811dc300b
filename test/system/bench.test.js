import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import t from 'tap';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: root });
const bench = (...args) => node('bench/dist/main.js', ...args);

const MAP = ['type octile', 'height 3', 'width 7', 'map', '.......', '.@@@@@.', '.......', ''].join('\n');
const scenario = (cost) => `version 1\n0\tring.map\t7\t3\t0\t1\t6\t1\t${cost}\n`;

/** Answers the scenario's one row with this length, in 5 µs. */
const peer = (length) => `#!/bin/sh\nprintf 'path_length,time_cost\\n${length},5000\\n' > result.csv\n`;

/** Notes each row of a straight corridor that it is asked, and answers in 10 ms, or in 1 ms if it has had the row before. */
const REMEMBERING_PEER = `#!/bin/sh
[ "$1" = -pre ] || awk 'NR == 1 { print "path_length,time_cost"; next }
  { print $7 "," (seen[$7]++ ? 1e6 : 1e7); print $7 >> "../asked" }' "$3" > result.csv
`;

const SUMMARY_HEAD = '| Section | Target | Bound | Measured |\n| --- | --- | --- | --: |\n';

const folder = t.testdir({
  remembering: REMEMBERING_PEER,
  'ring.map': MAP,
  'ring.map.scen': scenario(8),
  'wrong.map': MAP,
  'wrong.map.scen': scenario(7),
  'other.map': MAP,
  'other.map.scen': 'version 1\n0\tbig.map\t99\t99\t0\t1\t60\t1\t60\n',
  'empty.map': MAP,
  'empty.map.scen': 'version 1\n',
  'lone.map': MAP,
  docs: {
    'results.md': `# Results\n\n${SUMMARY_HEAD}| eight | Old | ≥1 | 2 |\n| soak | Kept | ≤1 | 1 |\n\n## eight\n\nOld rows\n\n## soak\n\nKept rows\n`,
  },
  right: peer(8),
  mistaken: peer(9),
});
for (const name of ['right', 'mistaken', 'remembering']) chmodSync(join(folder, name), 0o755);

await node('node_modules/typescript/bin/tsc', '--noCheck', '-p', 'bench');
const { layCourse, race, runnerOf, WARM_UP_MS } = await import('../../bench/dist/engine/race.js');
const { entrantsOn, leadOver } = await import('../../bench/dist/engine/peers.js');
const { targetOver } = await import('../../bench/dist/engine/targets.js');

t.test('it reports each section as JSON, with a peer beside it', async (t) => {
  const options = ['--only', 'eight,four', '--peer', `mine=${join(folder, 'right')}`, '--json'];
  const { sections } = JSON.parse((await bench(join(folder, 'ring.map'), ...options)).stdout);
  t.match(sections, [
    { name: 'eight', rows: [{ Map: 'ring', 'Index, µs': Number, 'mine, µs': 5 }], targets: [{ met: Boolean }] },
    { name: 'four', rows: [{ Map: 'ring', '× A*': Number }] },
  ]);
});

t.test('it saves what it has measured in the manual, and leaves the rest', async (t) => {
  await bench(join(folder, 'ring.map'), '--only', 'four,eight', '--save', join(folder, 'docs'));
  const [rows, chart] = ['results.md', 'speed.svg'].map((name) => readFileSync(join(folder, 'docs', name), 'utf8'));
  t.same(rows.match(/^#.*|^\| ring|^\w+ rows/gm), [
    '# Results',
    '## eight',
    '| ring',
    '## four',
    '| ring',
    '## soak',
    'Kept rows',
  ]);
  const [summary] = rows.split('\n## ');
  t.same([...new Set(summary.match(/^\| \w+/gm))], ['| Section', '| eight', '| four', '| soak']);
  t.notMatch(rows, 'Old');
  t.equal(chart.match(/<circle/g).length, 6, 'three runners, in the legend and on one map');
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

const along = (count) => Array.from({ length: count }, (_, n) => ({ from: at(0, 0), to: at(n + 1, 0), cost: n + 1 }));
const costsOf = (pairs) => pairs.map(({ cost }) => cost);

/** A pathfinder on a clock of its own, which takes `msFor(pair)` for a new pair and a tenth of that for an old one. */
function remembering(msFor) {
  const asked = [];
  let clock = 0;
  const prepare = (pair) => {
    clock += 5;
    return () => {
      clock += msFor(pair) / (asked.includes(pair) ? 10 : 1);
      asked.push(pair);
      return pair.cost;
    };
  };
  return { asked, runner: runnerOf({ prepare, costOf: (cost) => cost }, () => clock) };
}

t.test('a course times no pair twice, in either direction, and warms up on all the others', async (t) => {
  const pairs = along(40);
  const waysBack = pairs.map(({ from, to, cost }) => ({ from: to, to: from, cost }));
  const { heats, warmUp } = layCourse([...pairs, ...waysBack, ...pairs], 10);
  t.same(
    heats.map(costsOf),
    [3, 7, 11, 15, 19].map((cost) => [cost, cost + 20]),
  );
  t.same(
    costsOf([...heats.flat(), ...warmUp]).sort((a, b) => a - b),
    costsOf(pairs),
  );
  t.equal(layCourse(pairs, 100).warmUp.length, 20);
});

t.test('a race times each runner’s first answer to the same pairs, and not what it prepares', async (t) => {
  const course = layCourse(along(40), 10);
  const timed = course.heats.flat();
  const [quick, slow] = [remembering(() => 10), remembering(() => 400)];
  const finishes = await race([quick.runner, slow.runner], course);
  t.same(
    finishes.map(({ microseconds }) => microseconds),
    [10_000, 400_000],
  );
  for (const { asked } of [quick, slow]) {
    t.same(
      asked.filter((pair) => timed.includes(pair)),
      timed,
    );
    t.ok(course.warmUp.includes(asked[0]), 'it warms up first');
  }
  t.equal(quick.asked.indexOf(timed[0]), Math.ceil(WARM_UP_MS / 15));
});

t.test('the median heat counts, not the fastest, and a runner that gives up has no time', async (t) => {
  const msByHeat = [10, 50, 20, 9000, 30];
  const course = layCourse(along(40), 10);
  const uneven = remembering((pair) => msByHeat[course.heats.findIndex((heat) => heat.includes(pair))] ?? 10);
  const { runner } = remembering(() => 10);
  const tiring = (heat, warmUp) => (heat === course.heats[2] ? undefined : runner(heat, warmUp));
  const [finish, unfinished] = await race([uneven.runner, tiring], course);
  t.equal(finish.microseconds, 30_000);
  t.equal(unfinished, undefined);
});

t.test('a peer warms up as long as we do, and is timed on its first answer to each pair', async (t) => {
  const pairs = along(8);
  const peers = [{ name: 'mine', program: join(folder, 'remembering') }];
  const [{ runner }] = await entrantsOn(
    { map: drawnMap(['.'.repeat(9)]), pairs },
    { peers, scratch: folder, progress() {} },
  );
  const course = layCourse(pairs, 4);
  t.has(await race([runner], course), [{ microseconds: 10_000 }]);
  const asked = readFileSync(join(folder, 'asked'), 'utf8').trim().split('\n').map(Number);
  const timed = costsOf(course.heats.flat());
  t.same(
    asked.filter((cost) => timed.includes(cost)),
    timed,
  );
  t.equal(asked.indexOf(timed[0]), course.warmUp.length + WARM_UP_MS / 10, 'after a run that finds its pace');
});

t.test('the mean over the peers leaves out a map that one of them did not finish, and says so', async (t) => {
  const peers = [{ name: 'SGCH' }, { name: 'JPS+' }, { name: 'Astar' }];
  const leads = [
    { SGCH: 20, 'JPS+': 50, Astar: 1 },
    { SGCH: 90, 'JPS+': 80, Astar: null },
    { SGCH: null, 'JPS+': 1000, Astar: 2000 },
  ].map((rivals) => leadOver(peers, { index: 10, rivals }));
  t.strictSame(leads, [2, 8, undefined]);
  const [{ what, measured }] = targetOver(leads, 'geometric mean', 'Lead', { atLeast: 3 });
  t.same([what, measured.toFixed(6)], ['Lead (geometric mean, 2 of 3 maps)', '4.000000']);
});
