import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import t from 'tap';
import { atPortOf, blocksOf, promisedBy, ROOT } from '../support/manual.js';
import { needs } from '../support/needs.js';
import { newFolder } from '../support/new-folder.js';
import { withoutLoaders } from './running.js';

const EXAMPLES = blocksOf('docs/clients.md', 'ts').map(({ code }) => code);

// What `npm test`, tap and git's hooks put in the environment would tie the commands to this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_config_(local_)?prefix|_?TAP|GIT_|PATHBAKE_)/.test(name)),
);

async function run(cwd, ...command) {
  const { stdout } = await promisify(execFile)(...withoutLoaders(...command), { cwd, env });
  return stdout.trim();
}

/** A repository of the files as they are now, committed or not, with nothing installed or built. */
async function freshClone(t) {
  const clone = newFolder(t);
  const files = await run(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\n').filter((file) => existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(clone, file));
  }
  await run(clone, 'git', 'init');
  await run(clone, 'git', 'add', '.');
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false'].flatMap((is) => ['-c', is]);
  await run(clone, 'git', ...settings, 'commit', '--message', 'Everything');
  return clone;
}

/** Into a folder outside the checkout, so that nothing can be found in its node_modules. */
async function install(t, source) {
  const folder = newFolder(t);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  return folder;
}

async function serve(t, cwd) {
  const args = ['--no', 'pathbake', 'serve', '--port', '0', '--maps', 'node_modules/pathbake/maps'];
  const npx = spawn(...withoutLoaders('npx', ...args), { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface(npx.stdout)) {
    const { msg, pid } = JSON.parse(line);
    if (!msg.includes('listening at')) continue;
    // npx does not pass a signal on.
    t.teardown(() => process.kill(pid) && once(npx, 'close'));
    npx.stdout.resume();
    return /http\S+/.exec(msg)[0];
  }
  throw new Error('`npx pathbake serve` ended before it listened');
}

async function checkInstalled(t, folder) {
  const url = await serve(t, folder);
  for (const path of ['/', '/playground/main.js', '/playground/style.css', '/docs', '/openapi.json']) {
    t.equal((await fetch(url + path)).status, 200, path);
  }
  const { maps } = await (await fetch(`${url}/v1/maps`)).json();
  t.equal(maps.length, 11, 'its workers read every kind of sample');
  t.match(await (await fetch(`${url}/v1/maps/town?wait=index`)).json(), { index: { state: 'ready' } });

  for (const [index, code] of EXAMPLES.entries()) {
    const { outputFiles } = await build({ stdin: { contents: atPortOf(url, code), loader: 'ts' }, write: false });
    writeFileSync(join(folder, `${index}.js`), outputFiles[0].text);
    t.equal(
      await run(folder, process.execPath, `${index}.js`),
      promisedBy(code),
      `example ${index + 1} gets its route`,
    );
  }
}

async function checkExports(t, folder) {
  const exportsOf = (name) =>
    run(
      folder,
      process.execPath,
      '--input-type=module',
      '-e',
      `console.log(Object.keys(await import('${name}')).join())`,
    );
  t.same([await exportsOf('pathbake'), await exportsOf('pathbake/client')], ['buildApp', 'createClient']);
  await t.rejects(exportsOf('pathbake/dist/grid/lattice.js'), /ERR_PACKAGE_PATH_NOT_EXPORTED/);

  const stdin = { contents: "export * from 'pathbake/client'", resolveDir: folder };
  const { metafile } = await build({ stdin, bundle: true, write: false, metafile: true });
  const strangers = Object.keys(metafile.inputs).filter((file) => !/<stdin>|dist\/client\/|openapi-fetch\//.test(file));
  t.same(strangers, [], 'the client pulls in no server code');
}

async function checkTypes(t, folder) {
  const misspelt = "// @ts-expect-error\nconst wrong: ApiSchemas['RouteRequest'] = { ...body, move: 8 };\n";
  writeFileSync(join(folder, 'client.ts'), EXAMPLES[0] + misspelt);
  writeFileSync(join(folder, 'embedding.ts'), EXAMPLES[1]);
  const args = '--noEmit --strict --skipLibCheck --module nodenext --target es2022 client.ts embedding.ts'.split(' ');
  const errors = await run(folder, join(ROOT, 'node_modules/.bin/tsc'), ...args).catch(
    ({ stdout, message }) => stdout || message,
  );
  t.equal(errors, '', 'the examples are well typed, and a misspelt field is not');
}

t.setTimeout(1_200_000);

t.test('the tarball', async (t) => {
  const packed = newFolder(t);
  // Without its scripts, which would write dist/ anew under the tests that are running from it.
  const report = await run(ROOT, 'npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', packed);
  const folder = await install(t, join(packed, JSON.parse(report)[0].filename));
  for (const check of [checkInstalled, checkExports, checkTypes]) await check(t, folder);
});

t.test('a git URL', needs(existsSync(join(ROOT, '.git')), 'a git checkout'), async (t) => {
  await checkInstalled(t, await install(t, `git+${pathToFileURL(await freshClone(t))}`));
});
