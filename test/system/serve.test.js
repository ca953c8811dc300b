import { spawnSync } from 'node:child_process';
import t from 'tap';
import { callsTo } from '../support/calls.js';
import { MAIN, spawnService } from '../support/service.js';

const run = (args, env = {}) =>
  spawnSync(process.execPath, [MAIN, ...args], { encoding: 'utf8', env: { PATHBAKE_DATA: ':memory:', ...env } });

t.test('help succeeds, misuse is 2, and a start that cannot work is 1 with its cause', async (t) => {
  t.match(run(['serve', '--help']), { status: 0, stdout: /--maps.*PATHBAKE_MAPS/s });
  t.match(run(['serve', '--prot', '1']), { status: 2, stderr: /--port/ });
  t.match(run(['serve', '--port', 'x']), { status: 1, stderr: /^pathbake: PATHBAKE_PORT must be/ });
  t.match(run(['serve', '--maps', 'no-such-folder']), { status: 1, stderr: /^pathbake: .*no-such-folder/ });
});

t.test('a flag wins over its variable, and a port that is taken is named', async (t) => {
  const { url } = await spawnService(t, { args: ['--port', '0'], env: { PATHBAKE_PORT: 'ignored' } });
  t.match(await callsTo(url)('GET', '/healthz'), { status: 200 });
  const { port } = new URL(url);
  for (const processes of ['1', '2']) {
    const second = run(['serve', '--port', port, '--processes', processes, '--data', t.testdir()]);
    t.match(second, { status: 1, stderr: `Port ${port} is in use` });
  }
});
