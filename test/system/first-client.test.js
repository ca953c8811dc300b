// The fixture's output is what its program printed with the first release's client and service.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { ROOT } from '../support/manual.js';
import { spawnService } from '../support/service.js';
import { withoutLoaders } from './running.js';

const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures/client-1', name), 'utf8');
const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');

t.setTimeout(600_000);

t.test("a program for the first release's typed client still compiles and runs", async (t) => {
  // The folder is inside this package, where `pathbake/client` is the package's own export.
  const cwd = t.testdir({ 'program.ts': fixture('program.ts') });
  const node = (...args) => promisify(execFile)(...withoutLoaders(process.execPath, ...args), { cwd });
  const flags = '--strict --skipLibCheck --module nodenext --target es2022 --types node'.split(' ');
  const compiled = await node(TSC, ...flags, 'program.ts').catch((error) => error);
  t.equal(compiled.stdout, '', 'it has no type error');

  const { url } = await spawnService(t, { env: { PATHBAKE_QUERY_TIMEOUT_MS: '300000' } });
  t.equal((await node('program.js', url)).stdout, fixture('output.txt'));
});
