import { UNMETERED } from '#src/base/meter.js';
import { astar } from '#src/search/astar.js';
import type { Pair } from '../maps/bench-map.js';
import { anyUsableCell, diceOf, doorAt, pairsLike } from '../maps/changes.js';
import { mapsNamed } from '../maps/gather-maps.js';
import { spread, timed } from '../measure.js';
import type { Row, Section } from '../section.js';
import { median } from '../service/timing.js';
import { ChangingMap } from './changing-map.js';
import { checkCost } from './check.js';
import { targetOver } from './targets.js';
import { cellsOf } from './trial.js';

const SIDE = 100;
const DOORS = 50;
/** Each has points and doors of its own. The first ones only warm up. */
const [ROUNDS, WARM_UP_ROUNDS] = [9, 2];
const CHECKED_ENTRIES = 11;

type Times = Record<'open' | 'batch' | 'closed', number>;

export const matrix: Section = {
  name: 'matrix',
  title: `A ${SIDE}×${SIDE} matrix`,
  method:
    'The `matrix` question is timed against its 10,000 pairs as `routes` with `pathStyle=none`, and against ' +
    'another matrix after 50 doors have closed. The median of seven rounds on one map counts, so its graph has ' +
    'been used before.',
  async run({ maps, progress }) {
    const rows: Row[] = [];
    const results = mapsNamed(maps, ['AR0011SR', 'Paris_0_512', 'Berlin_0_1024']).map(({ name, map: grid, pairs }) => {
      progress(`${name}: matrix`);
      const map = new ChangingMap(grid);
      const rounds = Array.from({ length: ROUNDS }, (_, round) => playRound(map, pairs, round)).slice(WARM_UP_ROUNDS);
      const [open, batch, closed] = (['open', 'batch', 'closed'] as const).map((time) =>
        median(rounds.map((times) => times[time])),
      );
      rows.push({
        Map: name,
        'Matrix, ms': open,
        'Batch of routes, ms': batch,
        '× batch': batch / open,
        [`After ${DOORS} doors, ms`]: closed,
        'Times as long': closed / open,
      });
      return { lead: batch / open, lag: closed / open };
    });
    const targets = [
      ...targetOver(
        results.map(({ lead }) => lead),
        'least',
        'Times as fast as its routes in a batch',
        { atLeast: 10 },
      ),
      ...targetOver(
        results.map(({ lag }) => lag),
        'most',
        `Times as long right after the ${DOORS}th door`,
        { atMost: 10 },
      ),
    ];
    return { rows, targets };
  },
};

/** Milliseconds for a matrix on the open map, for its pairs as `routes`, and for another once the doors have closed. */
function playRound(map: ChangingMap, scenario: readonly Pair[], round: number): Times {
  const [open, dice] = [map.surface, diceOf(round)];
  const drawn = pairsLike(scenario, open, dice);
  const drawMatrix = (): Matrix => {
    const pairs = Array.from({ length: SIDE }, () => drawn.next().value);
    return { sources: pairs.map(({ from }) => from), targets: pairs.map(({ to }) => to) };
  };
  const times = { open: timeMatrix(map, drawMatrix()) };
  const pairs = pairsOf(drawMatrix());
  const batch = timed(() => map.ask('routes', { pairs, pathStyle: 'none' })).ms;

  const names = Array.from({ length: DOORS }, (_, door) => `door${door}`);
  for (const name of names) map.change({ zones: { [name]: doorAt(open, anyUsableCell(open, dice)) } });
  const closed = timeMatrix(map, drawMatrix());
  map.change({ zones: Object.fromEntries(names.map((name) => [name, null])) });
  return { ...times, batch, closed };
}

type Matrix = Record<'sources' | 'targets', Pair['from'][]>;

function pairsOf({ sources, targets }: Matrix): Pair[] {
  return sources.flatMap((from) => targets.map((to) => ({ from, to })));
}

function timeMatrix(map: ChangingMap, request: Matrix): number {
  const { ms, result } = timed(() => map.ask('matrix', request));
  const [{ surface }, costs] = [map, result.costs.flat()];
  for (const [entry, pair] of spread([...pairsOf(request).entries()], CHECKED_ENTRIES)) {
    const [from, to] = cellsOf(surface, pair);
    const route = surface.isUsable(from) && surface.isUsable(to) ? astar(surface, from, to, UNMETERED) : undefined;
    checkCost('The matrix', surface, { from, to, cost: route?.cost ?? Infinity }, costs[entry] ?? Infinity);
  }
  return ms;
}
