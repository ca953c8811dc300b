import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Teardowns run last first, so this is removed only after whatever is started later has stopped. */
export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'pathbake-test-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
