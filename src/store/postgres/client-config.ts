import pg from 'pg';

const CONNECT_TIMEOUT_MS = 3000;
/** No statement handles more than a chunk or a batch of rows, so one that takes this long is stuck. */
const STATEMENT_TIMEOUT_MS = 5000;
/** Our own clock, for a server that has gone silent. */
export const SILENCE_MS = STATEMENT_TIMEOUT_MS + 500;

const SERVER_TIMEOUTS_MS = {
  statement_timeout: STATEMENT_TIMEOUT_MS,
  // A replica that freezes in mid-write must not keep a map locked.
  idle_in_transaction_session_timeout: 30_000,
};

const types = new pg.TypeOverrides();
// Revisions, sizes and checksums are all far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

export function clientConfig(url: string): pg.ClientConfig {
  // pg would read anything else as a database's name, and its error would quote it, password and all.
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Error('the URL must look like postgres://USER:PASSWORD@HOST/DATABASE');
  }
  return {
    connectionString: url,
    fallback_application_name: 'pathbake',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: SILENCE_MS,
    keepAlive: true,
    types,
  };
}

/** A new connection's first query, since PgBouncer refuses these as startup parameters. One that the URL gives wins. */
export async function setServerTimeouts(client: pg.ClientBase): Promise<void> {
  await client.query(
    `select set_config(name, value, false)
     from json_each_text($1) join pg_settings on name = key where source <> 'client'`,
    [SERVER_TIMEOUTS_MS],
  );
}
