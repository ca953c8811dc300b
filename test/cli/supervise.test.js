import cluster from 'node:cluster';
import t from 'tap';
import { supervise } from '#src/cli/supervise.js';

for (const [platform, expected] of [
  ['linux', ['SIGINT']],
  ['win32', []],
]) {
  t.test(`on ${platform}, Ctrl+C is ${expected.length > 0 ? 'passed on' : 'left to the console'}`, async (t) => {
    const sent = [];
    t.intercept(process, 'platform', { value: platform });
    t.intercept(cluster, 'workers', { value: { 1: { process: { kill: (signal) => sent.push(signal) } } } });
    t.capture(cluster, 'fork');
    await supervise({ processes: 2, dataDir: 'unused' });
    process.rawListeners('SIGINT').at(-1)('SIGINT');
    t.same(sent, expected);
  });
}
