import type { TravellerRequest } from '#src/contract/questions/traveller.js';
import type { GridMap } from '#src/grid/grid-map.js';
import type { Surface } from '#src/movement/surface.js';
import { type Pair, surfaceOf } from '../maps/bench-map.js';
import { anyCellOf, anyWallFace, diceOf, editAt, pairsLike, pointOf } from '../maps/changes.js';
import { asHexes, withTerrain } from '../maps/generated.js';
import { spread } from '../measure.js';
import type { Row, Section } from '../section.js';
import { ChangingMap } from './changing-map.js';
import { entrantsOn, ONLINE_JPS } from './peers.js';
import { microsecondsALap } from './race.js';
import { columnsOf, runStint, type Stint } from './stint.js';
import { ratio, targetOver } from './targets.js';

const LENGTH = { changes: 2000, routesAfterEach: 20, searches: 400 };
/** Where less is found, the sample that A* is timed on is too small to trust. */
const ENOUGH_FOUND = 1 / 2;
const WARM_UP_PAIRS = 50;
const VARIED_MAPS = 3;

interface Kind {
  readonly name: string;
  readonly vary?: (map: GridMap) => GridMap;
  readonly fields?: TravellerRequest;
}

const KINDS: readonly Kind[] = [
  { name: '4 moves', fields: { moves: 4 } },
  { name: 'Hexes', vary: asHexes },
  { name: 'Terrain costs', vary: withTerrain },
  {
    name: 'A profile with a radius of 1.5',
    vary: (map) => ({ ...map, profiles: [{ name: 'cart', units: 'cells', radius: 1.5 }] }),
    fields: { profile: 'cart' },
  },
];

export const churn: Section = {
  name: 'churn',
  title: 'An edit before every 20 routes',
  method:
    "There are 2,000 edits of 3×3 with no pause: by turns a wall on the last route, and a hole in a wall's face. " +
    '20 new pairs follow each. The time of the edits, of the first question after each and of all routes that are' +
    ' found is divided among those routes. A* answers one pair in 100 on the map as it then is, and online JPS ' +
    'the same pairs on the unedited map. Where under half are found, the run is made anew with a denser sample, to ' +
    'give A* some 400 routes.',
  async run(setup) {
    const rows: Row[] = [];
    const overAstar: number[] = [];
    const overJps: (number | undefined)[] = [];
    for (const benchMap of setup.maps) {
      const [jps] = await entrantsOn(benchMap, setup, ({ name }) => ONLINE_JPS.test(name));
      setup.progress(`${benchMap.name}: edits`);
      const stint = wellSampled(() => new ChangingMap(benchMap.map), benchMap.pairs);
      const laps = await jps?.runner(stint.searched, spread(benchMap.pairs, WARM_UP_PAIRS));
      const theirs = laps ? microsecondsALap(laps) : null;
      const lead = ratio(theirs, stint.microseconds);
      overAstar.push(stint.astar / stint.microseconds);
      overJps.push(lead);
      const peer = jps && { [`${jps.name}, µs`]: theirs, [`× ${jps.name}`]: lead ?? null };
      rows.push({ Map: benchMap.name, Folds: stint.folds, ...columnsOf(stint), ...peer });
    }
    const targets = [
      ...targetOver(overJps, 'geometric mean', 'Times as fast as online JPS on the unedited map', { atLeast: 1 }),
      ...targetOver(overAstar, 'geometric mean', 'Times as fast as our A*', { atLeast: 25 }),
      ...targetOver(overAstar, 'least', 'Times as fast as our A*', { atLeast: 3 }),
    ];
    return { rows, targets };
  },
};

export const churnKinds: Section = {
  name: 'churn-kinds',
  title: 'The same edits, on other kinds of map',
  method: 'This is `churn` on the first three maps, with other rules of movement.',
  async run({ maps, progress }) {
    const rows: Row[] = [];
    const targets = KINDS.flatMap(({ name: kind, vary, fields }) => {
      const ratios = maps.slice(0, VARIED_MAPS).map(({ name, map, pairs }) => {
        progress(`${name}: edits, ${kind}`);
        const stint = wellSampled(() => new ChangingMap(vary?.(map) ?? map, fields), pairs, surfaceOf(map));
        rows.push({ Kind: kind, Map: name, ...columnsOf(stint) });
        return stint.astar / stint.microseconds;
      });
      return targetOver(ratios, 'geometric mean', `${kind}: times as fast as our A*`, { atLeast: 15 });
    });
    return { rows, targets };
  },
};

/** Both runs make the same edits, and ask the same questions. */
function wellSampled(newMap: () => ChangingMap, scenario: readonly Pair[], walls?: Surface): Stint {
  const trial = buildAndDig(newMap(), scenario, LENGTH.searches, walls);
  if (trial.foundShare >= ENOUGH_FOUND) return trial;
  return buildAndDig(newMap(), scenario, LENGTH.searches / trial.foundShare, walls);
}

/** By turns, a wall of 3×3 rises on the last route that was found, and as much is dug out of a wall's face. */
function buildAndDig(map: ChangingMap, scenario: readonly Pair[], searches: number, walls = map.surface): Stint {
  const dice = diceOf(1);
  return runStint(map, {
    ...LENGTH,
    searches,
    pairs: pairsLike(scenario, map.surface, dice),
    changeAt: (turn, last) =>
      last && turn % 2 === 1
        ? editAt(pointOf(walls, anyCellOf(map.surface, last, dice)), 'wall')
        : editAt(pointOf(walls, anyWallFace(walls, dice)), 'open'),
  });
}
