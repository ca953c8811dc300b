import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { churn, churnKinds } from './engine/churn.js';
import { discs } from './engine/discs.js';
import { eightMoves } from './engine/eight-moves.js';
import { door, manyFeatures } from './engine/features.js';
import { fourMoves } from './engine/four-moves.js';
import { kinds } from './engine/kinds.js';
import { bodies, lines } from './engine/lines.js';
import { matrix } from './engine/matrix.js';
import { places } from './engine/places.js';
import { sites } from './engine/sites.js';
import { firstPlan, leastCost, planCost } from './fleets/plans.js';
import { besidePlan, largeFleet } from './fleets/served-plans.js';
import { isSolver } from './fleets/solvers.js';
import { drawings } from './import/drawings.js';
import { pictures } from './import/pictures.js';
import { gatherMaps } from './maps/gather-maps.js';
import { record } from './record.js';
import { detailsOf, isMet, tableOf, verdictsOf } from './report.js';
import type { Peer, Result, Section, Setup } from './section.js';
import { background } from './service/background.js';
import { batch } from './service/batch.js';
import { coldMap } from './service/cold-map.js';
import { copies } from './service/copies.js';
import { crowds } from './service/crowds.js';
import { largeUpload } from './service/large-upload.js';
import { soak } from './service/soak.js';
import { cycling, neighbours, overload } from './service/stress.js';
import { toggle } from './service/toggle.js';
import { wire } from './service/wire.js';

const SECTIONS: readonly Section[] = [
  eightMoves,
  fourMoves,
  kinds,
  churn,
  churnKinds,
  door,
  manyFeatures,
  matrix,
  lines,
  bodies,
  places,
  sites,
  firstPlan,
  planCost,
  leastCost,
  largeFleet,
  besidePlan,
  discs,
  wire,
  batch,
  coldMap,
  largeUpload,
  toggle,
  background,
  copies,
  neighbours,
  overload,
  cycling,
  crowds,
  pictures,
  drawings,
  soak,
];

const USUAL_SECTIONS = SECTIONS.filter(({ isOnRequest }) => !isOnRequest);
const SECTION_NAMES = SECTIONS.map(({ name }) => name);

interface Options {
  readonly peer?: readonly Peer[];
  readonly mapf?: string;
  readonly only?: readonly Section[];
  readonly json?: boolean;
  readonly save?: string;
}

/** npm runs scripts at the project's root, and says where it was called from. */
function fromCaller(path: string): string {
  return resolve(process.env.INIT_CWD ?? '', path);
}

function withPeer(text: string, peers: readonly Peer[] = []): Peer[] {
  const [, name, program] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Give a name and a program, as in jps=../jps/run.');
  if (!existsSync(fromCaller(program))) throw new InvalidArgumentError('There is no such program.');
  return [...peers, { name, program: fromCaller(program) }];
}

function withSections(names: string, sections: readonly Section[] = []): Section[] {
  const named = names.split(',').map((wanted) => {
    const section = SECTIONS.find(({ name }) => name === wanted);
    if (section === undefined)
      throw new InvalidArgumentError(`There is no section "${wanted}". Use ${SECTION_NAMES.join(', ')}.`);
    return section;
  });
  return [...sections, ...named];
}

async function report(sections: readonly Section[], setup: Setup, { json, save }: Options): Promise<void> {
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`;
  const results = [];
  for (const section of sections) {
    const { name, title, method } = section;
    const result: Result = { name, title, method, machine, ...(await section.run(setup)) };
    results.push({ ...result, targets: result.targets.map((target) => ({ ...target, met: isMet(target) })) });
    if (!json) console.log(`${detailsOf(result)}\n${result.targets.length > 0 ? tableOf(verdictsOf(result)) : ''}\n`);
    if (save) await record(result, fromCaller(save), SECTION_NAMES);
  }
  if (json) console.log(JSON.stringify({ machine, sections: results }, undefined, 2));
}

async function benchmark(paths: string[], options: Options): Promise<void> {
  const { peer = [], mapf, only = USUAL_SECTIONS } = options;
  const [peers, solvers] = [peer.filter((each) => !isSolver(each)), peer.filter(isSolver)];
  const scratch = await mkdtemp(join(tmpdir(), 'pathbake-bench-'));
  try {
    const progress = (message: string): void => void process.stderr.write(`${message}\n`);
    await report(
      only,
      { ...(await gatherMaps(paths.map(fromCaller))), peers, solvers, mapf, scratch, progress },
      options,
    );
  } finally {
    await rm(scratch, { recursive: true });
  }
}

await new Command('npm run bench --')
  .description('Measures pathbake and checks every answer. docs/performance.md has the method.')
  .argument(
    '[maps...]',
    'Moving AI maps, each with its .scen beside it, and maps of other formats (default: generated)',
  )
  .option('--peer <name=program>', 'also measure a competition entry, or lacam0, lacam3 or lns2; repeatable', withPeer)
  .option('--mapf <folder>', 'maps for agents that step, each with its .map.scen, and least-costs.csv', fromCaller)
  .option('--only <sections>', `some of ${SECTION_NAMES.join(', ')}`, withSections)
  .option('--json', 'print JSON in place of Markdown')
  .option('--save <folder>', 'also write the results and the chart into the manual, which is in docs')
  .action(benchmark)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
