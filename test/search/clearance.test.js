import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { NO_CELL } from '#src/grid/lattice.js';
import { Ground } from '#src/movement/ground.js';
import { wallNear } from '#src/search/clearance.js';
import { Asker } from '../support/asking.js';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const asker = new Asker(drawnMap(['.....', '.....', '...#.', '.....', '.....']));
const point = at(2.2, 2);

t.test('a wall is found beside a lone point', async (t) => {
  const { surface } = Ground.of(asker.map, {}, asker.cache, UNMETERED);
  const wallWithin = (radius) => wallNear(surface, point, point, radius, UNMETERED);
  t.same([0.25, 0.35].map(wallWithin), [NO_CELL, surface.lattice.cellAt(3, 2)]);
});

t.test('over several costs, a line from a point too near a wall to itself costs nothing', async (t) => {
  const traveller = { moves: 'any', radius: 0.4, keepAway: { distance: 1, cost: 2 } };
  t.match(asker.ask('route', { from: point, to: point, ...traveller }), { status: 'found', cost: 0 });
});
