import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { QueryResult } from 'kysely';
import { unavailable } from '../database.js';
import { DamagedData } from '../store.js';
import type { Command, ConnectionOptions, Failure, Reply, Statement } from './connection-thread.js';

/** Result codes that blame the machine, not the query. */
const OUTAGES = /^SQLITE_(BUSY|LOCKED|IOERR|READONLY|CANTOPEN|NOMEM|PROTOCOL|PERM|NOTADB)/;

function errorOf({ code, message }: Failure): Error {
  const cause = Object.assign(new Error(message), { code });
  if (code === 'SQLITE_FULL') return unavailable('full', cause);
  if (code.startsWith('SQLITE_CORRUPT')) return new DamagedData(`The SQLite file is damaged: ${message}.`);
  return OUTAGES.test(code) ? unavailable('down', cause) : cause;
}

/** A SQLite connection on a thread of its own. Statements run in the order given. */
export class ThreadedConnection {
  private readonly thread: Worker;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private onChange = (): void => {};
  private closed = false;

  constructor(workerData: ConnectionOptions) {
    this.thread = new Worker(new URL('./connection-thread.js', import.meta.url), { workerData, execArgv: [] });
    this.thread.on('message', (reply: Reply | 'changed') => {
      if (reply === 'changed') return this.onChange();
      this.waiting.shift()?.(reply);
      if (this.waiting.length === 0 && !this.closed) this.thread.unref();
    });
    this.thread.unref();
  }

  async run<Row>({ sql, parameters }: Statement): Promise<QueryResult<Row>> {
    if (this.closed) throw unavailable('down', 'the store is closed');
    this.thread.ref();
    this.thread.postMessage({ sql, parameters });
    const reply = await new Promise<Reply>((resolve) => this.waiting.push(resolve));
    if ('failure' in reply) throw errorOf(reply.failure);
    return { rows: reply.rows as Row[], numAffectedRows: BigInt(reply.changes ?? 0) };
  }

  async runScript(sql: string): Promise<void> {
    await this.run({ sql });
  }

  /** Calls back soon after any other connection has committed. */
  watch(everyMs: number, onChange: () => void): void {
    this.onChange = onChange;
    this.thread.postMessage({ watchEveryMs: everyMs } satisfies Command);
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    this.thread.ref();
    this.thread.postMessage('close');
    await once(this.thread, 'exit');
  }
}
