import { createHash } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import Libsql from 'libsql';
import { type Release, unavailable } from '../database.js';

/** Never waits and writes nothing, so it may run on the event loop. */
function lock(path: string): Libsql.Database | undefined {
  const file = new Libsql(path);
  try {
    file.exec('pragma journal_mode = memory; begin exclusive');
    return file;
  } catch (error) {
    file.close();
    if (error instanceof Libsql.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/**
 * Locks that the operating system ends with their process. Node has no call for one, so each is an exclusive
 * transaction on an empty SQLite file. A race with a file's removal can grant a lock twice, at the cost of one build.
 */
export class FileLocks {
  private readonly held = new Set<Release>();

  constructor(private readonly folder: string) {}

  async tryLock(name: string): Promise<Release | undefined> {
    const path = join(this.folder, createHash('sha256').update(name).digest('hex'));
    const file = await mkdir(this.folder, { recursive: true })
      .then(() => lock(path))
      .catch((error) => Promise.reject(unavailable('down', error)));
    if (!file) return undefined;
    const release = async (): Promise<void> => {
      if (!this.held.delete(release)) return;
      file.close();
      // Windows removes no file that is open. One that stays behind does no harm.
      await rm(path).catch(() => {});
    };
    this.held.add(release);
    return release;
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.held].map((release) => release()));
  }
}
