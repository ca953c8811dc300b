// Follows docs/sites.md from the building's files to its web page.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import fastifyStatic from '@fastify/static';
import Fastify from 'fastify';
import t from 'tap';
import { atPortOf, blocksOf, ROOT } from '../support/manual.js';
import { needs } from '../support/needs.js';
import { CHROMIUM, startBrowser } from './browser.js';
import { serve } from './running.js';

const codeOf = (language) => blocksOf('docs/sites.md', language).map(({ code }) => code);

t.setTimeout(600_000);

t.test('the recipe gives its directions, and its page draws them', needs(CHROMIUM.path, 'Chromium'), async (t) => {
  const files = Fastify().register(fastifyStatic, { root: ROOT });
  files.get('/inn.html', (_request, reply) => reply.type('text/html').send(atPortOf(url, codeOf('html')[0])));
  const origin = await files.listen({ host: '127.0.0.1', port: 0 });
  const { url } = await serve(t, { PATHBAKE_CORS_ORIGINS: origin, PATHBAKE_QUERY_TIMEOUT_MS: '300000' });
  t.teardown(() => files.close());

  const [upload, join, ask] = codeOf('sh');
  const shell = (code) => promisify(execFile)('bash', ['-eo', 'pipefail', '-c', atPortOf(url, code)], { cwd: ROOT });
  const [printed] = codeOf('text');
  await shell(upload + join);
  t.equal((await shell(ask)).stdout, printed);

  const page = await (await startBrowser(t)).newPage();
  page.setDefaultTimeout(300_000);
  await page.goto(`${origin}/inn.html`);
  const shapes = page.locator('.leaflet-overlay-pane path');
  await shapes.nth(3).waitFor({ state: 'attached' });
  t.same(await page.locator('p').allTextContents(), printed.trim().split('\n'));

  const [ground, toLift, upper, toRoom] = await shapes.evaluateAll((paths) =>
    paths.map((path) => path.getBoundingClientRect().toJSON()),
  );
  const liesIn = (line, floor) =>
    line.width > 50 &&
    line.left > floor.left &&
    line.right < floor.right &&
    line.top > floor.top &&
    line.bottom < floor.bottom;
  t.ok(liesIn(toLift, ground) && liesIn(toRoom, upper), 'each walk is drawn on its floor');
});
