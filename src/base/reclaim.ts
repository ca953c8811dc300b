import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { BroadcastChannel } from 'node:worker_threads';
import { MIB } from './limits.js';

// V8 does not count shared memory when it decides to collect garbage, and a buffer lives until every thread that has
// seen it has collected. Left alone, a service that replaces maps would grow far past its budgets.

const CHANNEL = 'pathbake reclaim';
const COLLECT_AFTER_BYTES = 64 * MIB;

let releasedBytes = 0;
let collect: (() => void) | undefined;

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as () => void;
  collect();
}

/** Reports shared memory that is no longer wanted. Once there is enough, every thread is asked to give it back. */
export function released(bytes: number): void {
  const wasDue = releasedBytes >= COLLECT_AFTER_BYTES;
  releasedBytes += bytes;
  if (wasDue || releasedBytes < COLLECT_AFTER_BYTES) return;
  setImmediate(() => {
    releasedBytes = 0;
    const channel = new BroadcastChannel(CHANNEL);
    channel.postMessage('collect');
    channel.close();
    collectGarbage();
  }).unref();
}

/** Makes this worker thread take part. `forget` drops what it keeps between tasks. */
export function joinReclaiming(forget?: () => void): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = () => {
    forget?.();
    collectGarbage();
  };
  channel.unref();
}
