import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { unpackIndex } from '#src/indexes/index-format.js';
import { CellHierarchy } from '#src/indexes/query/cell-hierarchy.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import type { Surface } from '#src/movement/surface.js';
import { LabelPlanner } from '#src/planners/label-planners.js';
import type { Planner } from '#src/planners/planner.js';
import { astar } from '#src/search/astar.js';
import type { Pair } from '../maps/bench-map.js';
import { timed } from '../measure.js';
import type { Row } from '../section.js';
import { checkCost, checkRoute } from './check.js';
import { type Finish, layCourse, type Runner, race, runnerOf } from './race.js';

/** Few enough for PathFinding.js, which takes a tenth of a second for each on a large map. */
const TIMED_PAIRS = 100;

export interface Built {
  readonly buffer: SharedArrayBuffer;
  readonly planner: LabelPlanner;
  readonly seconds: number;
}

/** Someone else's pathfinder. Its costs are held to our A*'s, unless it checks them itself. */
export interface Rival {
  readonly name: string;
  readonly runner: Runner;
  readonly checksItself?: boolean;
}

/** Microseconds a route, all on the same pairs. */
export interface Trial {
  readonly built: Built;
  readonly index: number;
  readonly astar: number;
  /** By name; `null` for one that did not finish. */
  readonly rivals: Readonly<Record<string, number | null>>;
}

/** Builds an index at the default settings. */
export function build(surface: Surface): Built {
  const { ms, result } = timed(() => buildIndex(surface, { maxBytes: STANDARD_LIMITS.indexBytes }, UNMETERED));
  const { buffer, reason } = result;
  if (buffer === undefined || reason !== undefined) throw new Error(`This map gets no labels to measure: ${reason}.`);
  const planner = new LabelPlanner(new CellHierarchy(unpackIndex(buffer), surface), surface, UNMETERED);
  return { buffer, planner, seconds: ms / 1000 };
}

export function routeBy(planner: Planner, from: number, to: number): CellRoute | undefined {
  const route = planner.route(from, to);
  return typeof route === 'string' ? undefined : route;
}

export function cellsOf({ lattice }: Surface, { from, to }: Pair): [number, number] {
  return [lattice.cellAt(from.x, from.y), lattice.cellAt(to.x, to.y)];
}

/** Races a new index, A* and the rivals. */
export async function runTrial(
  surface: Surface,
  scenario: readonly Pair[],
  rivals: readonly Rival[] = [],
  count = TIMED_PAIRS,
): Promise<Trial> {
  const built = build(surface);
  const runners = [
    ourRunner('The index', surface, (from, to) => routeBy(built.planner, from, to)),
    ourRunner('A*', surface, (from, to) => astar(surface, from, to, UNMETERED)),
    ...rivals.map(({ runner }) => runner),
  ];
  const [byIndex, byAstar, ...byRivals] = await race(runners, layCourse(scenario, count));
  if (!byIndex || !byAstar) throw new Error('Only a rival may give up.');
  holdTo(byAstar, 'The index', surface, byIndex);
  for (const [lane, { name, checksItself }] of rivals.entries()) {
    if (!checksItself) holdTo(byAstar, name, surface, byRivals[lane]);
  }
  return {
    built,
    index: byIndex.microseconds,
    astar: byAstar.microseconds,
    rivals: Object.fromEntries(rivals.map(({ name }, lane) => [name, byRivals[lane]?.microseconds ?? null])),
  };
}

function ourRunner(who: string, surface: Surface, find: (from: number, to: number) => CellRoute | undefined): Runner {
  return runnerOf({
    prepare(pair) {
      const [from, to] = cellsOf(surface, pair);
      return () => find(from, to);
    },
    costOf(route, pair) {
      const [from, to] = cellsOf(surface, pair);
      const cost = route?.cost ?? Infinity;
      checkRoute(who, surface, { from, to, cost }, route);
      return cost;
    },
  });
}

function holdTo(reference: Finish, who: string, surface: Surface, finish: Finish | undefined): void {
  for (const [place, { pair, cost }] of finish?.laps.entries() ?? []) {
    const [from, to] = cellsOf(surface, pair);
    checkCost(who, surface, { from, to, cost: reference.laps[place].cost }, cost);
  }
}

export function columnsOf({ built, index, astar, rivals }: Trial): Row {
  return {
    'Index, µs': index,
    'A*, µs': astar,
    '× A*': astar / index,
    'Build, s': built.seconds,
    MB: built.buffer.byteLength / 1e6,
    ...Object.fromEntries(Object.entries(rivals).map(([name, time]) => [`${name}, µs`, time])),
  };
}
