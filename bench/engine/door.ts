import { UNMETERED } from '#src/base/meter.js';
import type { Zone } from '#src/grid/features.js';
import type { RouteIndex } from '#src/indexes/route-index.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import type { Surface } from '#src/movement/surface.js';
import { astar } from '#src/search/astar.js';
import { isLegalRoute } from '#src/search/runs.js';
import { type BenchMap, type Pair, surfaceOf } from '../maps/bench-map.js';
import { mean, timed } from '../measure.js';
import type { Row, Section } from '../section.js';
import { checkRoute } from './check.js';
import { layCourse } from './race.js';
import { targetOver } from './targets.js';
import { build, cellsOf } from './trial.js';

const PAIRS = 50;
const WARM_UP_PAIRS = 50;

/** A door spans the passage that the route takes, up to this many cells to each side. */
const DOOR_REACH = 8;

export const door: Section = {
  name: 'door',
  title: 'A door on the route has just closed',
  async run(setup) {
    const rows: Row[] = [];
    const ratios: number[] = [];
    for (const benchMap of setup.maps) {
      setup.progress(`${benchMap.name}: doors`);
      const surface = surfaceOf(benchMap.map);
      const { index } = build(surface);
      const timesOver = (pairs: readonly Pair[]): Times[] =>
        pairs.flatMap((pair) => closeDoor(benchMap, surface, index, pair)).map((each) => timeFirstAnswer(index, each));
      const { heats, warmUp } = layCourse(benchMap.pairs, PAIRS);
      timesOver(warmUp.slice(0, WARM_UP_PAIRS));
      const times = timesOver(heats.flat());
      if (times.length === 0) continue;
      const [detour, search] = [mean(times.map((each) => each.detour)), mean(times.map((each) => each.search))];
      rows.push({ Map: benchMap.name, 'Index, µs': detour, 'A*, µs': search, '× A*': search / detour });
      ratios.push(search / detour);
    }
    const targets = (['geometric mean', 'least'] as const).flatMap((summary) =>
      targetOver(ratios, summary, 'Times as fast as our A*', { atLeast: 5 }),
    );
    return { rows, targets };
  },
};

interface Times {
  readonly detour: number;
  readonly search: number;
}

interface Closed {
  readonly from: number;
  readonly to: number;
  readonly closed: Surface;
}

/** Closes a door halfway along the pair's route, unless it would close on an end. */
function closeDoor({ map }: BenchMap, open: Surface, index: RouteIndex, pair: Pair): Closed[] {
  const [from, to] = cellsOf(open, pair);
  const route = index.route(from, to, UNMETERED);
  const closed = route && surfaceOf(map, { zones: [doorAcross(open, route)] });
  return closed?.isUsable(from) && closed.isUsable(to) ? [{ from, to, closed }] : [];
}

/** As a question does it: the route with the door open, the check that finds it barred, and the detour. */
function firstAnswer(index: RouteIndex, { closed, from, to }: Closed): ReturnType<RouteIndex['detour']> {
  const route = index.route(from, to, UNMETERED);
  return route === undefined || isLegalRoute(closed, route, UNMETERED)
    ? route
    : index.detour(closed, from, to, UNMETERED);
}

function timeFirstAnswer(index: RouteIndex, question: Closed): Times {
  const { closed, from, to } = question;
  const searched = timed(() => astar(closed, from, to, UNMETERED));
  const { ms, result } = timed(() => firstAnswer(index, question));
  const expected = { from, to, cost: searched.result?.cost ?? Infinity };
  checkRoute('A*', closed, expected, searched.result);
  const search = 1000 * searched.ms;
  if (result === 'unaided') return { detour: 1000 * ms + search, search };
  checkRoute('The detour', closed, expected, result);
  return { detour: 1000 * ms, search };
}

/** Along the row or the column through the route's middle waypoint, whichever meets walls sooner. */
function doorAcross(surface: Surface, { waypoints }: CellRoute): Zone {
  const { lattice } = surface;
  const middle = waypoints[waypoints.length >> 1];
  const reach = (offset: number): number => {
    let cells = 0;
    while (cells < DOOR_REACH && surface.isUsable(middle + (cells + 1) * offset)) cells++;
    return cells;
  };
  const offset = reach(-1) + reach(1) < reach(-lattice.stride) + reach(lattice.stride) ? 1 : lattice.stride;
  const [from, to] = [-offset, offset]
    .map((way) => middle + reach(way) * way)
    .map((cell) => ({ x: lattice.xOf(cell), y: lattice.yOf(cell) }));
  return { name: 'door', shape: { type: 'rect', from, to }, blocked: true, active: true, units: 'cells' };
}
