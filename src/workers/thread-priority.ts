import { getPriority } from 'node:os';

const WINDOWS_BELOW_NORMAL = -1;
const WINDOWS_LOWEST = -2;
/** From this niceness on, a thread's work is of the background. */
const BACKGROUND = 10;

/** What piscina's `niceIncrement` must be on this system for a thread, and nothing else, to stand back. */
export function niceIncrementFor(niceness: number): number {
  switch (process.platform) {
    // @napi-rs/nice takes a new niceness of -1 for a failure.
    case 'linux':
      return getPriority() + niceness === -1 ? niceness + 1 : niceness;
    // There it is passed to SetThreadPriority, which counts the other way and knows only a few values.
    case 'win32':
      if (niceness === 0) return 0;
      return niceness < BACKGROUND ? WINDOWS_BELOW_NORMAL : WINDOWS_LOWEST;
    // Elsewhere niceness is the whole process's, as POSIX has it, so each new thread would lower the event loop too.
    default:
      return 0;
  }
}
