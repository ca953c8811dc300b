import { UNMETERED } from '#src/base/meter.js';
import type { Surface } from '#src/movement/surface.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import type { Setup } from '../section.js';
import { checkCost, checkRoute, roundingIn } from './check.js';
import { type PeerResult, PLAIN_ASTAR, runPeer } from './peers.js';
import { cellsOf, runTrial, TIMED_PAIRS, type Trial } from './trial.js';

/** A map under the competition's rules, 8 moves and no cut corners, as pathbake and each peer solved it. */
export interface Contest {
  readonly surface: Surface;
  readonly trial: Trial;
  readonly peers: readonly PeerResult[];
  /** Microseconds a route, or `undefined` when no peer finished. */
  readonly fastestPeer: number | undefined;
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
  for (const pair of pairs) {
    if (pair.cost === undefined) continue;
    const [from, to] = cellsOf(surface, pair);
    const route = trial.built.index.route(from, to, UNMETERED);
    const cost = route?.cost ?? Infinity;
    checkCost('The index', surface, { from, to, cost: pair.cost }, cost, roundingIn(pair.cost));
    checkRoute('The index', surface, { from, to, cost }, route);
  }
  const peers: PeerResult[] = [];
  for (const peer of setup.peers) {
    setup.progress(`${name}: ${peer.name}`);
    peers.push(await runPeer(peer, surface, PLAIN_ASTAR.test(peer.name) ? trial.solved : trial.raced, setup.scratch));
  }
  const times = peers.flatMap(({ route }) => route ?? []);
  return { surface, trial, peers, fastestPeer: times.length > 0 ? Math.min(...times) : undefined };
}
