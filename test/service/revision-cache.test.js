import { setImmediate as settle } from 'node:timers/promises';
import t from 'tap';
import { Cache } from '#src/base/cache.js';
import { joinReclaiming } from '#src/base/reclaim.js';
import { cacheMap, mapKey } from '#src/grid/cached-maps.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { RevisionCache } from '#src/service/revision-cache.js';
import { drawnMap } from '../support/drawn-map.js';
import { eventually } from '../support/eventually.js';

const ROOM = 10_000;
const snapshot = (id, revision, width = 1) => liveMapOf(drawnMap(['.'.repeat(width)]), id, revision);

/** A cache whose reads end when the test says. */
function cacheOf(maxBytes) {
  const reads = [];
  const read = () =>
    new Promise((resolve, reject) => reads.push({ resolve: (map) => resolve(map && { value: map }), reject }));
  const under = new Cache(maxBytes);
  return { cache: new RevisionCache(under, { keyOf: mapKey, keep: cacheMap }, read), reads };
}

t.test('many who ask at once share one load', async (t) => {
  const { cache, reads } = cacheOf(ROOM);
  const askers = [cache.get('a'), cache.get('a'), cache.get('a')];
  await settle();
  reads[0].resolve(snapshot('a', 1));
  t.match(await Promise.all([...askers, cache.get('a')]), Array(4).fill({ revision: 1 }));
  t.equal(reads.length, 1);
});

t.test('a slow load does not undo a write', async (t) => {
  const { cache, reads } = cacheOf(ROOM);
  const early = cache.get('a');
  await settle();
  cache.outdate('a', 2);
  cache.put(snapshot('a', 2));
  reads[0].resolve(snapshot('a', 1));
  await early;
  t.equal(cache.held('a').revision, 2);
});

t.test('who asks after a change does not get the load that began before it', async (t) => {
  const { cache, reads } = cacheOf(ROOM);
  cache.get('a');
  await settle();
  cache.outdate('a', 2);
  const late = cache.get('a');
  reads[0].resolve(snapshot('a', 1));
  await settle();
  t.equal(cache.held('a'), undefined);
  reads[1].resolve(undefined);
  t.equal(await late, undefined);
  t.same(cache.ids, []);
});

t.test('a catch-up covers loads that are under way', async (t) => {
  const { cache } = cacheOf(ROOM);
  cache.put(snapshot('held', 1));
  cache.get('loading');
  t.same(cache.idsHeldOrComing, ['held', 'loading']);
});

t.test('a failed load is not remembered', async (t) => {
  const { cache, reads } = cacheOf(ROOM);
  const first = cache.get('a');
  await settle();
  reads[0].reject(new Error('down'));
  await t.rejects(first, /down/);
  const second = cache.get('a');
  await settle();
  reads[1].resolve(snapshot('a', 1));
  t.match(await second, { revision: 1 });
});

t.test('a revision too large for the cache still replaces the one before', async (t) => {
  const { cache } = cacheOf(ROOM);
  cache.put(snapshot('a', 1));
  cache.put(snapshot('a', 2, ROOM));
  t.equal(cache.held('a'), undefined);
});

t.test('threads are told to forget one that has been deleted, and not one that was never there', async (t) => {
  const forgotten = [];
  const { cache, reads } = cacheOf(ROOM);
  joinReclaiming((key) => forgotten.push(key));
  cache.put(snapshot('gone', 1));
  cache.outdate('gone', 2);
  const asked = [cache.get('unknown'), cache.get('gone')];
  await settle();
  for (const read of reads) read.resolve(undefined);
  t.same(await Promise.all(asked), [undefined, undefined]);
  await eventually('the threads have heard', () => forgotten.includes(mapKey('gone')));
  t.same(forgotten, [mapKey('gone')]);
});
