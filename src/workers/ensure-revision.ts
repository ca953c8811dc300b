import { Refusal } from '../base/refusal.js';

/** Refuses a question that names another revision than the one that would answer it. */
export function ensureRevision(named: number | undefined, current: number, of: 'map' | 'site' = 'map'): void {
  if (named === undefined || named === current) return;
  throw new Refusal(
    'REVISION_MISMATCH',
    `The question is for revision ${named}, but the ${of} is at ${current}. Ask for ${current}, or leave out "revision".`,
  );
}
