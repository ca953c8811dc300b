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
const RUNS = 3;
/** A run this long has averaged out its own noise, and is not repeated. */
const LONG_RUN_MICROSECONDS = 1e6;

/** Both are `null` when the peer ran out of time. */
export interface PeerResult {
  readonly peer: Peer;
  /** Microseconds a route, by its own clock. */
  readonly route: number | null;
  readonly preparingSeconds: number | null;
}

/** Prepares the map with `-pre`, then takes the fastest of up to three `-run`s, each of which writes `result.csv`. */
export async function runPeer(
  peer: Peer,
  surface: Surface,
  priced: readonly Priced[],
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
    let route = Infinity;
    for (let run = 0; run < RUNS; run++) {
      await call('-run', './grid.map', 'grid.map.scen');
      route = Math.min(route, readResults(peer, await readFile(join(cwd, 'result.csv')), surface, priced));
      if (route * priced.length > LONG_RUN_MICROSECONDS) break;
    }
    return { peer, route, preparingSeconds };
  } catch (error) {
    if ((error as { killed?: boolean }).killed) return { peer, route: null, preparingSeconds: null };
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
