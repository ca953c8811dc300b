import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import type { AgentRequest, PlanAnswer, PlanRequest } from '#src/contract/questions/plans.js';
import type { QuestionAnswers, QuestionKind, QuestionRequests } from '#src/contract/questions.js';
import { cacheMap } from '#src/grid/cached-maps.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { distanceBetween, type Point } from '#src/grid/point.js';
import { findRegions, regionOf } from '#src/movement/regions.js';
import { survey } from '#src/movement/survey.js';
import { ask } from '#src/questions/ask.js';
import { type BenchMap, randomPairs, surfaceOf } from '../maps/bench-map.js';
import { diceOf, pointOf } from '../maps/changes.js';
import { mean, timed } from '../measure.js';
import type { Findings, Row, Section, Target } from '../section.js';

const SEEDS = 20;
const ASTAR_ROUTES = 20;
/** In metres, and metres a second. */
const BODIES = [
  { radius: 0.3, speed: 1 },
  { radius: 0.45, speed: 0.8 },
];
/** A map so small that the robots would cover more than this share of its floor gets fewer. */
const MOST_COVER = 0.1;

interface Robot extends AgentRequest {
  readonly from: Point;
  readonly to: Point;
  readonly radius: number;
}

interface Trial {
  readonly ms: number;
  readonly result: PlanAnswer;
}

type Asker = <Kind extends QuestionKind>(kind: Kind, request: QuestionRequests[Kind]) => QuestionAnswers[Kind];

export const discs: Section = {
  name: 'discs',
  title: 'Plans for discs',
  method:
    'The first map in world units gets 20 seeds of random jobs for discs of 0.3 and 0.45 m. First plans are timed without ' +
    'HTTP and with the validator, against the mean of 20 A* routes. The first plan of the process is not counted.',
  async run({ otherMaps, progress }) {
    const robotMap = otherMaps.find(({ map }) => map.units === 'world');
    if (robotMap === undefined) return { rows: [], targets: [] };
    progress(`${robotMap.name}: discs`);
    return measure(robotMap);
  },
};

function measure(benchMap: BenchMap): Findings {
  const { name } = benchMap;
  const site = askerOf(benchMap);
  const astarMs = astarTime(site, benchMap);
  const { room, robotsFor } = jobsOn(benchMap);
  const plan = (request: PlanRequest, asker = site): Trial =>
    timed(() => asker('plan', { units: 'cells', effortMs: 0, ...request }));
  const seeds = [...Array(SEEDS).keys()];
  const [few, many] = [Math.min(30, room), Math.min(100, room)];

  const unrehearsed = plan({ agents: robotsFor(SEEDS, few) });
  const [first, improved, robust] = [{}, { effortMs: undefined }, { robust: true }].map((fields) =>
    seeds.map((seed) => plan({ agents: robotsFor(seed, few), ...fields })),
  );
  const cold = plan({ agents: robotsFor(SEEDS, few) }, askerOf(benchMap));
  const crowded: Trial[] = [];
  const oneMore: Trial[] = [];
  for (const seed of seeds) {
    // The crowd is planned round one more robot, which stands until it gets its job.
    const [newcomer, ...others] = robotsFor(seed, many + 1);
    const standing = { path: [{ ...newcomer.from, t: 0 }], radius: newcomer.radius };
    crowded.push(plan({ agents: others, reserved: [standing] }));
    const reserved = crowded[seed].result.agents.map(({ path }, at) => ({ path, radius: others[at].radius }));
    if (reserved.length > 0) oneMore.push(plan({ agents: [newcomer], reserved, effortMs: undefined }));
  }

  const found = (trials: readonly Trial[]): Trial[] => trials.filter(({ result }) => result.status === 'found');
  const excesses = (trials: readonly Trial[]): number[] =>
    found(trials).map(({ result }) => Number(result.cost) / Number(result.lowerBound));
  const slowest = (trials: readonly Trial[]): number => Math.max(...found(trials).map(({ ms }) => ms)) / astarMs;
  const meanMs = (trials: readonly Trial[]): number => mean(found(trials).map(({ ms }) => ms));
  const rowOf = (work: string, trials: readonly Trial[]): Row => ({
    Map: name,
    Work: work,
    Found: `${found(trials).length} of ${trials.length}`,
    'Mean, ms': meanMs(trials),
    'Most, ms': slowest(trials) * astarMs,
    'A*, ms': astarMs,
    'Cost over `lowerBound`': mean(excesses(trials)),
  });
  const dearer = seeds.map((seed) => Number(robust[seed].result.cost ?? Infinity) / Number(first[seed].result.cost));
  const targets: Target[] = [
    { what: `${few} robots: plans of ${SEEDS}`, measured: found(first).length, atLeast: SEEDS },
    { what: `${few} robots: time in A* routes (most)`, measured: slowest([cold, ...first]), atMost: 10 },
    { what: `${few} robots: cost over \`lowerBound\` (most)`, measured: Math.max(...excesses(first)), atMost: 1.15 },
    { what: `${many} robots: plans of ${SEEDS}`, measured: found(crowded).length, atLeast: SEEDS - 1 },
    { what: `${many} robots: time in A* routes (most)`, measured: slowest(crowded), atMost: 100 },
    { what: 'One new job: time in A* routes (most)', measured: slowest(oneMore), atMost: 1 },
    { what: '`robust`: cost over that without it (most)', measured: Math.max(...dearer), atMost: 1.2 },
  ];
  return {
    rows: [
      rowOf(`${few} robots, the first plan of the process`, [unrehearsed]),
      rowOf(`${few} robots, nothing cached`, [cold]),
      rowOf(`${few} robots`, first),
      rowOf(`${few} robots, default \`effortMs\``, improved),
      rowOf(`${few} robots, \`robust\``, robust),
      rowOf(`${many} robots`, crowded),
      rowOf(`One new job round ${many} paths`, oneMore),
    ],
    targets,
  };
}

/** With an empty cache. Neither discs nor A* use an index. */
function askerOf({ map }: BenchMap): Asker {
  const context = { meter: UNMETERED, limits: STANDARD_LIMITS, cache: new Cache() };
  const live = cacheMap(context.cache, { ...liveMapOf(map, 'map', 1), survey: survey(map) });
  return (kind, request) => ask(live, kind, request, context);
}

/** The mean for the smaller robot with 8 moves, in ms. */
function astarTime(site: Asker, { map }: BenchMap): number {
  const radius = BODIES[0].radius / map.frame.cellSize;
  const times = randomPairs(surfaceOf(map, { radius }))
    .slice(0, 1 + ASTAR_ROUTES)
    .map((pair) => timed(() => site('route', { ...pair, units: 'cells', moves: 8, radius, algorithm: 'astar' })).ms);
  return mean(times.slice(1));
}

/** Draws starts and goals from the largest region in which the larger robot can move. */
function jobsOn({ map }: BenchMap): { room: number; robotsFor(seed: number, count: number): Robot[] } {
  const { cellSize } = map.frame;
  const bodies = BODIES.map(({ radius, speed }) => ({ radius: radius / cellSize, speed: speed / cellSize }));
  const surface = surfaceOf(map, { radius: bodies[1].radius });
  const regions = findRegions(surface, UNMETERED);
  const byRegion = Array.from({ length: regions.count + 1 }, (): number[] => []);
  for (let cell = 0; cell < surface.lattice.size; cell++)
    if (surface.isUsable(cell)) byRegion[regionOf(regions, cell)].push(cell);
  const cells = byRegion.reduce((largest, region) => (region.length > largest.length ? region : largest));

  const robotsFor = (seed: number, count: number): Robot[] => {
    const dice = diceOf(seed);
    const robots: Robot[] = [];
    while (robots.length < count) {
      const [from, to] = [0, 1].map(() => pointOf(surface, cells[dice(cells.length)]));
      const robot = { from, to, ...bodies[robots.length % bodies.length] };
      const overlaps = (other: Robot): boolean =>
        Math.min(distanceBetween(from, other.from), distanceBetween(to, other.to), distanceBetween(other.to, from)) <
        robot.radius + other.radius;
      if (!robots.some(overlaps)) robots.push(robot);
    }
    return robots;
  };
  return {
    room: Math.floor((MOST_COVER * cells.length) / mean(bodies.map(({ radius }) => Math.PI * radius ** 2))),
    robotsFor,
  };
}
