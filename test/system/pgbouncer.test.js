import { sql } from 'kysely';
import t from 'tap';
import { openDatabase } from '#src/store/open-store.js';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { needsPgBouncer, startPgBouncer } from '../support/pgbouncer.js';
import { needsPostgres, startPostgres } from '../support/postgres.js';
import { door, furnish, furnishings, pathbake, serve } from './running.js';

t.setTimeout(600_000);

const warningsOf = ({ logs }) => logs.filter(({ level }) => level >= 40).map(({ msg }) => msg);

async function timeoutsOf(t, databaseUrl) {
  const database = await openDatabase({ dataDir: 'unused', databaseUrl });
  t.teardown(() => database.close());
  const { rows } = await sql`
    select current_setting('statement_timeout') as statement,
           current_setting('idle_in_transaction_session_timeout') as idle`.execute(database.writer);
  return { database, timeouts: rows[0] };
}

t.test('behind PgBouncer', { ...needsPostgres(), ...needsPgBouncer() }, async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());
  const pooled = async (t, mode) => startPgBouncer(t, await server.newDatabase(), mode);

  t.test('in session mode replicas start, store, hear each other and are backed up', async (t) => {
    const env = { PATHBAKE_DATABASE_URL: await pooled(t, 'session') };
    const [one, other] = await Promise.all([serve(t, env), serve(t, env)]);
    await furnish(one);
    t.has(await other.route('town'), { cost: 10, algorithm: 'index' });
    t.same(await furnishings(other), await furnishings(one));
    await one.must('PUT', 'town/zones/gate', door(3, 4));
    await eventually('the other hears of it', async () => (await other.route('town')).status === 'unreachable');
    t.match(await pathbake(['backup', '--out', newFolder(t)], env), { status: 0, stdout: /Copied 2 maps/ });
    t.same([...warningsOf(one), ...warningsOf(other)], []);
  });

  t.test('the server still ends a statement that is stuck', async (t) => {
    const { database, timeouts } = await timeoutsOf(t, await pooled(t, 'session'));
    t.same(timeouts, { statement: '5s', idle: '30s' });
    const error = await sql`select pg_sleep(60)`.execute(database.reader).catch((thrown) => thrown);
    t.has(error, { code: 'STORE_UNAVAILABLE', cause: { code: '57014' } });
  });

  t.test('transaction mode, which drops notices, is named at the start', async (t) => {
    const service = await serve(t, { PATHBAKE_DATABASE_URL: await pooled(t, 'transaction') });
    t.match(warningsOf(service), [/session mode/]);
  });

  t.test('without it, a time-out in the URL wins', async (t) => {
    const { timeouts } = await timeoutsOf(t, `${await server.newDatabase()}?statement_timeout=2000`);
    t.same(timeouts, { statement: '2s', idle: '30s' });
  });
});
