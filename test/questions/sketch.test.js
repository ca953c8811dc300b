import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { sketch } from '#src/questions/sketch.js';
import { Asker } from '../support/asking.js';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const { map, cache } = new Asker(drawnMap(['...#...', '.......', '...#...']));
const sketchOf = (request) => sketch(map, request, { meter: UNMETERED, limits: STANDARD_LIMITS, cache });

t.test('the regions of a disc at any angle end at a door that is too narrow for it', async (t) => {
  const countFor = (radius) => sketchOf({ view: 'regions', moves: 'any', radius }).ground.regions(UNMETERED).count;
  t.same([0.4, 0.9].map(countFor), [1, 2]);
});

t.test('a drawn route ends where `within` and `partial` end it', async (t) => {
  const endOf = (options) => sketchOf({ from: at(0, 1), to: at(6, 1), ...options }).route?.points.at(-1);
  t.same(endOf({ within: 2, inSight: true }), at(4, 1));
  t.same(endOf({ to: at(9, 1), partial: true }), at(6, 1));
});
