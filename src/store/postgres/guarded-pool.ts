import { setMaxListeners } from 'node:events';
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { Semaphore } from '../../base/semaphore.js';
import { unavailable } from '../database.js';
import { DamagedData } from '../store.js';
import { clientConfig, SILENCE_MS, setServerTimeouts } from './client-config.js';

const CONNECTIONS = 4;
const WAITING_QUERIES = 4096;
/** Longer than it takes to find the server silent, so that an outage is never reported as a crowd. */
const PATIENCE_MS = 2 * SILENCE_MS;

/** SQLSTATE classes that blame the connection or the server, not the query. */
const OUTAGES = /^(08|25|28|3D|40|53|55|57|58)/;
const DISK_FULL = '53100';
const DATA_CORRUPTED = 'XX001';

function errorOf(error: unknown): Error {
  // Whatever the server did not say itself is a lost connection or a time-out.
  if (!(error instanceof pg.DatabaseError)) return unavailable('down', error);
  if (error.code === DISK_FULL) return unavailable('full', error);
  if (error.code === DATA_CORRUPTED) return new DamagedData(`PostgreSQL reports damaged data: ${error.message}.`);
  return OUTAGES.test(error.code ?? '') ? unavailable('down', error) : error;
}

/**
 * A pool for kysely whose failures are the store's own errors. Queries wait at a semaphore, because pg's own queue
 * counts the wait as time taken to connect.
 */
export class GuardedPool implements PostgresPool {
  private readonly pool: pg.Pool;
  private readonly semaphore = new Semaphore({
    places: CONNECTIONS,
    queue: WAITING_QUERIES,
    patienceMs: PATIENCE_MS,
    of: 'calls to the database',
  });
  private outage = newAlarm();

  constructor(url: string) {
    this.pool = new pg.Pool({
      ...clientConfig(url),
      max: CONNECTIONS,
      allowExitOnIdle: true,
      onConnect: setServerTimeouts,
    });
    // A broken connection fails its own query or leaves the pool. Unheard, its event would also end the process.
    this.pool.on('error', () => {});
    this.pool.on('connect', (client) => client.on('error', () => {}));
  }

  connect(): Promise<PostgresPoolClient> {
    return new Promise((lend, refuse) => {
      const lendUntilReleased = async (): Promise<void> => {
        const client = await this.pool.connect().catch((error) => {
          this.noteFailure(error);
          throw unavailable('down', error);
        });
        await new Promise<void>((released) => lend(this.guard(client, released)));
      };
      this.semaphore.pass(lendUntilReleased, this.outage.signal).catch(refuse);
    });
  }

  end(): Promise<void> {
    return this.pool.end();
  }

  /** After a failure the client is dropped, which rolls back, so nothing waits a second time for a silent server. */
  private guard(client: pg.PoolClient, onRelease: () => void): PostgresPoolClient {
    let failure: Error | undefined;
    const query = async (text: string, values: unknown[]): Promise<Partial<pg.QueryResult>> => {
      if (failure && text === 'rollback') return { command: 'ROLLBACK', rows: [] };
      if (failure) throw failure;
      try {
        return await client.query(text, values);
      } catch (error) {
        this.noteFailure(error);
        failure = errorOf(error);
        throw failure;
      }
    };
    const release = (): void => {
      client.release(failure);
      onRelease();
    };
    // The cast leaves out the overload for cursors, which the store does not use.
    return { query: query as unknown as PostgresPoolClient['query'], release };
  }

  /** When the server does not answer, all who wait are told so at once, rather than each finding out in turn. */
  private noteFailure(error: unknown): void {
    if (error instanceof pg.DatabaseError) return;
    this.outage.abort(unavailable('down', error));
    this.outage = newAlarm();
  }
}

function newAlarm(): AbortController {
  const alarm = new AbortController();
  setMaxListeners(WAITING_QUERIES, alarm.signal);
  return alarm;
}
