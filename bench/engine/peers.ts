import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import type { Surface } from '#src/movement/surface.js';
import { mapText, scenarioText } from '../maps/moving-ai.js';
import { mean } from '../measure.js';
import type { Peer } from '../section.js';
import { checkCost, roundingIn } from './check.js';
import type { Priced } from './trial.js';

/** Peers that have targets of their own are known by their names. */
export const PLAIN_ASTAR = /astar/i;
export const SUBGOAL_HIERARCHY = /sgch/i;

const PATIENCE_MS = 60_000;
const LEAST_ROUNDS = 3;
const MOST_ROUNDS = 9;
const ROUNDS_FOR_MS = 4000;

/** The same pairs for a peer and for some of our engines, each of which makes a pass and gives its time. */
export interface Race {
  readonly surface: Surface;
  readonly pairs: readonly Priced[];
  readonly ours: readonly (() => number)[];
}

/** Times are microseconds a route, the peer's by its own clock. Its two are `null` when it ran out of time. */
export interface PeerResult {
  readonly peer: Peer;
  readonly route: number | null;
  readonly preparingSeconds: number | null;
  readonly ours: readonly number[];
}

/**
 * Prepares the map with `-pre`. Then a `-run`, which writes `result.csv`, takes turns with our passes, so that a change
 * in the machine's speed falls on all. The fastest of each counts.
 */
export async function runPeer(
  peer: Peer,
  { surface, pairs: priced, ours }: Race,
  scratch: string,
): Promise<PeerResult> {
  const cwd = await mkdtemp(join(scratch, 'peer-'));
  const call = (...args: string[]): Promise<unknown> =>
    promisify(execFile)(peer.program, args, { cwd, timeout: PATIENCE_MS, maxBuffer: Infinity });
  try {
    await mkdir(join(cwd, 'index_data'));
    await writeFile(join(cwd, 'grid.map'), mapText(surface));
    const pairs = priced.map(({ pair, cost }) => ({ ...pair, cost }));
    await writeFile(join(cwd, 'grid.map.scen'), scenarioText(surface, 'grid.map', pairs));
    const start = performance.now();
    await call('-pre', './grid.map', 'none');
    const preparingSeconds = (performance.now() - start) / 1000;
    const fastest = { route: Infinity, ours: ours.map(() => Infinity) };
    const end = performance.now() + ROUNDS_FOR_MS;
    for (let round = 0; round < LEAST_ROUNDS || (round < MOST_ROUNDS && performance.now() < end); round++) {
      await call('-run', './grid.map', 'grid.map.scen');
      const route = readResults(peer, await readFile(join(cwd, 'result.csv')), surface, priced);
      fastest.route = Math.min(fastest.route, route);
      fastest.ours = ours.map((pass, place) => Math.min(fastest.ours[place], pass()));
    }
    return { peer, preparingSeconds, ...fastest };
  } catch (error) {
    if ((error as { killed?: boolean }).killed) return { peer, route: null, preparingSeconds: null, ours: [] };
    throw error;
  } finally {
    await rm(cwd, { recursive: true });
  }
}

function readResults({ name }: Peer, csv: Buffer, surface: Surface, priced: readonly Priced[]): number {
  const rows: Record<string, string>[] = parse(csv, { columns: true });
  for (const [row, expected] of priced.entries()) {
    checkCost(name, surface, expected, Number(rows[row]?.path_length), roundingIn(expected.cost));
  }
  return mean(rows.map((row) => Number(row.time_cost))) / 1000;
}
