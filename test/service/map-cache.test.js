import { setImmediate as settle } from 'node:timers/promises';
import t from 'tap';
import { GridShelf } from '#src/service/grid-shelf.js';
import { MapCache } from '#src/service/map-cache.js';

function snapshot(id, revision, mapBytes = 10, shelf = new GridShelf()) {
  const renewed = () => snapshot(id, revision, mapBytes, shelf);
  return { id, revision, mapBytes, shelf, outdated: false, baseKey: 'base', renewed };
}

/** A cache whose reads end when the test says. */
function cacheOf(maxBytes) {
  const reads = [];
  const cache = new MapCache(maxBytes, () => new Promise((resolve, reject) => reads.push({ resolve, reject })));
  return { cache, reads };
}

t.test('many who ask at once share one load', async (t) => {
  const { cache, reads } = cacheOf(100);
  const askers = [cache.get('a'), cache.get('a'), cache.get('a')];
  await settle();
  reads[0].resolve(snapshot('a', 1));
  t.match(await Promise.all([...askers, cache.get('a')]), Array(4).fill({ revision: 1 }));
  t.equal(reads.length, 1);
});

t.test('a slow load does not undo a write', async (t) => {
  const { cache, reads } = cacheOf(100);
  const early = cache.get('a');
  await settle();
  cache.outdate('a', 2);
  cache.put(snapshot('a', 2));
  reads[0].resolve(snapshot('a', 1));
  await early;
  t.equal(cache.held('a').revision, 2);
});

t.test('who asks after a change does not get the load that began before it', async (t) => {
  const { cache, reads } = cacheOf(100);
  cache.get('a');
  await settle();
  cache.outdate('a', 2);
  const late = cache.get('a');
  reads[0].resolve(snapshot('a', 1));
  await settle();
  t.equal(cache.held('a'), undefined);
  reads[1].resolve(undefined);
  t.equal(await late, undefined);
  t.equal(cache.bytes, 0);
});

t.test('a catch-up covers loads that are under way', async (t) => {
  const { cache } = cacheOf(100);
  cache.put(snapshot('held', 1));
  cache.get('loading');
  t.same(cache.idsHeldOrComing, ['held', 'loading']);
});

t.test('a failed load is not remembered', async (t) => {
  const { cache, reads } = cacheOf(100);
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
  const { cache } = cacheOf(100);
  cache.put(snapshot('a', 1));
  cache.put(snapshot('a', 2, 101));
  t.equal(cache.held('a'), undefined);
});

t.test('what is shelved counts, pushes out other maps, and spares the base index longest', async (t) => {
  const { cache } = cacheOf(100);
  const map = snapshot('b', 1);
  cache.put(snapshot('a', 1, 30));
  cache.put(map);
  cache.shelve(map, 'base', new SharedArrayBuffer(40));
  t.same([cache.bytes, cache.ids], [80, ['b', 'a']]);
  cache.shelve(map, 'wide', new SharedArrayBuffer(30));
  t.same([cache.bytes, cache.ids], [80, ['b']]);
  cache.shelve(map, 'wider', new SharedArrayBuffer(35));
  cache.shelve(map, 'widest', new SharedArrayBuffer(91));
  t.same([cache.bytes, [...map.shelf.contents.keys()].sort()], [85, ['base', 'wider']]);
});
