import type { Surface } from '#src/movement/surface.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import type { Row, Section, Setup, Target } from '../section.js';
import { checkCost, checkRoute, roundingIn } from './check.js';
import { PATHFINDING_JS, pathFindingJs } from './pathfinding-js.js';
import { entrantsOn, hasIndex, leadOver, PLAIN_ASTAR, SUBGOAL_HIERARCHY } from './peers.js';
import { ratio, targetOver } from './targets.js';
import { type Built, cellsOf, columnsOf, routeBy, runTrial } from './trial.js';

/** A map's row, and its ratios. One that could not be had is missing. */
interface Result {
  readonly row: Row;
  readonly overPeers?: number;
  readonly overAstar: number;
  readonly overLibrary?: number;
  readonly astarOverLibrary?: number;
  readonly astarTime?: number;
  readonly buildTime?: number;
  readonly bytesACell: number;
}

/** The competition's rules: 8 moves, and no cut corners. */
export const eightMoves: Section = {
  name: 'eight',
  title: 'Routes with 8 moves',
  method:
    "100 pairs of each map's scenario are raced. Every row of the scenario is also walked move by move, and held " +
    "to the cost in its file. PathFinding.js's time leaves out the copying of its grid.",
  async run(setup) {
    const results: Result[] = [];
    for (const benchMap of setup.maps) results.push(await contest(benchMap, setup));
    return { rows: results.map(({ row }) => row), targets: targetsOf(results) };
  },
};

async function contest(benchMap: BenchMap, setup: Setup): Promise<Result> {
  const { name, map, pairs } = benchMap;
  const entrants = await entrantsOn(benchMap, setup, (peer) => hasIndex(peer) || PLAIN_ASTAR.test(peer.name));
  setup.progress(`${name}: 8 moves`);
  const surface = surfaceOf(map);
  const trial = await runTrial(surface, pairs, [pathFindingJs(surface), ...entrants]);
  const { built, index, astar, rivals } = trial;
  checkScenario(surface, built, pairs);

  const hierarchy = entrants.find((entrant) => SUBGOAL_HIERARCHY.test(entrant.name));
  const theirAstar = entrants.find((entrant) => PLAIN_ASTAR.test(entrant.name));
  const overPeers = leadOver(entrants, trial);
  const astarTime = theirAstar && ratio(astar, rivals[theirAstar.name]);
  return {
    row: {
      Map: name,
      ...columnsOf(trial),
      ...(hierarchy && { [`${hierarchy.name} build, s`]: hierarchy.preparingSeconds }),
      ...(entrants.some(hasIndex) && { '× fastest peer': overPeers ?? null }),
      ...(theirAstar && { 'Our A* over theirs': astarTime ?? null }),
    },
    overPeers,
    overAstar: astar / index,
    overLibrary: ratio(rivals[PATHFINDING_JS], index),
    astarOverLibrary: ratio(rivals[PATHFINDING_JS], astar),
    astarTime,
    buildTime: ratio(built.seconds, hierarchy?.preparingSeconds),
    bytesACell: built.buffer.byteLength / (map.width * map.height),
  };
}

function checkScenario(surface: Surface, { planner }: Built, pairs: BenchMap['pairs']): void {
  for (const pair of pairs) {
    if (pair.cost === undefined) continue;
    const [from, to] = cellsOf(surface, pair);
    const route = routeBy(planner, from, to);
    const cost = route?.cost ?? Infinity;
    checkCost('The index', surface, { from, to, cost: pair.cost }, cost, roundingIn(pair.cost));
    checkRoute('The index', surface, { from, to, cost }, route);
  }
}

function targetsOf(results: readonly Result[]): Target[] {
  const all = (figure: Exclude<keyof Result, 'row'>): (number | undefined)[] => results.map((each) => each[figure]);
  const mean = 'geometric mean';
  return [
    ...targetOver(all('overPeers'), mean, 'Index: times as fast as the fastest peer', { atLeast: 3 }),
    ...targetOver(all('overPeers'), 'least', 'Index: times as fast as the fastest peer', { atLeast: 1 }),
    ...targetOver(all('overAstar'), 'least', 'Index: times as fast as our A*', { atLeast: 20 }),
    ...targetOver(all('overLibrary'), mean, 'Index: times as fast as PathFinding.js', { atLeast: 1000 }),
    ...targetOver(all('astarOverLibrary'), mean, 'Our A*: times as fast as PathFinding.js', { atLeast: 5 }),
    ...targetOver(all('astarTime'), mean, 'Our A*: time over that of the C++ A*', { atMost: 1.5 }),
    ...targetOver(all('astarTime'), 'most', 'Our A*: time over that of the C++ A*', { atMost: 1.5 }),
    ...targetOver(all('buildTime'), mean, 'Build: time over that of SGCH', { atMost: 1 }),
    ...targetOver(all('bytesACell'), 'most', 'Index: MB for each million cells', { atMost: 128 }),
  ];
}
