// The main things that people do, in each browser, and behind the proxy that we ship.
import { execSync, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { freePort } from '../support/free-port.js';
import { needs } from '../support/needs.js';
import { newFolder } from '../support/new-folder.js';
import { DESKTOP, FIREFOX, findProgram, inBrowser, startService } from './browser.js';
import { ACROSS, isDark, OPEN, pictureOf, terrainsAt, YARD } from './playground-maps.js';
import { PATIENCE_MS } from './playground-visit.js';
import { passes } from './running.js';

const CADDY = findProgram('caddy');

async function newcomer(t, scene) {
  const visit = await scene.visit('');
  await visit.read('.welcome, .bake', /Drop a map here|Bake/);
  await visit.upload({ [`Café ${scene.id} (2).png`]: await pictureOf(YARD) });
  scene.id = `Cafe-${scene.id}-2`;
  t.match(await visit.read('.curl', scene.id).then(() => visit.read('.bake', '9 × 7')), 'by the rule light');
  await visit.read('.answer', /Cost\d+Length/);
  t.equal(await visit.page.locator('path.route').count(), 1, 'a route is there before any click');

  let at = await visit.survey(YARD);
  await visit.click(at(1, 2), at(7, 2));
  await visit.cost(8);
  await visit.read('.readout', 'Cell7, 2Terrainopen');
  const command = await visit.read('.curl pre', '"to":{"x":7,"y":2}');
  t.match(JSON.parse(execSync(command, { stdio: 'pipe' })), { status: 'found', cost: 8 }, 'the curl line works');

  await visit.choose('Paint');
  at = await visit.survey(YARD);
  await visit.drag(at(4, 0), at(4, 1));
  await visit.cost(12);
  t.equal((await scene.call('GET', '')).walkableCells, 58, 'the brush painted two cells, and the route went round');

  await visit.choose('Door');
  at = await visit.survey(YARD);
  await visit.click(at(4, 5), at(4, 6));
  t.match(await visit.read('.answer', 'Unreachable'), /Untick a door, paint a way through or add a link\.$/);
  await visit.read('.label', 'door.1');
  await visit.field('door.1').uncheck();
  await visit.cost(12);

  await visit.choose('Link');
  at = await visit.survey(YARD);
  await visit.click(at(2, 2), at(6, 2));
  await visit.cost(3);

  for (const answer of ['Cost12', 'Unreachable', 'Cost12', 'Cost8']) {
    await visit.press('Undo');
    await visit.read('.answer:not(.asking)', answer);
  }
  t.match(await scene.call('GET', ''), { walkableCells: 60, zones: 0, links: 0 }, 'all of it is undone');

  await visit.choose('Markers');
  at = await visit.survey(YARD);
  await visit.drag(at(7, 2), at(2, 4));
  await visit.cost(3);
  await visit.page.waitForFunction(() => location.hash.endsWith('?from=1,2&to=2,4'));
  await visit.page.reload();
  t.ok(await visit.cost(3), 'a reload keeps the markers');
}

async function twoTabs(t, scene) {
  await scene.call('PUT', '', YARD.text);
  const [watcher, builder] = [await scene.open(ACROSS), await scene.open(ACROSS)];
  await builder.choose('Paint');
  let at = await builder.survey(YARD);
  await builder.drag(at(4, 0), at(4, 1));
  await builder.cost(12);
  await builder.choose('Door');
  at = await builder.survey(YARD);
  await builder.click(at(4, 5), at(4, 6));

  await watcher.read('.answer', 'Unreachable');
  t.ok(await watcher.field('door.1').isChecked(), 'the other tab lists the door');
  at = await watcher.survey(YARD);
  await watcher.looks('it draws the wall', [at(4, 1), at(2, 5)], (wall, floor) => isDark(wall) && floor === OPEN);
  t.same(await terrainsAt(scene, [4, 0], [4, 1]), ['wall', 'wall']);
}

function mainScenarios(scenario) {
  scenario('a newcomer uploads a picture, asks for a route, changes the map under it, and undoes that', newcomer);
  scenario('a wall and a door from one tab show in another', twoTabs);
}

async function startBehindCaddy(t) {
  const [service, port] = [await startService(t), await freePort()];
  const config = fileURLToPath(new URL('../../deploy/Caddyfile', import.meta.url));
  const env = { HOME: newFolder(t), ADDRESS: '127.0.0.1', PORT: port, REPLICAS: new URL(service.url).host };
  const caddy = spawn(CADDY, ['run', '--adapter', 'caddyfile', '--config', config], { env, stdio: 'ignore' });
  t.teardown(() => caddy.kill('SIGKILL'));
  const url = `http://127.0.0.1:${port}`;
  await eventually('the proxy answers', () => passes(`${url}/healthz`), PATIENCE_MS);
  return { ...service, url };
}

inBrowser(t, {}, mainScenarios);
inBrowser(t, { browser: FIREFOX, devices: [DESKTOP] }, mainScenarios);
t.test('behind Caddy', needs(CADDY, 'Caddy'), (t) =>
  inBrowser(t, { devices: [DESKTOP], start: startBehindCaddy }, (scenario) => scenario('events come through', twoTabs)),
);
