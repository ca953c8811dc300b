import pg from 'pg';

const CONNECT_TIMEOUT_MS = 3000;
/** No statement handles more than a chunk or a batch of rows, so one that takes this long is stuck. */
const STATEMENT_TIMEOUT_MS = 5000;

const types = new pg.TypeOverrides();
// Revisions, sizes and checksums are all far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

export function clientConfig(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'pathbake',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    statement_timeout: STATEMENT_TIMEOUT_MS,
    // Our own clock, for a server that has gone silent.
    query_timeout: STATEMENT_TIMEOUT_MS + 500,
    // A replica that freezes in mid-write must not keep a map locked.
    idle_in_transaction_session_timeout: 30_000,
    keepAlive: true,
    types,
  };
}
