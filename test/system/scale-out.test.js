import { join } from 'node:path';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { needsPostgres, query, startPostgres } from '../support/postgres.js';
import {
  ACROSS,
  acrossBoth,
  callerOf,
  cell,
  door,
  ferryBetween,
  furnish,
  furnishings,
  openField,
  pathbake,
  serve,
  WALLED,
} from './running.js';

/** Far above the staleness that docs/operating.md states, for a loaded machine, and far below any cache's life. */
const NEWS_MS = 10_000;
const UNAVAILABLE = { status: 503, body: { code: 'STORE_UNAVAILABLE' } };
const BUILDS = 'pathbake_index_build_seconds_count';

t.setTimeout(600_000);

/** Waits for a replica to answer from a revision, without naming it, so that only a notice can bring it there. */
function hearsOf(replica, id, revision) {
  const answer = async () => {
    const found = await replica.route(id);
    return found.revision === revision && found;
  };
  return eventually(`revision ${revision} is heard of`, answer, NEWS_MS);
}

/** What holds of any two processes that share a store. */
function sharingTests(t, one, other) {
  t.test('a write on one reaches the other', async (t) => {
    await one.must('PUT', 'news', WALLED);
    t.has(await other.route('news'), { revision: 1, cost: 10 });
    await one.must('PUT', 'news/zones/north', door(3, 0));
    await one.must('PATCH', 'news', { edits: [{ shape: cell(3, 4), terrain: 'wall' }] });
    t.has(await hearsOf(other, 'news', 3), { status: 'unreachable' });
    await one.must('DELETE', 'news');
    const isGone = async () => (await other.call('POST', '/v1/maps/news/route', ACROSS)).status === 404;
    t.ok(await eventually('the delete is heard of', isGone, NEWS_MS));
  });

  t.test('a copy, a profile and an expiry reach the other, and outlast the original', async (t) => {
    await one.must('PUT', 'level', WALLED);
    await one.must('PUT', 'level/profiles/ghost', { terrain: { wall: { cost: 1 } } });
    await other.must('PUT', 'match?copyOf=level');
    await one.must('DELETE', 'level');
    t.has(await one.route('match', { ...ACROSS, profile: 'ghost' }), { revision: 1, cost: 6 });
    const spill = (y) => ({ ...door(3, y), expiresInMs: 1500 });
    await one.must('PATCH', 'match', { zones: { north: spill(0), south: spill(4) } });
    t.has(await one.route('match'), { revision: 2, status: 'unreachable' });
    for (const replica of [other, one]) t.has(await hearsOf(replica, 'match', 3), { cost: 10 });
  });

  t.test('a site, and a change to one of its maps, reach the other', async (t) => {
    const ask = () => other.call('POST', '/v1/sites/banks/route', acrossBoth('west', 'east'));
    const comes = (what, isIt) => eventually(`${what} is heard of`, async () => isIt((await ask()).body), NEWS_MS);
    for (const id of ['west', 'east']) await one.must('PUT', id, WALLED);
    await one.must('PUT', '/v1/sites/banks', ferryBetween('west', 'east', 1));
    t.has((await ask()).body, { revision: 1, cost: 21 });
    await one.must('PUT', '/v1/sites/banks', ferryBetween('west', 'east', 5));
    t.ok(await comes('the new fare', ({ revision, cost }) => revision === 2 && cost === 25));
    await one.must('PATCH', 'east', { edits: [{ shape: cell(3, 2), terrain: 'open' }] });
    t.ok(await comes('the gap in the wall', ({ revision, cost }) => revision === 2 && cost === 21));
    await one.must('DELETE', 'east');
    t.ok(await comes('the deleted map', ({ code }) => code === 'SITE_INCOMPLETE'));
    await one.must('DELETE', '/v1/sites/banks');
    t.ok(await comes('the deleted site', ({ code }) => code === 'SITE_NOT_FOUND'));
  });

  t.test('racing writers lose no update', async (t) => {
    await one.must('PUT', 'race', openField(12, 4));
    const writes = [one, other].flatMap(({ must }, y) =>
      Array.from({ length: 12 }, (_, x) => [
        must('PUT', `race/zones/z${x}.${y}`, door(x, y)),
        must('PATCH', 'race', { edits: [{ shape: cell(x, y), terrain: 'wall' }] }),
      ]).flat(),
    );
    const revisions = (await Promise.all(writes)).map(({ revision }) => revision);
    t.equal(new Set(revisions).size, 48);
    t.has(await other.must('GET', 'race'), { revision: 49, walkableCells: 24 });
    t.equal((await one.must('GET', 'race/zones')).zones.length, 24);

    const ifUnchanged = ({ url }) =>
      callerOf(url, { 'if-match': '"49"' }).call('PUT', '/v1/maps/race/zones/last', door(0, 3));
    t.same((await Promise.all([one, other].map(ifUnchanged))).map(({ status }) => status).sort(), [201, 412]);
    await one.must('DELETE', 'race');
  });

  t.test('one builds an index and the other loads it', async (t) => {
    // No other map has these cells, and so an index to share.
    await one.must('PUT', 'shared', `${WALLED}.......\n`);
    await Promise.all([one, other].map(({ must }) => must('GET', 'shared?wait=index')));
    for (const { route } of [one, other]) {
      t.has(
        await eventually(
          'the index answers',
          async () => (await route('shared')).algorithm === 'index' && route('shared'),
        ),
        { cost: 10 },
      );
    }
    const builds = [...one.logs, ...other.logs].filter(({ map, msg }) => map === 'shared' && msg === 'built an index');
    t.equal(builds.length, 1);
  });
}

function outageTests(t, server, url, one, other) {
  t.test('a question that names a newer revision makes a replica look again', async (t) => {
    await one.must('PUT', 'unheard?wait=index', WALLED);
    await query(url, `update maps set revision = 2 where id = 'unheard'`);
    t.has(await one.route('unheard'), { revision: 1 }, 'no notice was sent');
    t.has(await one.route('unheard', { ...ACROSS, revision: 2 }), { revision: 2 });
    t.has(await one.call('POST', '/v1/maps/unheard/route', { ...ACROSS, revision: 3 }), { status: 409 });
  });

  t.test('replicas outlive a restart of the database', async (t) => {
    await one.must('PUT', 'cached?wait=index', WALLED);
    await other.route('cached');
    await one.must('PUT', 'cold', WALLED);
    await server.stop();
    for (const { call, route } of [one, other]) {
      t.has(await route('cached'), { revision: 1, cost: 10 });
      const write = await call('PUT', '/v1/maps/cached/zones/north', door(3, 0));
      t.has(write, UNAVAILABLE);
      t.ok(write.headers.has('retry-after'));
      t.has(await call('GET', '/readyz'), UNAVAILABLE);
      t.has(await call('GET', '/healthz'), { status: 200 });
    }
    t.has(await other.call('POST', '/v1/maps/cold/route', ACROSS), UNAVAILABLE);

    // Paused, it cannot be listening yet when the other writes, so only its catch-up can tell it.
    other.child.kill('SIGSTOP');
    await server.start();
    await one.must('PUT', 'cached/zones/north', door(3, 0));
    other.child.kill('SIGCONT');
    t.has(await hearsOf(other, 'cached', 2), { cost: 10 });
    t.has(await other.call('GET', '/readyz'), { status: 200 });
    t.notMatch(JSON.stringify([one.logs, other.logs]), new URL(url).password);
  });
}

t.test('on PostgreSQL', needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());

  t.test('two replicas that start together', async (t) => {
    const env = { PATHBAKE_DATABASE_URL: await server.newDatabase() };
    const [one, other] = await Promise.all([serve(t, env), serve(t, env)]);
    sharingTests(t, one, other);
    outageTests(t, server, env.PATHBAKE_DATABASE_URL, one, other);
    t.test('both stop cleanly', async (t) => t.same(await Promise.all([one.stop(), other.stop()]), [0, 0]));
  });

  t.test('everything survives the way to PostgreSQL, into a backup, and back', async (t) => {
    const [data, backup] = [newFolder(t), join(newFolder(t), 'backup')];
    const onSqlite = await serve(t, { PATHBAKE_DATA: data });
    await furnish(onSqlite);
    const before = await furnishings(onSqlite);
    await onSqlite.stop();

    const [first, second] = [await server.newDatabase(), await server.newDatabase()];
    t.match(await pathbake(['copy', '--data', data, '--to', first]), {
      status: 0,
      stdout: /^Copied 2 maps and 1 site /,
    });
    t.match(await pathbake(['copy', '--data', data, '--to', first]), { status: 1, stderr: /holds maps already/ });
    t.has(await pathbake(['backup', '--out', backup], { PATHBAKE_DATABASE_URL: first }), { status: 0 });
    t.has(await pathbake(['copy', '--data', backup], { PATHBAKE_DATABASE_URL: second }), { status: 0 });

    const replica = await serve(t, { PATHBAKE_DATABASE_URL: second });
    t.same(await furnishings(replica), before);
    t.equal(await replica.metric(BUILDS), 0);
    t.has(await replica.must('PUT', 'gone', WALLED), { revision: 3 });
    t.has(await replica.must('PUT', '/v1/sites/gone', { maps: ['gone'] }), { revision: 3 });
  });
});

t.test('two services on one SQLite folder', async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  sharingTests(t, ...(await Promise.all([serve(t, env), serve(t, env)])));
});

t.test('--processes shares a port and a store, and replaces a process that dies', async (t) => {
  const service = await serve(t, { PATHBAKE_LOG_LEVEL: 'debug' }, ['--processes', '2']);
  const pidsOf = (matches) => [...new Set(service.logs.filter(matches).map(({ pid }) => pid))];
  const listeners = () => pidsOf(({ msg }) => msg.includes('listening at'));
  // The supervisor deals out connections in turn, so each question here takes a new one.
  const ask = () => callerOf(service.url, { connection: 'close' }).route('town');
  const allAnswerFrom = (revision) =>
    eventually(`all answer from revision ${revision}`, async () => {
      for (let turn = 0; turn < 4; turn++) if ((await ask()).revision !== revision) return false;
      return true;
    });

  await eventually('both listen', () => listeners().length === 2);
  await service.must('PUT', 'town', WALLED);
  await allAnswerFrom(1);
  await service.must('PUT', 'town/zones/north', door(3, 0));
  await allAnswerFrom(2);
  t.same(pidsOf(({ path }) => path?.endsWith('/route')).sort(), listeners().sort());

  process.kill(listeners()[0], 'SIGKILL');
  await eventually('a third has started', () => listeners().length === 3);
  await allAnswerFrom(2);
  t.equal(await service.stop(), 0);
  for (const pid of listeners()) t.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
});
