// More calls at once than there are connections: a crowd is no outage, and an outage is no crowd.
import t from 'tap';
import { gridChange, postgresPlace } from '../store/places.js';
import { needsPostgres, startPostgres } from '../support/postgres.js';
import { startRelay } from '../support/relay.js';
import { door, serve, WALLED } from './running.js';

t.setTimeout(600_000);

const many = (length, call) => Promise.all(Array.from({ length }, call));
const outcomeOf = (call) =>
  call.then(
    () => 'answered',
    ({ code }) => code,
  );

t.test('on PostgreSQL', needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());

  async function distantDatabase(t, delayMs) {
    const [place, relay] = [await postgresPlace(t, server), await startRelay(t, server.port, delayMs)];
    return { place, relay, databaseUrl: place.options.databaseUrl.replace(`:${server.port}/`, `:${relay.port}/`) };
  }

  t.test('500 reads at once, with 30 ms to the database, wait their turn', async (t) => {
    const { databaseUrl } = await distantDatabase(t, 30);
    const { call, must, logs } = await serve(t, { PATHBAKE_DATABASE_URL: databaseUrl });
    await must('PUT', 'town?wait=index', WALLED);
    await must('PUT', 'town/zones/gate', door(3, 4));
    const reader = await serve(t, { PATHBAKE_DATABASE_URL: databaseUrl });
    for (const [which, from] of Object.entries({ cached: call, 'not cached': reader.call })) {
      const replies = await many(500, () => from('GET', '/v1/maps/town/zones'));
      const outcomes = replies.map(({ body }) => body.code ?? body.zones.length);
      t.same(new Set([...outcomes, 'OVERLOADED']), new Set([1, 'OVERLOADED']), which);
    }
    t.notMatch(JSON.stringify([logs, reader.logs]), /store is unavailable/);
  });

  t.test('calls past the end of the queue are OVERLOADED', async (t) => {
    const store = await (await postgresPlace(t, server)).open();
    const outcomes = await many(5000, () => outcomeOf(store.ping()));
    t.same([...new Set(outcomes)], ['answered', 'OVERLOADED']);
  });

  t.test('all who wait for a silent database hear of it with the first', async (t) => {
    const { place, relay, databaseUrl } = await distantDatabase(t, 0);
    const store = await place.open({ databaseUrl });
    await store.commit('town', 0, gridChange());
    await many(20, () => store.ping());
    relay.silence();
    for (const which of ['on open connections', 'on new ones']) {
      // Any that were left to find out in turn would run out of patience, and be OVERLOADED.
      t.same(new Set(await many(500, () => outcomeOf(store.ping()))), new Set(['STORE_UNAVAILABLE']), which);
    }
    relay.mend();
    t.has(await store.head('town'), { revision: 1 });
  });
});
