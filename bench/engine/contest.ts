import { UNMETERED } from '#src/base/meter.js';
import type { Surface } from '#src/movement/surface.js';
import { astar } from '#src/search/astar.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import { microsecondsInOnePass, spread } from '../measure.js';
import type { Setup } from '../section.js';
import { checkCost, checkRoute, roundingIn } from './check.js';
import { type PeerResult, PLAIN_ASTAR, type Race, runPeer } from './peers.js';
import { cellsOf, runTrial, TIMED_PAIRS, type Trial } from './trial.js';

const ASTAR_RACE_PAIRS = 50;

/** A map under the competition's rules, 8 moves and no cut corners, as pathbake and each peer solved it. */
export interface Contest {
  readonly surface: Surface;
  readonly trial: Trial;
  /** The same map with 4 moves, tried when it is first wanted. */
  fourMoves(): Trial;
  readonly peers: readonly PeerResult[];
  /** How many times as fast as the fastest peer the index is, with 8 moves and with 4; nothing without a peer. */
  readonly leads: readonly (number | undefined)[];
}

const contests = new WeakMap<BenchMap, Contest>();

/** Held once for each map, however many sections want it. */
export async function contestOn(benchMap: BenchMap, setup: Setup): Promise<Contest> {
  const contest = contests.get(benchMap) ?? (await hold(benchMap, setup));
  contests.set(benchMap, contest);
  return contest;
}

async function hold({ name, map, pairs }: BenchMap, setup: Setup): Promise<Contest> {
  setup.progress(`${name}: 8 moves`);
  const surface = surfaceOf(map);
  const trial = runTrial(surface, pairs, TIMED_PAIRS);
  checkScenario(surface, trial, pairs);
  let withFour: Trial | undefined;
  const fourMoves = (): Trial => {
    withFour ??= runTrial(surfaceOf(map, { moves: 4 }), pairs, TIMED_PAIRS);
    return withFour;
  };
  const peers: PeerResult[] = [];
  for (const peer of setup.peers) {
    setup.progress(`${name}: ${peer.name}`);
    const race = PLAIN_ASTAR.test(peer.name) ? astarRace(surface, trial) : indexRace(surface, [trial, fourMoves()]);
    peers.push(await runPeer(peer, race, setup.scratch));
  }
  return { surface, trial, fourMoves, peers, leads: [0, 1].map((place) => leastLead(peers, place)) };
}

function checkScenario(surface: Surface, { built }: Trial, pairs: BenchMap['pairs']): void {
  for (const pair of pairs) {
    if (pair.cost === undefined) continue;
    const [from, to] = cellsOf(surface, pair);
    const route = built.index.route(from, to, UNMETERED);
    const cost = route?.cost ?? Infinity;
    checkCost('The index', surface, { from, to, cost: pair.cost }, cost, roundingIn(pair.cost));
    checkRoute('The index', surface, { from, to, cost }, route);
  }
}

function astarRace(surface: Surface, { solved }: Trial): Race {
  const pairs = spread(solved, ASTAR_RACE_PAIRS);
  const pass = (): number => microsecondsInOnePass(pairs, ({ from, to }) => astar(surface, from, to, UNMETERED));
  return { surface, pairs, ours: [pass] };
}

function indexRace(surface: Surface, trials: readonly Trial[]): Race {
  const pairs = trials[0].raced;
  const passOf =
    ({ built }: Trial) =>
    (): number =>
      microsecondsInOnePass(pairs, ({ from, to }) => built.index.route(from, to, UNMETERED));
  return { surface, pairs, ours: trials.map(passOf) };
}

function leastLead(peers: readonly PeerResult[], place: number): number | undefined {
  const leads = peers.flatMap(({ peer, route, ours }) =>
    route === null || PLAIN_ASTAR.test(peer.name) ? [] : [route / ours[place]],
  );
  return leads.length > 0 ? Math.min(...leads) : undefined;
}
