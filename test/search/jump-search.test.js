import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { Traveller } from '#src/questions/traveller.js';
import { JumpGrid } from '#src/search/jump-grid.js';
import { Tally } from '#src/search/tally.js';
import { Asker } from '../support/asking.js';
import { drawnMap } from '../support/drawn-map.js';
import { Judge, patchyWorld, property, usableCells } from '../support/judge.js';

property('jumps give the routes of the oracle, also as cells are closed and opened again', 24, function* (random) {
  Object.assign(random.world, { symbols: {}, kind: 'square', moves: 8, corners: 'avoid', units: 'cells' });
  const world = Object.assign(patchyWorld(random, random.pick([12, 40, 70])), { zones: [], links: [] });
  const { rows, ...fields } = world;
  const { map, cache } = new Asker(drawnMap(rows, fields));
  for (let turn = 0; turn < 3; turn++) {
    const request = { avoid: turn === 1 ? [random.shape('cells')] : [] };
    const traveller = new Traveller(map, request, { meter: UNMETERED, limits: STANDARD_LIMITS, cache });
    const { surface } = traveller;
    if (!JumpGrid.suits(surface)) yield 'the surface is not one for jumps';
    const judge = new Judge(world, surface.lattice, request);
    const [from, ...targets] = usableCells(random, surface, 10);
    if (from === undefined) continue;
    for (const [at, cost] of judge.costs(from, targets).entries())
      yield judge.faultIn(traveller.planner(new Tally(), true).route(from, targets[at]), from, targets[at], cost);
  }
});
