import { statSync } from 'node:fs';

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Whether a file is missing, or older than one of those that it is made from. */
export function isStale(product, sources) {
  return sources.some((source) => modifiedAt(product) < modifiedAt(source));
}
