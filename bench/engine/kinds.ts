import type { Link } from '#src/grid/features.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { distanceBetween } from '#src/grid/point.js';
import type { Traits } from '#src/movement/rules.js';
import { type Pair, randomPairs, surfaceOf } from '../maps/bench-map.js';
import { asHexes, caves, city, withTerrain } from '../maps/generated.js';
import type { Row, Section, Setup, Target } from '../section.js';
import { targetOver } from './targets.js';
import { columnsOf, runTrial } from './trial.js';

const VARIED_MAPS = 3;
const PORTALS = 8;
const LARGE_MAP_PAIRS = 30;
const ROBOT_RADIUS_METRES = 0.3;

interface Case {
  readonly name: string;
  readonly map: GridMap;
  readonly traits?: Traits;
  /** Drawn at random unless given. */
  readonly pairs?: readonly Pair[];
}

interface Kind {
  readonly name: string;
  /** How many times as fast as A* the index should be. */
  readonly atLeast: number;
  readonly pairCount?: number;
  cases(setup: Setup): Case[];
}

function varied(setup: Setup, vary: (map: GridMap) => GridMap): Case[] {
  return setup.maps.slice(0, VARIED_MAPS).map((benchMap) => ({ ...benchMap, map: vary(benchMap.map) }));
}

function isWeighted({ map }: Case): boolean {
  return new Set(map.terrains.flatMap(({ cost }) => cost ?? [])).size > 1;
}

/** Portals join the ends of the first few random pairs, each at a quarter of their straight distance. */
function withPortals(map: GridMap): GridMap {
  const links = randomPairs(surfaceOf(map))
    .slice(0, PORTALS)
    .map(({ from, to }, number): Link => {
      const cost = distanceBetween(from, to) / 4;
      return { name: `portal${number}`, from, to, cost, oneWay: false, active: true, units: 'cells' };
    });
  return { ...map, links };
}

const KINDS: readonly Kind[] = [
  { name: 'Hexes', atLeast: 20, cases: (setup) => varied(setup, asHexes) },
  { name: 'Cut corners', atLeast: 20, cases: (setup) => varied(setup, (map) => ({ ...map, corners: 'cut' })) },
  { name: 'Squeezed corners', atLeast: 20, cases: (setup) => varied(setup, (map) => ({ ...map, corners: 'squeeze' })) },
  { name: 'Links', atLeast: 20, cases: (setup) => varied(setup, withPortals) },
  {
    name: 'Weights',
    atLeast: 20,
    cases: (setup) => [...varied(setup, withTerrain), ...setup.otherMaps.filter(isWeighted)],
  },
  {
    name: `A radius of ${ROBOT_RADIUS_METRES} m`,
    atLeast: 50,
    cases: ({ otherMaps }) =>
      otherMaps
        .filter((benchMap) => benchMap.map.units === 'world' && !isWeighted(benchMap))
        .map(({ name, map }) => ({ name, map, traits: { radius: ROBOT_RADIUS_METRES / map.frame.cellSize } })),
  },
  {
    name: '4096×4096',
    atLeast: 20,
    pairCount: LARGE_MAP_PAIRS,
    cases: () => [
      { name: 'caves', map: caves(4096, 256) },
      { name: 'city', map: city(4096) },
    ],
  },
];

export const kinds: Section = {
  name: 'kinds',
  title: 'Other kinds of map',
  method:
    'The first three maps are read as hexes, with the other corner rules, with 8 portals, and with roads (0.5), ' +
    'forest (3) and swamp (5) laid over them. The other maps are taken as they are, and two maps of 4096×4096 are' +
    ' generated.',
  async run(setup) {
    const rows: Row[] = [];
    const targets: Target[] = [];
    for (const kind of KINDS) {
      const ratios: number[] = [];
      for (const { name, map, traits, pairs } of kind.cases(setup)) {
        setup.progress(`${name}: ${kind.name}`);
        const surface = surfaceOf(map, traits);
        const trial = await runTrial(surface, pairs ?? randomPairs(surface), [], kind.pairCount);
        rows.push({ Kind: kind.name, Map: name, ...columnsOf(trial) });
        ratios.push(trial.astar / trial.index);
      }
      targets.push(...targetOver(ratios, 'least', `${kind.name}: times as fast as our A*`, { atLeast: kind.atLeast }));
    }
    return { rows, targets };
  },
};
