import t from 'tap';
import { Cache } from '#src/base/cache.js';
import { cacheMap, mapKey } from '#src/grid/cached-maps.js';
import { Asker } from '../support/asking.js';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const bytesOf = ({ cache }) => cache.entryAt(mapKey('map')).bytes;
const dots = (count) => ({
  shape: { type: 'cells', points: Array.from({ length: count }, (_, n) => at(n % 50, n % 47)) },
  blocked: true,
});

t.test('a map is charged for its zones by their size, however it came by them', async (t) => {
  const asker = new Asker(drawnMap(Array(50).fill('.'.repeat(50))));
  const bare = bytesOf(asker);
  const small = bytesOf(asker.change({ zones: { a: dots(1), b: dots(1) } }));
  const large = bytesOf(asker.change({ zones: { a: dots(2001) } }));
  t.ok(small > bare);
  t.ok(large - small >= 2000 * 2 * Float64Array.BYTES_PER_ELEMENT, 'at least the coordinates count');

  const cache = new Cache();
  cacheMap(cache, asker.map);
  t.equal(bytesOf({ cache }), large, 'as when it is loaded whole');
  t.equal(bytesOf(asker.change({ zones: { a: null, b: null } })), bare);
});
