import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { Sql } from '../database.js';
import type { ThreadedConnection } from './threaded-connection.js';

/** Gives out turns, first come first served. Each comes with the way to end it. */
class Turns {
  private last: Promise<void> = Promise.resolve();

  take(): Promise<() => void> {
    return new Promise((give) => {
      this.last = this.last.then(() => new Promise((endTurn) => give(endTurn)));
    });
  }
}

/**
 * One user's share of the connection. A transaction keeps its turn to the end. A lone statement needs it only to be
 * sent, so the thread can work on the next while the event loop deals with the last.
 */
class Lease implements DatabaseConnection {
  private endTransactionTurn: (() => void) | undefined;

  constructor(
    private readonly connection: ThreadedConnection,
    private readonly turns: Turns,
  ) {}

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const endTurn = this.endTransactionTurn ? undefined : await this.turns.take();
    const result = this.connection.run<Row>(query);
    endTurn?.();
    return result;
  }

  streamQuery(): never {
    throw new Error('The store streams no query');
  }

  /** A writer takes the lock at once: SQLite waits for another process then, but not in mid-transaction. */
  async begin(readOnly: boolean): Promise<void> {
    this.endTransactionTurn = await this.turns.take();
    await this.connection.runScript(readOnly ? 'begin' : 'begin immediate');
  }

  async release(): Promise<void> {
    this.endTransactionTurn?.();
  }
}

function driverOf(connection: ThreadedConnection): Driver {
  const turns = new Turns();
  return {
    init: async () => {},
    acquireConnection: async () => new Lease(connection, turns),
    releaseConnection: (lease: Lease) => lease.release(),
    beginTransaction: (lease: Lease, { accessMode }) => lease.begin(accessMode === 'read only'),
    commitTransaction: () => connection.runScript('commit'),
    rollbackTransaction: () => connection.runScript('rollback'),
    destroy: () => connection.close(),
  };
}

export function sqlOver(connection: ThreadedConnection): Sql {
  return new Kysely({
    dialect: {
      createDriver: () => driverOf(connection),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
}
