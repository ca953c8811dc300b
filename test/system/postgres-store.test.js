import t from 'tap';
import { copyStore } from '#src/store/copy-store.js';
import { openStore } from '#src/store/open-store.js';
import { contentsOf, fill, gridChange, listenTo, postgresPlace, putZone, sqlitePlace } from '../store/places.js';
import { storeContract } from '../store/store-contract.js';
import { eventually } from '../support/eventually.js';
import { needsPostgres, query, startPostgres } from '../support/postgres.js';
import { startRelay } from '../support/relay.js';

const UNAVAILABLE = { code: 'STORE_UNAVAILABLE', status: 503 };
const INDEX = { id: 'town', gridRevision: 1, key: 'k' };

function outageTests(t, server) {
  t.test('a store outlives a restart of the database, and says that it may have missed writes', async (t) => {
    const lines = [];
    const record = (...line) => lines.push(line);
    const place = await postgresPlace(t, server);
    const store = await place.open({ log: { info: record, warn: record } });
    const heard = listenTo(store);
    await store.commit('town', 0, gridChange());
    const release = await store.claimIndex(INDEX);

    await server.stop('immediate');
    await t.rejects(store.ping(), UNAVAILABLE);
    await t.rejects(store.commit('town', 1, gridChange()), UNAVAILABLE);
    await t.resolves(release());
    await t.rejects(store.claimIndex(INDEX), UNAVAILABLE);
    await t.rejects(place.open(), { message: /^Cannot open the PostgreSQL store: connect ECONNREFUSED/ });
    await server.start();

    await eventually('the store is back in touch', () => heard.doubts > 0);
    await (await place.open()).commit('town', 1, putZone('door'));
    await eventually('notices arrive again', () => heard.changes.length > 0);
    t.type(await store.claimIndex(INDEX), 'function');
    t.match(JSON.stringify(lines), /ECONNREFUSED.*connected to PostgreSQL again/);
    t.notMatch(JSON.stringify(lines), new URL(place.options.databaseUrl).password);
  });

  t.test('a silent database is given up on, and what was written meanwhile is caught up with', async (t) => {
    const place = await postgresPlace(t, server);
    const relay = await startRelay(t, server.port);
    const databaseUrl = place.options.databaseUrl.replace(`:${server.port}/`, `:${relay.port}/`);
    const [cutOff, other] = [await place.open({ databaseUrl }), await place.open()];
    const heard = listenTo(cutOff);
    await cutOff.commit('town', 0, gridChange());

    relay.silence();
    await other.commit('town', 1, putZone('door'));
    const onOldConnection = cutOff.commit('town', 2, putZone('gate'));
    const onNewConnection = cutOff.head('town');
    await Promise.all([t.rejects(onOldConnection, UNAVAILABLE), t.rejects(onNewConnection, UNAVAILABLE)]);
    t.same(heard, { changes: [], doubts: 0 });
    relay.mend();

    await eventually('the store is back in touch', () => heard.doubts > 0);
    t.same(await cutOff.revisions(['town']), new Map([['town', 2]]));
  });

  t.test('a write that the server refuses midway changes nothing', async (t) => {
    const place = await postgresPlace(t, server);
    const store = await place.open();
    await fill(store);
    const before = await contentsOf(store);
    await query(
      place.options.databaseUrl,
      `create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
       create trigger no_room before insert on features execute function no_room()`,
    );
    const change = gridChange(undefined, { features: putZone('door').written });
    const { revision } = await store.head('town');
    await t.rejects(store.commit('town', revision, change), { ...UNAVAILABLE, message: /is full/ });
    t.same(await contentsOf(store), before);
  });

  t.test('no mistake in a URL shows its password', async (t) => {
    const at = `127.0.0.1:${server.port}`;
    for (const databaseUrl of [
      `postgres:s3cret@${at}/x`,
      `postgres://nobody:s3cret@${at}/x`,
      `postgres://u:s3cret@${at}typo/x`,
    ]) {
      const error = await openStore({ dataDir: 'unused', databaseUrl }).catch((thrown) => thrown);
      t.has(error, UNAVAILABLE);
      t.notMatch(error.stack + JSON.stringify(error), 's3cret');
    }
  });
}

t.test('on PostgreSQL', needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());
  storeContract(t, (t) => postgresPlace(t, server));
  outageTests(t, server);

  t.test('a copy from SQLite keeps everything, and overwrites nothing', async (t) => {
    const [source, target] = [sqlitePlace(t), await postgresPlace(t, server)];
    const store = await source.open();
    await fill(store);
    t.has(await copyStore(source.options, target.options), { maps: 1, damage: [] });
    t.same(await contentsOf(await target.open()), await contentsOf(store));
    await t.rejects(copyStore(source.options, target.options), { message: /holds maps already/ });
  });
});
