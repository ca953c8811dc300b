import t from 'tap';
import { Cache } from '#src/base/cache.js';

const KB = 10_000;

t.test('what was least recently used goes first, but never before what needs it', async (t) => {
  const cache = new Cache(3.5 * KB);
  cache.set('base', 1, { bytes: KB });
  cache.set('other', 2, { bytes: KB });
  cache.set('map', 3, { bytes: KB, needs: ['base'] });
  cache.set('new', 4, { bytes: KB });
  t.same(cache.keys().sort(), ['base', 'map', 'new']);
  cache.delete('base');
  t.same(cache.keys(), ['new']);
});

t.test('what is held goes with its last holder', async (t) => {
  const cache = new Cache();
  cache.set('base', 0, { bytes: KB });
  for (const key of ['a', 'b']) cache.set(key, 1, { bytes: 0, needs: ['base'], holds: ['base'] });
  cache.set('a', 2, { bytes: 0, needs: ['base'], holds: ['base'] });
  cache.delete('b');
  t.same(cache.keys().sort(), ['a', 'base']);
  cache.delete('a');
  t.equal(cache.bytes, 0);
});

t.test('a value is refused when it does not fit with what it needs, and a replaced one is counted anew', async (t) => {
  const cache = new Cache(3 * KB);
  cache.set('base', 0, { bytes: 2 * KB });
  t.equal(cache.set('index', 1, { bytes: KB, needs: ['base'] }), false);
  t.equal(cache.set('orphan', 1, { bytes: 0, needs: ['gone'] }), false);
  const before = cache.bytes;
  cache.set('base', 0, { bytes: KB });
  t.equal(before - cache.bytes, KB);
});
