/** The body of a thread that owns one SQLite connection. libsql is synchronous, so it never runs on the event loop. */
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import Libsql from 'libsql';
import { LRUCache } from 'lru-cache';
import { CHECKPOINT, Checkpointer } from './checkpointer.js';

export interface ConnectionOptions {
  /** A file's path or `file:` URI, or `:memory:`. */
  readonly path: string;
  /** For a connection that writes: the size past which it empties the write-ahead log. */
  readonly checkpointBytes?: number;
}

export interface Statement {
  readonly sql: string;
  /** Left out for a script, which is run for its effect. */
  readonly parameters?: readonly unknown[];
}

export interface Failure {
  readonly code: string;
  readonly message: string;
}

export type Reply = { readonly rows: object[]; readonly changes?: number } | { readonly failure: Failure };

/** A statement gets a reply, in order. After a watch, the thread says 'changed' when another connection has written. */
export type Command = Statement | { readonly watchEveryMs: number } | 'close';

const port = parentPort as MessagePort;
const { path, checkpointBytes } = workerData as ConnectionOptions;
const checkpointer = checkpointBytes ? new Checkpointer(path, checkpointBytes) : undefined;
let connection: Libsql.Database | undefined;
let watching: NodeJS.Timeout | undefined;

// A statement holds a copy of its last parameters, unseen by the garbage collector. Reuse keeps that to one a query.
const statements = new LRUCache<string, Libsql.Statement<unknown[]>>({ max: 64 });

function run({ sql, parameters }: Statement): Reply {
  connection ??= new Libsql(path);
  if (!parameters) {
    // After a full disk, SQLite has rolled back already.
    if (sql !== 'rollback' || connection.inTransaction) connection.exec(sql);
    return { rows: [] };
  }
  const statement = statements.get(sql) ?? connection.prepare(sql);
  statements.set(sql, statement);
  if (statement.reader) return { rows: statement.all(parameters) as object[] };
  return { rows: [], changes: statement.run(parameters).changes };
}

/** Wraps the rows' blobs in views, and returns their buffers, which move to the other thread without a copy. */
function viewBlobs(rows: object[]): ArrayBuffer[] {
  const buffers: ArrayBuffer[] = [];
  for (const row of rows) {
    for (const [column, value] of Object.entries(row)) {
      if (!(value instanceof ArrayBuffer)) continue;
      buffers.push(value);
      Object.assign(row, { [column]: new Uint8Array(value) });
    }
  }
  return buffers;
}

function attempt(statement: Statement): Reply {
  try {
    return statement.sql === CHECKPOINT && checkpointer
      ? checkpointer.withoutWriters(() => run(statement))
      : run(statement);
  } catch (error) {
    const { code = '', message } = error as Partial<Failure> & Error;
    return { failure: { code, message } };
  }
}

/** Polling from here costs an idle service a tenth of what a query from the event loop would. */
function watch(everyMs: number): void {
  let seen = '';
  const look = (): void => {
    const version = JSON.stringify(attempt({ sql: 'pragma data_version', parameters: [] }));
    if (version !== seen) port.postMessage('changed');
    seen = version;
  };
  watching = setInterval(look, everyMs);
}

port.on('message', (command: Command) => {
  if (command === 'close') {
    clearInterval(watching);
    checkpointer?.close();
    connection?.close();
    port.close();
  } else if ('watchEveryMs' in command) {
    watch(command.watchEveryMs);
  } else {
    const reply = attempt(command);
    port.postMessage(reply, 'rows' in reply ? viewBlobs(reply.rows) : []);
    if (connection && !connection.inTransaction) checkpointer?.runIfDue(connection);
  }
});
