// Follows the Dockerfile without a Docker engine: each stage is a folder, and the base image is this machine with that
// image's major version of Node, from conda-forge.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));

/** .dockerignore shuts out everything, then names what goes in. */
function buildContext(folder) {
  const [first, ...exceptions] = linesOf('.dockerignore');
  if (first !== '*' || !exceptions.every((line) => line.startsWith('!'))) throw new Error('Unforeseen .dockerignore');
  for (const path of exceptions.map((line) => line.slice(1))) cpSync(path, join(folder, path), { recursive: true });
  return folder;
}

/** The `PATH` of a stage that starts from this image, such as `node:24-bookworm-slim`. */
function pathOfBase(folder, baseImage) {
  const major = /^node:(\d+)/.exec(baseImage)?.[1];
  if (major === undefined) throw new Error(`Unforeseen base image: ${baseImage}`);
  const prefix = join(folder, `node-${major}`);
  const fromCondaForge = ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  if (!existsSync(prefix)) execFileSync('micromamba', [...fromCondaForge, '--prefix', prefix, `nodejs=${major}`]);
  return `${prefix}/bin:${process.env.PATH}`;
}

/** Moves the absolute paths in a command or a setting under a stage's folder. */
const rooted = ({ root }, text) => text.replace(/(?<=^|[ =])\//g, `${root}/`);

const INSTRUCTIONS = {
  WORKDIR(stage, path) {
    stage.cwd = rooted(stage, path);
    mkdirSync(stage.cwd, { recursive: true });
  },
  COPY(stage, text, roots) {
    const [, from = 'context', paths] = /^(?:--from=(\S+) )?(.*)/.exec(text);
    const sources = paths.split(' ');
    const target = sources.pop();
    for (const source of sources) {
      const to = resolve(stage.cwd, target, target.endsWith('/') ? basename(source) : '');
      cpSync(join(roots[from], source), to, { recursive: true, verbatimSymlinks: true });
    }
  },
  RUN: (stage, command) =>
    execFileSync('sh', ['-c', rooted(stage, command)], { cwd: stage.cwd, env: { ...process.env, ...stage.env } }),
  ENV(stage, text) {
    for (const pair of rooted(stage, text).split(' ')) {
      const [name, value] = pair.split('=');
      stage.env[name] = value;
    }
  },
  USER(stage, text) {
    [stage.uid, stage.gid] = text.split(':').map(Number);
  },
  HEALTHCHECK: (stage, text) => Object.assign(stage, { healthCheck: JSON.parse(text.slice(text.indexOf('['))) }),
  ENTRYPOINT: (stage, text) => Object.assign(stage, { entryPoint: JSON.parse(text) }),
  CMD: (stage, text) => Object.assign(stage, { command: JSON.parse(text) }),
  VOLUME: (stage, path) => Object.assign(stage, { volume: path }),
  EXPOSE: (stage, port) => Object.assign(stage, { port: Number(port) }),
};

/** Gives the last stage: its `root`, and all that the Dockerfile says of how to run it. */
export function buildPlainImage(folder) {
  const roots = { context: buildContext(join(folder, 'context')) };
  let stage;
  for (const line of linesOf('Dockerfile')) {
    const [, instruction, text] = /^(\w+) (.*)/.exec(line);
    if (instruction === 'FROM') {
      const name = / AS (\w+)/.exec(text)?.[1] ?? 'image';
      roots[name] = join(folder, name);
      stage = { root: roots[name], env: { PATH: pathOfBase(folder, text) } };
    } else {
      INSTRUCTIONS[instruction](stage, text, roots);
    }
  }
  return stage;
}
