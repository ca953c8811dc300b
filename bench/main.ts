import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { churn, churnKinds } from './engine/churn.js';
import { eightMoves } from './engine/eight-moves.js';
import { door, manyFeatures } from './engine/features.js';
import { fourMoves } from './engine/four-moves.js';
import { kinds } from './engine/kinds.js';
import { bodies, lines } from './engine/lines.js';
import { matrix } from './engine/matrix.js';
import { sites } from './engine/sites.js';
import { pictures } from './import/pictures.js';
import { gatherMaps } from './maps/gather-maps.js';
import { isMet, markdownOf } from './report.js';
import type { Peer, Section, Setup } from './section.js';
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
  sites,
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
  soak,
];

const USUAL_SECTIONS = SECTIONS.filter(({ isOnRequest }) => !isOnRequest);
const SECTION_NAMES = SECTIONS.map(({ name }) => name).join(', ');

interface Options {
  readonly peer?: readonly Peer[];
  readonly only?: readonly Section[];
  readonly json?: boolean;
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
    if (section === undefined) throw new InvalidArgumentError(`There is no section "${wanted}". Use ${SECTION_NAMES}.`);
    return section;
  });
  return [...sections, ...named];
}

async function report(sections: readonly Section[], setup: Setup, asJson: boolean): Promise<void> {
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`;
  if (!asJson) process.stdout.write(`${machine}\n\n`);
  const results = [];
  for (const section of sections) {
    const { rows, targets } = await section.run(setup);
    const { name, title } = section;
    results.push({ name, title, rows, targets: targets.map((target) => ({ ...target, met: isMet(target) })) });
    if (!asJson) process.stdout.write(markdownOf(title, { rows, targets }));
  }
  if (asJson) process.stdout.write(`${JSON.stringify({ machine, sections: results }, undefined, 2)}\n`);
}

async function benchmark(paths: string[], { peer = [], only = USUAL_SECTIONS, json = false }: Options): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'pathbake-bench-'));
  try {
    const progress = (message: string): void => void process.stderr.write(`${message}\n`);
    await report(only, { ...(await gatherMaps(paths.map(fromCaller))), peers: peer, scratch, progress }, json);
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
  .option('--peer <name=program>', 'also measure a competition entry; repeatable', withPeer)
  .option('--only <sections>', `some of ${SECTION_NAMES}`, withSections)
  .option('--json', 'print JSON in place of Markdown')
  .action(benchmark)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
