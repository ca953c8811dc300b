import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves with the first truthy result of `look`. The patience is for a loaded machine, and is no measure of speed. */
export async function eventually(description, look, patienceMs = 30_000) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const result = await look();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${description}`);
    await sleep(20);
  }
}
