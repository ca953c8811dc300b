import { UNMETERED } from '#src/base/meter.js';
import type { Zone } from '#src/grid/features.js';
import type { RouteIndex } from '#src/indexes/route-index.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import type { Surface } from '#src/movement/surface.js';
import { isLegalRoute } from '#src/search/runs.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import { mean, spread, timed } from '../measure.js';
import type { Row, Section } from '../section.js';
import { checkRoute } from './check.js';
import { contestOn } from './contest.js';
import { targetOver } from './targets.js';
import { type Solved, solve } from './trial.js';

const PAIRS = 50;

/** A door spans the passage that the route takes, up to this many cells to each side. */
const DOOR_REACH = 8;

export const door: Section = {
  name: 'door',
  title: 'A door on the route has just closed',
  async run(setup) {
    const rows: Row[] = [];
    const ratios: number[] = [];
    for (const benchMap of setup.maps) {
      const { surface, trial } = await contestOn(benchMap, setup);
      setup.progress(`${benchMap.name}: doors`);
      const { index } = trial.built;
      const doorsFor = (solved: readonly Solved[]): Closed[] =>
        solved.flatMap((each) => closeDoor(benchMap, surface, index, each));
      const chosen = spread(trial.solved, PAIRS);
      // The code is warmed up on other pairs, so the timed ones and their doors are still new.
      for (const each of doorsFor(trial.solved.filter((pair) => !chosen.includes(pair)))) firstAnswer(index, each);
      const times = doorsFor(chosen).map((each) => timeFirstAnswer(index, each));
      if (times.length === 0) continue;
      const [detour, astar] = [mean(times.map((each) => each.detour)), mean(times.map((each) => each.astar))];
      rows.push({ Map: benchMap.name, 'Index, µs': detour, 'A*, µs': astar, '× A*': astar / detour });
      ratios.push(astar / detour);
    }
    const targets = (['geometric mean', 'least'] as const).flatMap((summary) =>
      targetOver(ratios, summary, 'Times as fast as our A*', { atLeast: 5 }),
    );
    return { rows, targets };
  },
};

interface Times {
  readonly detour: number;
  readonly astar: number;
}

interface Closed extends Solved {
  readonly closed: Surface;
}

/** Closes a door halfway along the pair's route, unless it would close on an end. */
function closeDoor({ map }: BenchMap, open: Surface, index: RouteIndex, solved: Solved): Closed[] {
  const route = index.route(solved.from, solved.to, UNMETERED);
  const closed = route && surfaceOf(map, { zones: [doorAcross(open, route)] });
  return closed?.isUsable(solved.from) && closed.isUsable(solved.to) ? [{ ...solved, closed }] : [];
}

/** As a question does it: the route with the door open, the check that finds it barred, and the detour. */
function firstAnswer(index: RouteIndex, { closed, from, to }: Closed): ReturnType<RouteIndex['detour']> {
  const route = index.route(from, to, UNMETERED);
  return route === undefined || isLegalRoute(closed, route, UNMETERED)
    ? route
    : index.detour(closed, from, to, UNMETERED);
}

function timeFirstAnswer(index: RouteIndex, question: Closed): Times {
  const { closed, pair } = question;
  const expected = solve(closed, pair);
  const { ms, result } = timed(() => firstAnswer(index, question));
  if (result === 'unaided') return { detour: 1000 * ms + expected.astar, astar: expected.astar };
  checkRoute('The detour', closed, expected, result);
  return { detour: 1000 * ms, astar: expected.astar };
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
