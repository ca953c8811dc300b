import { existsSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Source } from '../database.js';
import { SQLITE_FILE, WAIT_FOR_LOCKS } from './sqlite-database.js';
import { ThreadedConnection } from './threaded-connection.js';
import { sqlOver } from './threaded-dialect.js';

/**
 * A store that is in use, or whose process crashed, has a write-ahead log, and is read through that. For one at rest
 * even a read-only connection would make a log, or fail where it may not. So that is read as a plain file, with no lock.
 */
export async function openSqliteSource(dataDir: string): Promise<Source> {
  const path = resolve(dataDir, SQLITE_FILE);
  const isAtRest = !existsSync(`${path}-wal`);
  // SQLite would report these as error 14, with no words.
  await access(path, constants.R_OK);
  if (!isAtRest && !existsSync(`${path}-shm`)) await access(dataDir, constants.W_OK);

  const writtenAt = async (): Promise<number> => (await stat(path)).mtimeMs;
  const lastWritten = await writtenAt();
  const ensureSteady = async (): Promise<void> => {
    if (!isAtRest || (await writtenAt()) === lastWritten) return;
    throw new Error('a service started on the store and changed it while it was being read. Run the command again');
  };

  const connection = new ThreadedConnection({
    path: `file:${encodeURIComponent(path)}?${isAtRest ? 'immutable=1' : 'mode=ro'}`,
  });
  await connection.runScript(WAIT_FOR_LOCKS);
  return { engine: 'sqlite', reader: sqlOver(connection), ensureSteady, close: () => connection.close() };
}
