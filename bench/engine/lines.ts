import { FOV } from 'rot-js';
import type { TravellerRequest } from '#src/contract/questions/traveller.js';
import type { QuestionRequests } from '#src/contract/questions.js';
import { rulersOf } from '#src/grid/frame.js';
import { liveMapOf } from '#src/grid/live-map.js';
import type { Point } from '#src/grid/point.js';
import type { LineRoute } from '#src/lines/line-route.js';
import { type BenchMap, type Pair, randomPairs } from '../maps/bench-map.js';
import { anyWallFace, diceOf, editAt, pointOf } from '../maps/changes.js';
import { mapsNamed } from '../maps/gather-maps.js';
import { usableRows } from '../maps/moving-ai.js';
import type { Row, Section, Setup } from '../section.js';
import { ChangingMap } from './changing-map.js';
import { ANY_ANGLE, entrantsOn } from './peers.js';
import { type Finish, layCourse, type Runner, race, rehearse, runnerOf } from './race.js';
import { ratio, type Summary, targetOver } from './targets.js';

const LINE_MAPS = ['den520d', 'AR0011SR', 'brc202d', 'Paris_0_512', 'maze512-8-0', 'TheFrozenSea', '8room_000'];
const PAIRS = 100;
const ANY = { moves: 'any' } as const;
const ASTAR = { moves: 8, algorithm: 'astar' } as const;
const RANGE = 8;
/** For the compiler; and on a map with no labels, for the landmarks, which the first routes place. */
const REHEARSAL_MS = { code: 500, landmarks: 20_000 };
const TO_CORNER = -0.5;
const LEADS = [
  [/polyanya/i, { 'geometric mean': 10, least: 1 }],
  [/eps/i, { 'geometric mean': 2 }],
] as const;

type Fields = Partial<QuestionRequests['route']>;

export const lines: Section = {
  name: 'lines',
  title: 'Shortest lines',
  method:
    "Lines run between the corners of the scenario's cells, as in the competition. `Line` is the planner's call with " +
    "its path, as the peers' times are. Our other columns are whole questions, without HTTP. Our runners first get " +
    'half a second on other pairs, for the compiler.',
  async run(setup) {
    const results: Awaited<ReturnType<typeof raceLines>>[] = [];
    for (const benchMap of mapsNamed(setup.maps, LINE_MAPS)) results.push(await raceLines(benchMap, setup));
    const slower = results.map(({ question, route }) => question / route);
    const faster = results.map(({ fresh, astar }) => astar / fresh);
    const overPeers = setup.peers.flatMap(({ name }) => {
      const [, bounds = {}] = LEADS.find(([kind]) => kind.test(name)) ?? [];
      const leads = results.map(({ line, peers }) => ratio(peers.get(name), line));
      return (Object.entries(bounds) as [Summary, number][]).flatMap(([summary, atLeast]) =>
        targetOver(leads, summary, `Times as fast as ${name}`, { atLeast }),
      );
    });
    const targets = [
      ...overPeers,
      ...targetOver(slower, 'geometric mean', 'Times as long as a route of 8 moves', { atMost: 3 }),
      ...targetOver(faster, 'geometric mean', 'After an edit: times as fast as our A*', { atLeast: 3 }),
    ];
    return { rows: results.map(({ row }) => row), targets };
  },
};

async function raceLines(benchMap: BenchMap, setup: Setup) {
  const { name, map, pairs } = benchMap;
  const entrants = await entrantsOn(benchMap, setup, (peer) => ANY_ANGLE.test(peer.name));
  setup.progress(`${name}: lines`);
  const [indexed, moves, edited] = [ANY, { moves: 8 } as const, ANY].map((fields) => new ChangingMap(map, fields));
  const { lattice } = moves.surface;
  // Peers differ on what it means to start where two walls touch.
  const isPinched = ({ x, y }: Point): boolean =>
    !moves.surface.isUsable(lattice.cellAt(x - 1, y)) && !moves.surface.isUsable(lattice.cellAt(x, y - 1));
  const course = layCourse(
    pairs.filter(({ from, to }) => !isPinched(from) && !isPinched(to)),
    PAIRS,
  );
  const ours = [
    planning(new ChangingMap(map, ANY)),
    asking(indexed, ANY, TO_CORNER),
    asking(moves, { moves: 8 }),
    asking(moves, ASTAR),
    afterAnEdit(edited),
  ];
  await rehearse(ours, course, REHEARSAL_MS.code);
  const finishes = await race([...ours, ...entrants.map(({ runner }) => runner)], course);
  const [line, question, route, astar, fresh] = finishes as Finish[];
  const peers = new Map(entrants.map((peer, lane) => [peer.name, finishes[ours.length + lane]]));
  ensureAgrees(line, astar, 'A*', (cost, theirs) => cost <= theirs + 2 * Math.SQRT2 && cost >= theirs / 2 - 2);
  for (const [peer, finish] of peers)
    ensureAgrees(line, finish, peer, (cost, theirs) => Math.abs(cost - theirs) < 1e-4);
  const times = new Map([...peers].map(([peer, finish]) => [peer, finish?.microseconds ?? null]));
  const row: Row = {
    Map: name,
    'Line, µs': line.microseconds,
    'As a question, µs': question.microseconds,
    '8 moves, µs': route.microseconds,
    'Line after an edit, µs': fresh.microseconds,
    'A*, µs': astar.microseconds,
    'Build, s': indexed.built.seconds,
    MB: indexed.built.bytes / 1e6 || null,
    ...Object.fromEntries([...times].map(([peer, time]) => [`${peer}, µs`, time])),
  };
  return {
    row,
    line: line.microseconds,
    question: question.microseconds,
    route: route.microseconds,
    astar: astar.microseconds,
    fresh: fresh.microseconds,
    peers: times,
  };
}

export const bodies: Section = {
  name: 'bodies',
  title: 'Travellers with bodies, and sight',
  method:
    'Whole questions are raced, without HTTP. Both sides first get half a second on other pairs, or 20 s where ' +
    'the index has no labels and the first routes place its landmarks. rot.js lists the cells of its precise ' +
    'shadowcasting.',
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
      const runners = [asking(ours, fields), asking(other, theirs)];
      await rehearse(runners, course, ours.built.hasLabels ? REHEARSAL_MS.code : REHEARSAL_MS.landmarks);
      laps.push({ what, name, rival, atLeast, times: await race(runners, course) });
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
function asking(map: ChangingMap, fields: Fields, offset = 0, before = (): void => {}): Runner {
  return runnerOf({
    prepare(pair: Pair) {
      const [from, to] = [pair.from, pair.to].map(({ x, y }) => ({ x: x + offset, y: y + offset }));
      before();
      return () => map.ask('route', { from, to, ...fields });
    },
    costOf: ({ cost }) => cost ?? Infinity,
  });
}

/** It has an index of its own, so that no other runner has just read the same labels. */
function planning({ linePlanner }: ChangingMap): Runner {
  return runnerOf<LineRoute | undefined>({
    prepare(pair) {
      const [from, to] = [pair.from, pair.to].map(({ x, y }) => ({ x: x + TO_CORNER, y: y + TO_CORNER }));
      return () => linePlanner.route(from, to);
    },
    costOf: (line) => line?.cost ?? Infinity,
  });
}

/** Each line follows a hole that is dug or filled again, which leaves nothing of the last search to use. */
function afterAnEdit(map: ChangingMap): Runner {
  const [surface, dice] = [map.surface, diceOf(5)];
  map.change(editAt(pointOf(surface, anyWallFace(surface, dice)), 'open'));
  const shape = { type: 'cells', points: [pointOf(surface, anyWallFace(surface, dice))] } as const;
  let turn = 0;
  return asking(map, ANY, TO_CORNER, () =>
    map.change({ edits: [{ shape, terrain: turn++ % 2 === 0 ? 'open' : 'wall' }] }),
  );
}

function ensureAgrees(
  line: Finish,
  other: Finish | undefined,
  who: string,
  agree: (cost: number, theirs: number) => boolean,
): void {
  for (const [lap, { pair, cost }] of other?.laps.entries() ?? []) {
    const own = line.laps[lap].cost;
    if (!agree(own, cost))
      throw new Error(`The line for ${JSON.stringify(pair)} costs ${own}, and that of ${who} ${cost}.`);
  }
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
