import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { indexKey } from '#src/indexes/index-key.js';
import { defaultProfile } from '#src/movement/profile.js';
import { ask } from '#src/questions/ask.js';
import { Atlas } from '#src/questions/atlas.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import { microsecondsEach, spread } from '../measure.js';
import type { Row, Section } from '../section.js';
import { checkCost } from './check.js';
import { targetOver } from './targets.js';
import { build, cellsOf } from './trial.js';

const SIDE = 100;
const MAPS = 3;
const CONTEXT = { meter: UNMETERED, limits: STANDARD_LIMITS };

export const matrix: Section = {
  name: 'matrix',
  title: `A ${SIDE}×${SIDE} matrix`,
  async run({ maps, progress }) {
    const rows: Row[] = [];
    const ratios = maps.slice(0, MAPS).map((benchMap) => {
      progress(`${benchMap.name}: matrix`);
      const [whole, batch] = timeBothWays(benchMap);
      rows.push({ Map: benchMap.name, 'Matrix, ms': whole, 'Batch of routes, ms': batch, '× batch': batch / whole });
      return batch / whole;
    });
    return { rows, targets: targetOver(ratios, 'least', 'Times as fast as its routes in a batch', { atLeast: 10 }) };
  },
};

/** Milliseconds for the `matrix` question, and for the same pairs as `routes`. */
function timeBothWays({ map, pairs: scenario }: BenchMap): number[] {
  const surface = surfaceOf(map);
  const atlas = new Atlas(map, 1, new Map([[indexKey(defaultProfile(map)), build(surface).buffer]]), () => {});
  const sources = spread(scenario, SIDE).map(({ from }) => from);
  const targets = spread(scenario, SIDE).map(({ to }) => to);
  const pairs = sources.flatMap((from) => targets.map((to) => ({ from, to })));
  const asMatrix = (): (number | null)[][] => ask(atlas, 'matrix', { sources, targets }, CONTEXT).costs;
  const asBatch = (): { cost: number | null }[] => ask(atlas, 'routes', { pairs, pathStyle: 'none' }, CONTEXT).routes;

  const costs = asMatrix().flat();
  for (const [entry, { cost }] of asBatch().entries()) {
    const [from, to] = cellsOf(surface, pairs[entry]);
    checkCost('The matrix', surface, { from, to, cost: cost ?? Infinity }, costs[entry] ?? Infinity);
  }
  return [asMatrix, asBatch].map((question) => microsecondsEach([undefined], question) / 1000);
}
