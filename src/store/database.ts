import type { Kysely } from 'kysely';
import { Refusal } from '../base/refusal.js';
import type { Tables } from './tables.js';
import type { Notice, Watchers } from './watchers.js';

export type Engine = 'sqlite' | 'postgres';
export type Sql = Kysely<Tables>;
export type Release = () => Promise<void>;

export interface StoreLog {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

/** All that differs between SQLite and PostgreSQL. Queries fail with `unavailable` when the database is at fault. */
export interface Database {
  readonly engine: Engine;
  readonly reader: Sql;
  readonly writer: Sql;
  /** Refuses a blob that is known not to fit. */
  ensureRoom(bytes: number): Promise<void>;
  /** Gives unused space back to the disk, in short steps, until the signal aborts. */
  shrink(signal: AbortSignal): Promise<void>;
  /** Tells every listener of a write, if and when its transaction commits. */
  announce(transaction: Sql, notice: Notice): Promise<void>;
  /** Misses no write that commits after it has resolved, or says so. */
  listen(watchers: Watchers): Promise<void>;
  /** Takes a lock that ends with this process, unless it is taken. */
  tryLock(name: string): Promise<Release | undefined>;
  close(): Promise<void>;
}

/** A store that is opened only to be read. Nothing in it is made, locked or changed, whatever its format. */
export interface Source extends Pick<Database, 'engine' | 'reader' | 'close'> {
  /** Fails if what has been read may not be of one moment. */
  ensureSteady(): Promise<void>;
}

const UNAVAILABLE = {
  down: 'The database cannot be used just now. Try again shortly; the service log has the cause.',
  full: 'The disk that holds the maps is full, and nothing was changed. Free some space, then try again.',
} as const;

/** Callers see the message. The cause may name hosts and paths, so only the log gets it. */
export function unavailable(why: keyof typeof UNAVAILABLE, cause: unknown): Refusal {
  return Object.assign(new Refusal('STORE_UNAVAILABLE', UNAVAILABLE[why]), { cause });
}

/** The words of the innermost error. Never the error itself, which may carry a connection's password. */
export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause ? reasonOf(error.cause) : error.message;
}

/** Runs reads that all see one moment. */
export function inSnapshot<Result>(
  { reader }: Database | Source,
  read: (snapshot: Sql) => Promise<Result>,
): Promise<Result> {
  return reader.transaction().setIsolationLevel('repeatable read').setAccessMode('read only').execute(read);
}

/** Well inside both databases' limits on a statement's parameters, and quick to compile. */
export const ROWS_PER_STATEMENT = 500;

export function* batchesOf<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let at = 0; at < rows.length; at += ROWS_PER_STATEMENT) yield rows.slice(at, at + ROWS_PER_STATEMENT);
}
