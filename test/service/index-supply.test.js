import t from 'tap';
import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Refusal } from '#src/base/refusal.js';
import { allIndexesOf } from '#src/indexes/cached-indexes.js';
import { OWN_SLOT, wantedIndex } from '#src/service/indexing/index-keys.js';
import { IndexSupply } from '#src/service/indexing/index-supply.js';
import { Asker } from '../support/asking.js';
import { drawnMap } from '../support/drawn-map.js';

const MB = 1e6;
const ofSize = (bytes) => async () => ({ buffer: new SharedArrayBuffer(bytes) });

/** A supply for one map, with a cache of 10 MB, whose builds end as each call says. */
function supplyOf() {
  const { map, cache } = new Asker(drawnMap(Array(40).fill('.'.repeat(40))), 'map', new Cache(10 * MB));
  const stored = [];
  const pool = {};
  const supply = new IndexSupply({
    store: {
      holdIndex: async (_head, { slot, note }) => stored.push({ slot, note }),
      heldIndex: async () => undefined,
      findIndex: async () => undefined,
    },
    repository: { cache, maps: { last: () => map } },
    pool,
    metrics: { indexBuilds: { observe() {} } },
    limits: STANDARD_LIMITS,
    log: { info() {}, warn() {}, error() {} },
  });
  const wantedFor = (radius) => (radius ? wantedIndex(map, { radius }) : wantedIndex(map, {}, OWN_SLOT));
  const build = (run, radius) => {
    pool.run = run;
    return supply.build(map, wantedFor(radius), new AbortController().signal);
  };
  const known = (radius) => supply.known(map, wantedFor(radius));
  return { supply, map, pool, build, known, stored, held: () => allIndexesOf(cache, 'map').size };
}

t.test('that no index fits is stored, and that a build broke is not, so that it is tried again', async (t) => {
  const [hopeless, broken] = [supplyOf(), supplyOf()];
  await hopeless.build(async () => ({ reason: 'it is too intricate' }));
  await broken.build(() => Promise.reject(new Error('the thread died')));
  t.same(hopeless.stored, [{ slot: OWN_SLOT, note: 'it is too intricate' }]);
  t.same(broken.stored, []);
  t.match(broken.known(), { state: 'none', reason: 'the build failed' });
});

t.test('a build that found no thread leaves no verdict', async (t) => {
  const { build, known } = supplyOf();
  const overloaded = () => Promise.reject(new Refusal('OVERLOADED', 'The queue is full.'));
  await t.rejects(build(overloaded), { code: 'OVERLOADED' });
  t.equal(known(), undefined);
});

t.test('a map keeps 16 earned indexes beside its own, and lets the oldest go', async (t) => {
  const { build, known, held } = supplyOf();
  await build(ofSize(100));
  for (let radius = 1; radius <= 17; radius++) await build(ofSize(100), radius);
  t.equal(held(), 17);
  t.same(
    [0, 1, 2, 17].map((radius) => known(radius)?.state),
    ['ready', undefined, 'ready', 'ready'],
  );
});

t.test('an earned index that finds no room does not cost the map its own', async (t) => {
  const { build, known } = supplyOf();
  await build(ofSize(4 * MB));
  t.match(await build(ofSize(11 * MB), 1), { state: 'none', reason: 'PATHBAKE_CACHE_MB' });
  t.match(known(), { state: 'ready', bytes: 4 * MB });
});

t.test('an edited copy makes do with the graph of its original, unless its own index is waited for', async (t) => {
  const { supply, map, pool } = supplyOf();
  pool.run = ofSize(100);
  await supply.buildGraph(map, wantedIndex(map, {}, OWN_SLOT), new AbortController().signal);
  const find = (fields, isExact) => supply.find({ ...map, ...fields }, wantedIndex(map, {}, OWN_SLOT), isExact);
  const edits = Float64Array.of(50, 51, 2);
  t.same(await find({ isCopy: true, edits }, false), { state: 'ready', bytes: 100 });
  t.same(
    await Promise.all([find({ isCopy: true, edits }, true), find({ isCopy: true }, false), find({ edits }, false)]),
    [undefined, undefined, undefined],
  );
});
