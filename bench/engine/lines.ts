import { FOV } from 'rot-js';
import type { TravellerRequest } from '#src/contract/questions/traveller.js';
import type { QuestionRequests } from '#src/contract/questions.js';
import { rulersOf } from '#src/grid/frame.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { type BenchMap, type Pair, randomPairs } from '../maps/bench-map.js';
import { anyWallFace, diceOf, editAt, pointOf } from '../maps/changes.js';
import { mapsNamed } from '../maps/gather-maps.js';
import { usableRows } from '../maps/moving-ai.js';
import type { Row, Section } from '../section.js';
import { ChangingMap } from './changing-map.js';
import { type Finish, layCourse, type Runner, race, runnerOf } from './race.js';
import { targetOver } from './targets.js';

const LINE_MAPS = ['den520d', 'AR0011SR', 'brc202d', 'Paris_0_512', 'maze512-8-0', 'TheFrozenSea', '8room_000'];
const PAIRS = 100;
const ANY = { moves: 'any' } as const;
const ASTAR = { moves: 8, algorithm: 'astar' } as const;
const RANGE = 8;

type Fields = Partial<QuestionRequests['route']>;

export const lines: Section = {
  name: 'lines',
  title: 'Shortest lines',
  async run({ maps, progress }) {
    const results = [];
    for (const { name, map, pairs } of mapsNamed(maps, LINE_MAPS)) {
      progress(`${name}: lines`);
      const [indexed, moves, edited] = [ANY, { moves: 8 } as const, ANY].map((fields) => new ChangingMap(map, fields));
      const runners = [asking(indexed, ANY), asking(moves, { moves: 8 }), asking(moves, ASTAR), afterAnEdit(edited)];
      const [line, route, astar, fresh] = (await race(runners, layCourse(pairs, PAIRS))) as Finish[];
      ensureNoLonger(line, astar);
      results.push({ name, built: indexed.built, line, route, astar, fresh });
    }
    const rows = results.map(
      ({ name, built, line, route, astar, fresh }): Row => ({
        Map: name,
        'Line, µs': line.microseconds,
        '8 moves, µs': route.microseconds,
        'Line after an edit, µs': fresh.microseconds,
        'A*, µs': astar.microseconds,
        'Build, s': built.seconds,
        MB: built.bytes === 0 ? null : built.bytes / 1e6,
      }),
    );
    const slower = results.map(({ line, route }) => line.microseconds / route.microseconds);
    const faster = results.map(({ fresh, astar }) => astar.microseconds / fresh.microseconds);
    const targets = [
      ...targetOver(slower, 'geometric mean', 'Times as long as a route of 8 moves', { atMost: 3 }),
      ...targetOver(faster, 'geometric mean', 'After an edit: times as fast as our A*', { atLeast: 3 }),
    ];
    return { rows, targets };
  },
};

export const bodies: Section = {
  name: 'bodies',
  title: 'Travellers with bodies, and sight',
  async run({ maps, otherMaps, progress }) {
    const robotMap = otherMaps.find(({ map }) => map.units === 'world') ?? otherMaps[0];
    const [gameMap] = mapsNamed(maps, ['AR0011SR']);
    const metre = 1 / rulersOf(liveMapOf(robotMap.map)).world.scale;
    const disc = { units: 'cells', moves: 8, radius: 0.3 * metre } as const;
    const wary = { ...disc, keepAway: { distance: 0.9 * metre, cost: 8 } };
    const cases: [what: string, BenchMap, TravellerRequest, rival: string, Fields, atLeast: number][] = [
      ['A line with a radius of 0.3 m', robotMap, { ...disc, ...ANY }, 'A*', { ...disc, ...ASTAR }, 100],
      ['`keepAway` of 0.9 m', robotMap, wary, 'A*', { ...wary, ...ASTAR }, 20],
      ['A `size` of 2', gameMap, { size: 2 }, 'No `size`', {}, 1 / 1.5],
    ];
    const laps = [];
    for (const [what, { name, map }, fields, rival, theirs, atLeast] of cases) {
      progress(`${name}: ${what}`);
      const ours = new ChangingMap(map, fields);
      const other = new ChangingMap(map, theirs.algorithm ? disc : theirs);
      const course = layCourse(randomPairs((fields.size ? ours : other).surface), PAIRS / 2);
      laps.push({
        what,
        name,
        rival,
        atLeast,
        times: await race([asking(ours, fields), asking(other, theirs)], course),
      });
    }
    laps.push({
      what: `\`visible\` with a range of ${RANGE}`,
      name: gameMap.name,
      rival: 'rot.js',
      atLeast: 1,
      times: await raceSight(gameMap),
    });
    const results = laps.map(({ times, ...lap }) => ({
      ...lap,
      times: (times as Finish[]).map(({ microseconds }) => microseconds),
    }));
    return {
      rows: results.map(({ what, name, rival, times }) => ({
        Work: what,
        Map: name,
        µs: times[0],
        Beside: rival,
        'Its µs': times[1],
      })),
      targets: results.map(({ what, rival, atLeast, times }) => ({
        what: `${what}: times as fast as ${rival}`,
        measured: times[1] / times[0],
        atLeast,
      })),
    };
  },
};

/** The whole question, with its path. */
function asking(map: ChangingMap, fields: Fields, before = (): void => {}): Runner {
  return runnerOf({
    prepare({ from, to }: Pair) {
      before();
      return () => map.ask('route', { from, to, ...fields });
    },
    costOf: ({ cost }) => cost ?? Infinity,
  });
}

/** Each line follows a hole that is dug or filled again, which leaves nothing of the last search to use. */
function afterAnEdit(map: ChangingMap): Runner {
  const [surface, dice] = [map.surface, diceOf(5)];
  map.change(editAt(pointOf(surface, anyWallFace(surface, dice)), 'open'));
  const shape = { type: 'cells', points: [pointOf(surface, anyWallFace(surface, dice))] } as const;
  let turn = 0;
  return asking(map, ANY, () => map.change({ edits: [{ shape, terrain: turn++ % 2 === 0 ? 'open' : 'wall' }] }));
}

function ensureNoLonger(line: Finish, route: Finish): void {
  const wrong = line.laps.find(
    ({ cost }, lap) => !(cost <= route.laps[lap].cost + 1e-6 && cost >= route.laps[lap].cost / 2),
  );
  if (wrong) throw new Error(`The line for ${JSON.stringify(wrong.pair)} costs ${wrong.cost}, which its route belies.`);
}

function raceSight({ map, pairs }: BenchMap): Promise<(Finish | undefined)[]> {
  const ours = new ChangingMap(map);
  const rows = usableRows(ours.surface);
  const theirs = new FOV.PreciseShadowcasting((x, y) => rows[y]?.[x] ?? false);
  const cast = ({ from }: Pair): object[] => {
    const cells: object[] = [];
    theirs.compute(from.x, from.y, RANGE, (x, y) => cells.push({ x, y }));
    return cells;
  };
  const looks = [({ from }: Pair) => ours.ask('visible', { from, range: RANGE }).cells ?? [], cast];
  const runners = looks.map((look) =>
    runnerOf<object[]>({ prepare: (pair) => () => look(pair), costOf: ({ length }) => length }),
  );
  return race(runners, layCourse(pairs, 5 * PAIRS));
}
