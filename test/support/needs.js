import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const sharedFolder = fileURLToPath(new URL('../../../shared', import.meta.url));

/** The folder of public maps beside the project, if it is there. */
export const shared = existsSync(sharedFolder) ? sharedFolder : undefined;

/** tap options for a test that needs `thing`: it skips where that is missing, except in CI. */
export function needs(thing, description) {
  if (thing) return {};
  if (process.env.CI) throw new Error(`CI must provide ${description}`);
  return { skip: `needs ${description}` };
}
