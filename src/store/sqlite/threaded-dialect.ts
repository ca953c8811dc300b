import {
  type Dialect,
  type Driver,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type TransactionSettings,
} from 'kysely';
import type { ThreadedConnection } from './threaded-connection.js';

/** Lends one connection to one user at a time, first come first served. */
class ThreadedDriver implements Driver {
  private lastTurn: Promise<void> = Promise.resolve();
  private endTurn = (): void => {};

  constructor(private readonly connection: ThreadedConnection) {}

  async init(): Promise<void> {}

  acquireConnection(): Promise<ThreadedConnection> {
    return new Promise((lend) => {
      this.lastTurn = this.lastTurn.then(
        () =>
          new Promise((endTurn) => {
            this.endTurn = endTurn;
            lend(this.connection);
          }),
      );
    });
  }

  async releaseConnection(): Promise<void> {
    this.endTurn();
  }

  /** A writer takes the lock at once. SQLite waits for another process then, but not in mid-transaction. */
  beginTransaction(connection: ThreadedConnection, { accessMode }: TransactionSettings): Promise<void> {
    return connection.runScript(accessMode === 'read only' ? 'begin' : 'begin immediate');
  }

  commitTransaction(connection: ThreadedConnection): Promise<void> {
    return connection.runScript('commit');
  }

  rollbackTransaction(connection: ThreadedConnection): Promise<void> {
    return connection.runScript('rollback');
  }

  destroy(): Promise<void> {
    return this.connection.close();
  }
}

export function threadedDialect(connection: ThreadedConnection): Dialect {
  return {
    createDriver: () => new ThreadedDriver(connection),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
