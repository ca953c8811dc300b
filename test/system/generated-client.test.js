import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { generateApi } from 'swagger-typescript-api';
import t from 'tap';
import { spawnService } from '../support/service.js';
import { pgm, rosYaml } from '../support/uploads.js';
import { ACROSS, WALLED } from './running.js';

t.test('a client made by swagger-typescript-api uploads and asks', async (t) => {
  const output = t.testdir();
  const input = fileURLToPath(new URL('../../openapi/openapi.json', import.meta.url));
  await generateApi({ input, output, fileName: 'Api.ts', silent: true });
  const outfile = join(output, 'api.mjs');
  await build({ entryPoints: [join(output, 'Api.ts')], outfile, format: 'esm' });
  const { Api } = await import(pathToFileURL(outfile));
  const { v1 } = new Api({ baseUrl: (await spawnService(t)).url });

  t.has(await v1.putMap('yard', { file: new File([WALLED], 'yard.txt') }), { status: 201 });
  t.has((await v1.findRoute('yard', ACROSS)).data, { status: 'found', cost: 10 });
  const files = { file: new File([rosYaml()], 'map.yaml'), image: new File([pgm([[255, 0]])], 'map.pgm') };
  t.has((await v1.putMap('depot', files)).data, { source: { format: 'ros' } });
});
