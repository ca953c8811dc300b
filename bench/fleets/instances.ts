import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { PlanAnswer, PlanRequest } from '#src/contract/questions/plans.js';
import type { Point } from '#src/grid/point.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import { diceOf } from '../maps/changes.js';
import { withScenario } from '../maps/gather-maps.js';
import { usableRows } from '../maps/moving-ai.js';
import type { Setup } from '../section.js';

/** A map of the MAPF benchmark (Stern et al., 2019), and how many rows of its scenario are agents. */
export type Listing = readonly [map: string, agents: number];

/** Each of its pairs is an agent that has 4 moves. */
export type Instance = BenchMap;

export const STANDARD: readonly Listing[] = [
  ['random-32-32-20', 100],
  ['random-32-32-20', 300],
  ['room-64-64-8', 300],
  ['maze-32-32-4', 100],
  ['den312d', 400],
  ['warehouse-10-20-10-2-1', 400],
  ['warehouse-20-40-10-2-2', 1000],
  ['den520d', 1000],
  ['Paris_1_256', 1000],
];

/** Those whose maps are in the folder that `--mapf` names. */
export async function* instancesOf(
  listings: readonly Listing[],
  { mapf, progress }: Setup,
): AsyncGenerator<Instance, undefined> {
  for (const [name, agents] of listings) {
    const path = mapf && join(mapf, `${name}.map`);
    const isThere = path !== undefined && existsSync(path);
    progress(`${name}: ${isThere ? `${agents} agents` : 'left out, as --mapf names no folder with it'}`);
    if (!isThere) continue;
    const { map, pairs } = await withScenario(path);
    yield { name, map, pairs: pairs.slice(0, agents) };
  }
}

/** The rows of the folder's `least-costs.csv`. */
export async function leastCostsOf({ mapf }: Setup): Promise<{ map: string; agents: number; least: number }[]> {
  const path = mapf && join(mapf, 'least-costs.csv');
  return path && existsSync(path) ? parse(await readFile(path), { columns: true, cast: true }) : [];
}

/** For a map whose open cells are all joined. */
export function withRandomAgents({ name, map }: Instance, count: number): Instance {
  const cells = usableRows(surfaceOf(map)).flatMap((row, y) =>
    row.flatMap((isUsable, x) => (isUsable ? { x, y } : [])),
  );
  const dice = diceOf(count);
  const [starts, goals] = [[...cells], [...cells]];
  const take = (from: Point[]): Point => from.splice(dice(from.length), 1)[0];
  return { name, map, pairs: Array.from({ length: count }, () => ({ from: take(starts), to: take(goals) })) };
}

export function requestFor({ pairs }: Instance, effortMs: number, seed = 0): PlanRequest {
  return { agents: pairs.map(({ from, to }) => ({ from, to })), moves: 4, effortMs, seed };
}

/** The cost of a plan and its lower bound. Throws unless it is sound. */
export function checkPlan({ name, map, pairs }: Instance, answer: PlanAnswer): { cost: number; lowerBound: number } {
  const ensure = (holds: boolean, fault: string): void => {
    if (!holds) throw new Error(`The plan for ${pairs.length} agents on ${name} ${fault}.`);
  };
  ensure(answer.status === 'found', `is missing: ${answer.status}`);
  const rows = usableRows(surfaceOf(map));
  const gap = (one: Point, other: Point): number => Math.abs(one.x - other.x) + Math.abs(one.y - other.y);
  const paths = answer.agents.map(({ path }) => path);
  for (let step = 0; step <= Number(answer.makespan); step++) {
    // A cell is claimed by twice its point, and a move by the sum of its ends.
    const claims = new Set<number>();
    let count = 0;
    for (const path of paths) {
      const [from, to] = [Math.max(step - 1, 0), step].map((at) => path[Math.min(at, path.length - 1)]);
      ensure(gap(from, to) <= 1 && rows[to.y][to.x], 'has an illegal move');
      for (const end of [from, to].slice(1 - gap(from, to))) claims.add((end.y + to.y) * 2 * map.width + end.x + to.x);
      count += 1 + gap(from, to);
    }
    ensure(claims.size === count, 'has a collision');
  }
  const isDone = pairs.every(({ from, to }, at) => gap(from, paths[at][0]) + gap(to, paths[at].at(-1) as Point) === 0);
  ensure(isDone, 'has a path with a wrong end');
  return { cost: paths.reduce((sum, { length }) => sum + length - 1, 0), lowerBound: Number(answer.lowerBound) };
}
