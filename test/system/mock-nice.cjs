// Preloaded into a pool's threads, in place of @napi-rs/nice. Like it, this refuses on Windows what is no priority there.
const { BroadcastChannel } = require('node:worker_threads');

const WINDOWS_PRIORITIES = [-15, -2, -1, 0, 1, 2, 15, 0x10000, 0x20000];
const { MOCK_PLATFORM } = process.env;

function nice(increment) {
  if (MOCK_PLATFORM === 'broken' || (MOCK_PLATFORM === 'win32' && !WINDOWS_PRIORITIES.includes(increment))) {
    throw new Error(`${increment} is refused`);
  }
  const channel = new BroadcastChannel('nice');
  channel.postMessage(increment);
  channel.close();
}

require.cache[require.resolve('@napi-rs/nice')] = { loaded: true, exports: { nice } };
