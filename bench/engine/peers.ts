import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { UNMETERED } from '#src/base/meter.js';
import type { Surface } from '#src/movement/surface.js';
import { astar } from '#src/search/astar.js';
import { type BenchMap, type Pair, surfaceOf } from '../maps/bench-map.js';
import { mapText, scenarioText } from '../maps/moving-ai.js';
import { spread } from '../measure.js';
import type { Peer, Setup } from '../section.js';
import { checkCost, roundingIn } from './check.js';
import { type Lap, microsecondsALap, type Runner, WARM_UP_MS } from './race.js';
import { cellsOf, type Rival, type Trial } from './trial.js';

/** Peers that have targets of their own are known by their names. */
export const PLAIN_ASTAR = /astar/i;
export const ONLINE_JPS = /online/i;
export const SUBGOAL_HIERARCHY = /sgch/i;
/** These find lines, and take a point for the corner of a cell at its least x and y. */
export const ANY_ANGLE = /polyanya|eps|ehl/i;

const PATIENCE_MS = 60_000;

/** A peer's warm-up is a list of rows, so a run over this many of all lengths first tells how many fill the time. */
const PACE_PAIRS = 10;

/** A peer that has prepared a map, for 8 moves and no cut corners. */
export interface Entrant extends Rival {
  /** `null` when it ran out of time. */
  readonly preparingSeconds: number | null;
}

const entrantsByMap = new WeakMap<BenchMap, Map<Peer, Entrant>>();

/** The peers that are wanted. Each prepares a map once, however many sections race it there. */
export async function entrantsOn(
  benchMap: BenchMap,
  { peers, scratch, progress }: Setup,
  isWanted: (peer: Peer) => boolean = () => true,
): Promise<Entrant[]> {
  const entrants = entrantsByMap.get(benchMap) ?? new Map<Peer, Entrant>();
  entrantsByMap.set(benchMap, entrants);
  for (const peer of peers.filter((each) => isWanted(each) && !entrants.has(each))) {
    progress(`${benchMap.name}: ${peer.name} prepares`);
    entrants.set(peer, await enter(peer, surfaceOf(benchMap.map), await mkdtemp(join(scratch, 'peer-'))));
  }
  return peers.filter(isWanted).map((peer) => entrants.get(peer) as Entrant);
}

export function hasIndex({ name }: Pick<Peer, 'name'>): boolean {
  return ![PLAIN_ASTAR, ONLINE_JPS, ANY_ANGLE].some((kind) => kind.test(name));
}

/**
 * How many times as fast as the fastest of the peers with an index ours is. There is no figure unless all of them
 * finish, as the one that did not might have been the fastest.
 */
export function leadOver(peers: readonly Pick<Peer, 'name'>[], { index, rivals }: Trial): number | undefined {
  const times = peers.filter(hasIndex).map(({ name }) => rivals[name]);
  return times.length > 0 && times.every((time) => time !== null) ? Math.min(...times) / index : undefined;
}

async function enter({ name, program }: Peer, surface: Surface, cwd: string): Promise<Entrant> {
  await mkdir(join(cwd, 'index_data'));
  await writeFile(join(cwd, 'grid.map'), mapText(surface));
  const start = performance.now();
  const isPrepared = await endsInTime(program, ['-pre', './grid.map', 'none'], cwd);
  const preparingSeconds = isPrepared ? (performance.now() - start) / 1000 : null;

  /** The times are by the peer's own clock, which leaves out its start. */
  async function lapsOver(pairs: readonly Pair[]): Promise<Lap[] | undefined> {
    await writeFile(join(cwd, 'grid.map.scen'), scenarioText(surface, 'grid.map', pairs));
    if (!isPrepared || !(await endsInTime(program, ['-run', './grid.map', 'grid.map.scen'], cwd))) return undefined;
    const rows: Record<string, string>[] = parse(await readFile(join(cwd, 'result.csv')), { columns: true });
    return pairs.map((pair, row) => ({
      pair,
      microseconds: Number(rows[row]?.time_cost) / 1000,
      cost: Number(rows[row]?.path_length),
    }));
  }

  let pace: number | undefined;
  const runner: Runner = async (heat, warmUp) => {
    const firstLaps = pace === undefined && warmUp.length > 0 ? await lapsOver(spread(warmUp, PACE_PAIRS)) : [];
    if (firstLaps === undefined) return undefined;
    pace ??= microsecondsALap(firstLaps);
    const length = warmUp.length > 0 ? Math.ceil((1000 * WARM_UP_MS) / pace) : 0;
    const warmUpRows = Array.from({ length }, (_, turn) => warmUp[turn % warmUp.length]);
    const allLaps = await lapsOver([...warmUpRows, ...heat]);
    if (allLaps === undefined) return undefined;
    pace = microsecondsALap(allLaps);
    const laps = allLaps.slice(length);
    for (const lap of ANY_ANGLE.test(name) ? [] : laps) checkLap(name, surface, lap);
    return laps;
  };
  return { name, runner, checksItself: true, preparingSeconds };
}

async function endsInTime(program: string, args: readonly string[], cwd: string): Promise<boolean> {
  try {
    await promisify(execFile)(program, args, { cwd, timeout: PATIENCE_MS, maxBuffer: Infinity });
    return true;
  } catch (error) {
    if ((error as { killed?: boolean }).killed) return false;
    throw error;
  }
}

/** Peers run last in a heat, so an A* search made here is none that is still to be timed. */
function checkLap(name: string, surface: Surface, { pair, cost }: Lap): void {
  const [from, to] = cellsOf(surface, pair);
  const expected = pair.cost ?? astar(surface, from, to, UNMETERED)?.cost ?? Infinity;
  checkCost(name, surface, { from, to, cost: expected }, cost, roundingIn(expected));
}
