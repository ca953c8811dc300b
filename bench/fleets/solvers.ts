import { execFile } from 'node:child_process';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { surfaceOf } from '../maps/bench-map.js';
import { mapText, scenarioText } from '../maps/moving-ai.js';
import type { Peer, Setup } from '../section.js';
import type { Instance } from './instances.js';

/** By the solver's own clock, which leaves out reading its files and checking its plan. */
export interface Outcome {
  readonly cost: number;
  readonly ms: number;
}

interface Trial {
  readonly agents: number;
  readonly seconds: number;
  readonly seed: number;
}

type Driver = (run: (args: string) => Promise<string>, trial: Trial, cwd: string) => Promise<Outcome>;

const lacam: Driver = async (run, { agents, seconds, seed }, cwd) => {
  await run(`-m grid.map -i grid.scen -N ${agents} -t ${seconds} -s ${seed} -o log.txt -l`);
  const log = await readFile(join(cwd, 'log.txt'), 'utf8');
  return { cost: numberAfter('soc=', log), ms: numberAfter('comp_time=', log) };
};

const lns2: Driver = async (run, { agents, seconds, seed }) => {
  const log = await run(
    `-m grid.map -a grid.scen -k ${agents} -t ${seconds} --seed ${seed} --maxIterations 1000000000`,
  );
  const summary = /^LNS\(.*/m.exec(log)?.[0] ?? '';
  return { cost: numberAfter('solution cost = ', summary), ms: 1000 * numberAfter('runtime = ', summary) };
};

const DRIVERS = { lacam0: lacam, lacam3: lacam, lns2 };

/** Whether a peer is known by its name to plan for many agents. */
export function isSolver({ name }: Peer): boolean {
  return Object.hasOwn(DRIVERS, name);
}

/** Nothing unless the solver was given, and found a plan. */
export async function solveWith(
  name: keyof typeof DRIVERS,
  { map, pairs }: Instance,
  { solvers, scratch }: Setup,
  { seconds, seed = 0 }: { seconds: number; seed?: number },
): Promise<Outcome | undefined> {
  const solver = solvers.find((peer) => peer.name === name);
  if (solver === undefined) return undefined;
  const [cwd, surface] = [await mkdtemp(join(scratch, 'solver-')), surfaceOf(map)];
  await writeFile(join(cwd, 'grid.map'), mapText(surface));
  await writeFile(join(cwd, 'grid.scen'), scenarioText(surface, 'grid.map', pairs));
  const run = async (args: string): Promise<string> =>
    (await promisify(execFile)(solver.program, args.split(' '), { cwd })).stdout;
  const outcome = await DRIVERS[name](run, { agents: pairs.length, seconds, seed }, cwd);
  return outcome.cost > 0 ? outcome : undefined;
}

function numberAfter(label: string, log: string): number {
  return Number(new RegExp(`${label}([\\d.e+]+)`).exec(log)?.[1]);
}
