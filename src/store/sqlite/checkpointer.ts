import { statSync } from 'node:fs';
import Libsql from 'libsql';

export const CHECKPOINT = 'pragma wal_checkpoint(passive)';

/** Long enough for another process's small write to end. */
const WAIT_FOR_WRITERS_MS = 50;

/**
 * Moves the write-ahead log into the database, and only while no one can write.
 *
 * Before 3.51.3 SQLite can lose commits when a write resets the log just as another connection starts a checkpoint
 * (sqlite.org/wal.html#walresetbug), and libsql holds 3.45.1. Automatic checkpoints take no write lock, and the other
 * kinds go on without it when it is busy. So a second connection holds that lock for as long as the checkpoint runs.
 */
export class Checkpointer {
  private doorkeeper: Libsql.Database | undefined;

  /** `limitBytes` is also the connections' `journal_size_limit`, so a longer file is a log that is still that long. */
  constructor(
    private readonly path: string,
    private readonly limitBytes: number,
  ) {}

  runIfDue(connection: Libsql.Database): void {
    try {
      const logBytes = statSync(`${this.path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
      if (logBytes > this.limitBytes) this.withoutWriters(() => connection.exec(CHECKPOINT));
    } catch {
      // Another process is writing, or the disk is full. The log keeps every commit, and the next write tries again.
    }
  }

  close(): void {
    this.doorkeeper?.close();
  }

  withoutWriters<Result>(work: () => Result): Result {
    this.doorkeeper ??= new Libsql(this.path, { timeout: WAIT_FOR_WRITERS_MS });
    this.doorkeeper.exec('begin immediate');
    try {
      return work();
    } finally {
      this.doorkeeper.exec('rollback');
    }
  }
}
