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
    tellThreads(null);
    collectGarbage();
  }).unref();
}

/** Has every thread drop an entry of its cache, and what needs it. Nothing else would, until its budget is full. */
export function forgetInThreads(key: string): void {
  tellThreads(key);
}

/** Makes this worker thread take part. `forget` drops an entry that it keeps between tasks or, with no key, all. */
export function joinReclaiming(forget?: (key?: string) => void): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = (message) => {
    const { data: key } = message as { data: string | null };
    forget?.(key ?? undefined);
    if (key === null) collectGarbage();
  };
  channel.unref();
}

function tellThreads(key: string | null): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(key);
  channel.close();
}
