import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { Lattice } from '#src/grid/lattice.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { equivalentRadius } from '#src/movement/erosion.js';
import { findRegions, regionOf } from '#src/movement/regions.js';
import { survey } from '#src/movement/survey.js';
import { owedIndexes } from '#src/service/indexing/index-keys.js';
import { drawnMap, surfaceOf } from '../support/drawn-map.js';
import { Oracle } from '../support/oracle.js';
import { RandomWorld, seeds } from '../support/random-world.js';

const DIRECTIONS = [0, 1, 2, 3, 4, 5, 6, 7];

/** Collects what `faultsOf` finds wrong on random worlds. */
function holdsToOracle(name, faultsOf) {
  t.test(name, async (t) => {
    const faults = seeds(200).flatMap((seed) => {
      const random = new RandomWorld(seed);
      const { rows, ...fields } = random.world;
      const radius = fields.kind === 'square' && random.oneIn(2) ? 3 * random.random() : 0;
      const map = drawnMap(rows, fields);
      const surface = surfaceOf(map, { radius: equivalentRadius(radius, new Lattice(map)) });
      const oracle = new Oracle(random.world, { units: 'cells', radius });
      const idOf = ({ x, y }) => surface.lattice.cellAt(x, y);
      return faultsOf(surface, oracle, idOf).map(({ x, y }) => ({ seed, x, y }));
    });
    t.same(faults, []);
  });
}

holdsToOracle('terrain, zones and radius give each cell its cost', (surface, oracle, idOf) =>
  [...oracle.byPlace.values()].filter((cell) => surface.costAt(idOf(cell)) !== cell.cost),
);

holdsToOracle('moves and links are legal where the oracle says, seen from either end', (surface, oracle, idOf) =>
  oracle.cells.filter((cell) => {
    if (cell.cost === 0) return false;
    const id = idOf(cell);
    const ends = (isLegal, hops) =>
      [...DIRECTIONS.filter(isLegal).map((direction) => id + surface.lattice.offsetsAt(id)[direction]), ...hops]
        .sort()
        .join();
    const hopExits = surface.hopsFrom(id).map(({ to }) => to);
    const hopEntries = surface.hopsInto(id).map(({ from }) => from);
    const exits = cell.exits
      .map(({ to }) => idOf(to))
      .sort()
      .join();
    const entries = oracle.cells.flatMap((from) => from.exits.filter(({ to }) => to === cell).map(() => idOf(from)));
    return (
      ends((direction) => (surface.movesFrom(id) >> direction) & 1, hopExits) !== exits ||
      ends((direction) => surface.allows(id, direction), hopExits) !== exits ||
      ends((direction) => (surface.movesInto(id) >> direction) & 1, hopEntries) !== entries.sort().join()
    );
  }),
);

holdsToOracle(
  'no move leaves its region, and where all go both ways a region is all joined',
  (surface, oracle, idOf) => {
    const regions = findRegions(surface, UNMETERED);
    const regionAt = (cell) => regionOf(regions, idOf(cell));
    const usable = oracle.cells.filter(({ cost }) => cost > 0);
    const leaky = usable.filter((cell) => cell.exits.some(({ to }) => regionAt(to) !== regionAt(cell)));
    if (surface.hasBans || oracle.links.some(({ oneWay }) => oneWay) || usable.length === 0) return leaky;
    const reached = oracle.costsAfter([usable[0]]);
    return [...leaky, ...usable.filter((cell) => reached.has(cell) !== (regionAt(cell) === 0))];
  },
);

t.test('radii that leave the same cells usable are one radius', async (t) => {
  const lattice = new Lattice({ width: 9, height: 9, kind: 'square' });
  const radii = [0.5, 0.6, Math.SQRT1_2, 0.71, 1.5, 1.51].map((radius) => equivalentRadius(radius, lattice));
  t.same(radii, [0, Math.sqrt(0.5), Math.sqrt(0.5), 1.5, 1.5, Math.sqrt(2.5)]);
  t.notOk(surfaceOf(drawnMap('... ... ...'), { radius: equivalentRadius(Infinity, lattice) }).isUsable(12));
});

t.test("a door does not change the key of the map's index, and a slow area does", async (t) => {
  const shape = { type: 'rect', from: { x: 0, y: 0 }, to: { x: 0, y: 0 } };
  const withZone = (effect) =>
    drawnMap('..', { zones: [{ name: 'z', shape, active: true, units: 'cells', ...effect }] });
  const keyOf = (map) => owedIndexes(liveMapOf(map))[0].key;
  const plain = keyOf(drawnMap('..'));
  t.equal(keyOf(withZone({ blocked: true })), plain);
  t.not(keyOf(withZone({ cost: 2 })), plain);
});

t.test('a survey counts cells and regions', async (t) => {
  const map = drawnMap('..#~ ##.#', { symbols: { '~': { name: 'mud', cost: 2 } } });
  t.same(survey(map), { terrainCells: [3, 4, 1], walkableCells: 4, regions: 3, largestRegion: 2 });
  t.equal(survey({ ...map, moves: 8, corners: 'squeeze' }).regions, 1);
});
