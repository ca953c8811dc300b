import t from 'tap';
import { Gauge, UNMETERED } from '#src/base/meter.js';
import { squareMap } from '#src/grid/square-map.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { surfaceOf } from '../support/drawn-map.js';
import { RandomWorld } from '../support/random-world.js';

t.test('a build stops as soon as its pace shows that its allowance will not do', async (t) => {
  const random = new RandomWorld(1);
  const surface = surfaceOf(squareMap(128, () => random.oneIn(10)));
  const leastAllowance = 4e7;
  const work = new Gauge(UNMETERED);
  const options = { maxBytes: 2 ** 30, lines: { radius: 0, cost: 1 }, largestCore: 100, leastAllowance };
  t.match(buildIndex(surface, options, work), { buffer: undefined, reason: /too intricate/ });
  t.ok(work.spent > leastAllowance / 8, 'its size alone did not tell');
  t.ok(work.spent < 0.75 * leastAllowance, `it spent ${work.spent}`);
});
