import t from 'tap';
import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { cacheMap } from '#src/grid/cached-maps.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { newHoldings, newToken } from '#src/workers/cancellation.js';
import { pack } from '#src/workers/parcel.js';
import perform from '#src/workers/worker.js';
import { callsTo, YARD } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';
import { eventually } from '../support/eventually.js';
import { startApp } from '../support/service.js';

t.test('a thread that has answered for a map lets go of it when it is deleted, and of no other', async (t) => {
  const caches = t.capture(Cache.prototype, 'memo', Cache.prototype.memo);
  const own = new Cache();
  for (const id of ['gone', 'kept']) {
    const input = pack(cacheMap(own, liveMapOf(drawnMap(['..']), id, 1)), own);
    await perform({
      name: 'encode',
      input,
      token: newToken(newHoldings()),
      limits: STANDARD_LIMITS,
      cacheBytes: 2 ** 20,
    });
  }
  const ofThread = caches().findLast(({ receiver }) => receiver !== own).receiver;
  const maps = () =>
    ofThread
      .keys()
      .filter((key) => key.startsWith('map '))
      .sort();
  t.same(maps(), ['map gone', 'map kept']);

  const call = callsTo(await startApp(t));
  await call('PUT', 'gone', YARD);
  await call('DELETE', 'gone');
  await eventually('one has gone', () => maps().length < 2);
  t.same(maps(), ['map kept']);
});
