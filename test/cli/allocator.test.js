import { execFileSync } from 'node:child_process';
import t from 'tap';
import { needs } from '../support/needs.js';

const HAS_GLIBC = process.report.getReport().header.glibcVersionRuntime !== undefined;

/** The first buffer raises glibc's threshold, and the last keeps the heap from shrinking over those between. */
const SCRIPT = `
  const { returnFreedBuffers } = await import('${import.meta.resolve('#src/cli/allocator.js')}');
  if (process.argv[1] === 'set') await returnFreedBuffers();
  const collect = async () => { gc(); await new Promise((done) => setTimeout(done, 100)); };
  const filled = (mib) => new Uint8Array(mib * 2 ** 20).fill(1);
  filled(16);
  await collect();
  const before = process.memoryUsage.rss();
  const buffers = Array.from({ length: 50 }, () => filled(2));
  buffers.splice(0, 49);
  await collect();
  console.log((process.memoryUsage.rss() - before) / 2 ** 20, buffers.length);`;

function keptMib(mode, env = {}) {
  const args = ['--expose-gc', '--no-concurrent-array-buffer-sweeping', '--input-type=module', '-e', SCRIPT, mode];
  return Number.parseFloat(execFileSync(process.execPath, args, { env }));
}

t.test('freed buffers go back to the system', needs(HAS_GLIBC, 'glibc'), async (t) => {
  t.ok(keptMib('left') > 80, 'as they otherwise do not');
  t.ok(keptMib('set') < 20);
  t.ok(keptMib('set', { MALLOC_MMAP_THRESHOLD_: `${2 ** 22}` }) > 80, 'unless the operator has set a threshold');
  t.ok(keptMib('set', { GLIBC_TUNABLES: `glibc.malloc.mmap_threshold=${2 ** 22}` }) > 80, 'in either way');
});
