import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { fileURLToPath } from 'node:url';
import { BroadcastChannel, receiveMessageOnPort } from 'node:worker_threads';
import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Pool } from '#src/workers/pool.js';
import { niceIncrementFor } from '#src/workers/thread-priority.js';

const MOCK = fileURLToPath(new URL('./mock-nice.cjs', import.meta.url));
const never = new AbortController().signal;

function poolOn(t, platform, options, mocked = platform) {
  t.intercept(process, 'platform', { value: platform });
  Object.assign(process.env, { MOCK_PLATFORM: mocked, NODE_OPTIONS: `--require ${JSON.stringify(MOCK)}` });
  const pool = new Pool({ places: 2, queue: 9, patienceMs: 60_000, of: 'tasks', limits: STANDARD_LIMITS, ...options });
  t.teardown(() => pool.close());
  return pool;
}

/** Only a thread that has started can find that these bytes are no map. */
const runTask = (pool) => pool.run('decode', Uint8Array.of(255), never);

for (const [platform, niceness, expected] of [
  ['linux', 3, 3],
  ['win32', 3, -1],
  ['win32', 10, -2],
  ['darwin', 10, undefined],
]) {
  t.test(`on ${platform}, niceness ${niceness} ${expected ? `asks for ${expected}` : 'is left alone'}`, async (t) => {
    const calls = new BroadcastChannel('nice');
    t.teardown(() => calls.close());
    let asked;
    calls.onmessage = ({ data }) => {
      asked = data;
    };
    await t.rejects(runTask(poolOn(t, platform, { niceness, warmThreads: 0 })), { name: 'Refusal' });
    t.equal(asked ?? receiveMessageOnPort(calls)?.message, expected);
  });
}

t.test('on linux, no thread ends up at the niceness that means failure', async (t) => {
  t.intercept(process, 'platform', { value: 'linux' });
  t.teardown(syncBuiltinESMExports);
  t.capture(os, 'getPriority', () => -4);
  syncBuiltinESMExports();
  t.same([3, 5].map(niceIncrementFor), [4, 5]);
});

for (const warmThreads of [0, 1]) {
  t.test(`threads that cannot start fail their tasks until they can, with ${warmThreads} kept warm`, async (t) => {
    t.capture(process, 'emitWarning');
    const pool = poolOn(t, 'linux', { niceness: 3, warmThreads }, 'broken');
    const errors = await Promise.all([1, 2, 3, 4].map(() => runTask(pool).catch((error) => error.cause ?? error)));
    t.match(errors, Array(4).fill({ message: /No thread for tasks could be started|3 is refused/ }));
    process.env.MOCK_PLATFORM = 'linux';
    await t.rejects(runTask(pool), { name: 'Refusal' });
  });
}
