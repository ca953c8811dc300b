import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { unavailable } from '../database.js';
import { DamagedData } from '../store.js';
import { clientConfig } from './client-config.js';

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

/** After a failure the client is dropped, which rolls back, so nothing waits a second time for a silent server. */
function guard(client: pg.PoolClient): PostgresPoolClient {
  let failure: Error | undefined;
  const query = async (text: string, values: unknown[]): Promise<Partial<pg.QueryResult>> => {
    if (failure && text === 'rollback') return { command: 'ROLLBACK', rows: [] };
    if (failure) throw failure;
    try {
      return await client.query(text, values);
    } catch (error) {
      failure = errorOf(error);
      throw failure;
    }
  };
  // The cast leaves out the overload for cursors, which the store does not use.
  return { query: query as unknown as PostgresPoolClient['query'], release: () => client.release(failure) };
}

/** A pool for kysely whose failures are the store's own errors. */
export function guardedPool(url: string): PostgresPool {
  const pool = new pg.Pool({ ...clientConfig(url), max: 4, allowExitOnIdle: true });
  // A broken connection fails its own query or leaves the pool. Unheard, its event would also end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return {
    connect: () => pool.connect().then(guard, (error) => Promise.reject(unavailable('down', error))),
    end: () => pool.end(),
  };
}
