import { execSync } from 'node:child_process';
import sharp from 'sharp';
import t from 'tap';
import { draw } from '../support/drawn-map.js';
import { eventually } from '../support/eventually.js';
import { needs } from '../support/needs.js';
import { spawnService } from '../support/service.js';
import { CHROMIUM, startBrowser, Visit } from './browser.js';
import { door } from './running.js';

const YARD = draw(`
  .........
  .........
  ....#....
  ....#....
  ....#....
  .........
  .........`);

const pictureOf = ({ rows, width, height }) =>
  sharp(
    Uint8Array.from(rows.join(''), (symbol) => (symbol === '#' ? 0 : 255)),
    { raw: { width, height, channels: 1 } },
  )
    .png()
    .toBuffer();

// A browser without a graphics card is slow on a loaded machine.
t.setTimeout(600_000);

t.test('the playground', needs(CHROMIUM, 'Chromium'), async (t) => {
  const [browser, { url }] = await Promise.all([startBrowser(t), spawnService(t)]);
  const picture = await pictureOf(YARD);
  const describe = async (id) => (await fetch(`${url}/v1/maps/${id}`)).json();
  const visitMap = async (t, id, body, { query = '', device } = {}) => {
    await fetch(`${url}/v1/maps/${id}?${query}`, { method: 'PUT', body });
    const visit = await Visit.to(t, browser, `${url}/#${id}`, device);
    await visit.read('.bake', 'Bake');
    return visit;
  };

  await t.test('a newcomer uploads a picture, clicks out a route, and changes the map under it', async (t) => {
    const visit = await Visit.to(t, browser, url);
    const { page } = visit;
    await visit.read('.welcome', 'Drop a map here');
    await visit.upload({ 'Café yard (2).png': picture });
    t.match(await visit.read('.bake', '9 × 7'), 'by the rule light');
    t.equal(new URL(page.url()).hash, '#Cafe-yard-2');

    const at = await visit.survey();
    await page.mouse.click(...at(1, 2));
    await page.mouse.click(...at(7, 2));
    await visit.cost(8);
    t.equal(await page.locator('path.route').count(), 1);
    t.match(await visit.read('.readout', 'Cell7, 2'), 'World7.5, 2.5Terrainopen');

    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await visit.press('Copy');
    await visit.read('.curl', 'Copied');
    const command = await page.evaluate(() => navigator.clipboard.readText());
    t.match(JSON.parse(execSync(command, { stdio: 'pipe' })), { status: 'found', cost: 8 }, 'the copied line works');

    await visit.choose('Paint');
    await visit.drag(at(4, 0), at(4, 1));
    await visit.cost(12);
    t.equal((await describe('Cafe-yard-2')).walkableCells, 58, 'the brush painted two cells, and the route went round');

    await visit.choose('Door');
    await page.mouse.click(...at(4, 5));
    await page.mouse.click(...at(4, 6));
    await visit.read('.answer', 'Unreachable');
    await page.getByRole('checkbox', { name: 'door.1' }).click();
    await visit.cost(12);

    await visit.choose('Link');
    await page.mouse.click(...at(2, 2));
    await page.mouse.click(...at(6, 2));
    await visit.cost(3);
    t.same(await visit.seriousAxeFindings(), []);
    await visit.press('Remove link.1');
    await visit.cost(12);

    await visit.choose('Markers');
    await page.mouse.move(...at(7, 2));
    await page.mouse.down();
    await page.mouse.move(...at(2, 4), { steps: 4 });
    t.ok(await visit.cost(3), 'the route follows a marker that is still held');
    t.same(visit.faults, []);
  });

  await t.test("the traveller's settings reach the question, and each answer is drawn", async (t) => {
    const visit = await visitMap(t, 'yard', YARD.text);
    const at = await visit.survey();
    const [open] = (await describe('yard')).terrains;
    const becomes = (spot, isPlain) =>
      eventually('a cell changes colour', async () => ((await visit.colorsAt([spot]))[0] === open.color) === isPlain);
    await visit.type({ 'Start x': 1, 'Start y': 3, 'Goal x': 7, 'Goal y': 3 });
    await visit.cost(10);
    await becomes(at(2, 3.3), true);
    await visit.press('Watch A* search');
    await visit.read('.answer', /A\* expanded [1-9]/);
    await becomes(at(2, 3.3), false);

    await visit.choose('8 ways');
    await visit.cost(7.66);
    await visit.type({ 'Cost of wall': 1.5 });
    await visit.cost(6.5);
    await visit.page.getByLabel('Radius').fill('1');
    await visit.page.getByLabel('Smooth').check();
    await visit.read('.curl', '"moves":8,"radius":1,"terrain":{"wall":{"cost":1.5}},"snap":2,"pathStyle":"smooth"');

    for (const topic of ['Reach', 'Route', 'Flow', 'Route', 'Regions']) {
      await visit.choose(topic);
      await becomes(at(2, 2), topic === 'Route');
    }
    t.match(await visit.read('.curl', 'image'), 'view=regions&moves=8&radius=1');
    t.same(visit.faults, []);
  });

  await t.test('the keyboard alone places a route and paints a wall', async (t) => {
    const visit = await visitMap(t, 'keys', YARD.text);
    const { keyboard } = visit.page;
    const pressAll = async (keys) => {
      for (const key of keys.split(' ')) await keyboard.press(key);
    };
    await pressAll('Tab Tab Tab Tab Tab');
    t.ok(await visit.page.getByText('Arrows move the cursor').isVisible());
    await pressAll('Shift+ArrowUp Shift+ArrowLeft Enter Shift+ArrowRight Enter');
    await visit.cost(8);
    await pressAll('Shift+Tab ArrowRight Tab Tab Tab ArrowLeft ArrowLeft Space');
    t.ok(await visit.cost(10));
    t.same(visit.faults, []);
  });

  await t.test('on hexes and in turned frames, what is seen, clicked and asked is one cell', async (t) => {
    const rows = '.#.~.\n~.#.#\n#~..~\n.#~#.\n~.#..';
    const frame = 'terrain=mud:~:2&yAxis=up&yaw=0.7&cellSize=0.25&origin=3,-2';
    for (const grid of ['square', 'hex-odd-r', 'hex-even-q']) {
      await t.test(grid, async (t) => {
        const visit = await visitMap(t, grid, rows, { query: `grid=${grid}&${frame}` });
        const { terrains } = await describe(grid);
        const [x, y] = await visit.centreOf('.stage');
        const spots = [
          [x - 100, y - 165],
          [x + 110, y + 10],
          [x - 75, y + 90],
          [x + 15, y + 170],
        ];
        await eventually('the cells are drawn', async () =>
          (await visit.colorsAt(spots)).every((seen) => terrains.some(({ color }) => color === seen)),
        );
        const seen = await visit.colorsAt(spots);
        t.ok(new Set(seen).size > 1);
        await visit.choose('Reach');
        for (const [index, spot] of spots.entries()) {
          await visit.page.mouse.click(...spot);
          const asked = JSON.parse(/-d '(.*)'/.exec(await visit.read('.curl', 'reach'))[1]).from;
          const body = JSON.stringify({ points: [asked] });
          const { points } = await (await fetch(`${url}/v1/maps/${grid}/locate`, { method: 'POST', body })).json();
          const [{ cell, world, terrain }] = points;
          t.equal(terrains.find(({ name }) => name === terrain).color, seen[index]);
          t.ok(Math.hypot(world.x - asked.x, world.y - asked.y) < 0.001, 'it asked about the centre');
          await visit.read('.readout', `Cell${cell.x}, ${cell.y}World`);
        }
        t.same(visit.faults, []);
      });
    }
  });

  await t.test('a rule is changed until it is right, and nothing is overwritten unasked', async (t) => {
    const visit = await visitMap(t, 'plan', picture);
    const { page } = visit;
    await page.getByLabel('Walkable').selectOption('dark');
    await visit.read('.bake', '3 are walkable');
    await visit.type({ 'Upload options': 'walkable=opaque' });
    await visit.press('Bake again');
    await visit.press('1 warning');
    t.ok(await page.locator('.bake:focus .warning').isVisible());
    t.equal(await page.locator('.warning code').textContent(), 'walkable');
    await page.getByLabel('Walkable').selectOption('light');
    await visit.read('.bake', '60 are walkable');
    await page.getByLabel('Min wall').fill('2');
    await page.keyboard.press('Enter');
    await visit.read('.bake', '63 are walkable');

    await visit.upload({ 'plan.txt': '..\n..\n' });
    await visit.read('dialog', 'There is a map called plan already');
    t.equal((await describe('plan')).width, 9);
    await visit.press('Replace it');
    await visit.read('.bake', '2 × 2');
  });

  await t.test('a refused file can be tried again with options, and its name stays text', async (t) => {
    const visit = await visitMap(t, 'yard', YARD.text);
    await visit.upload({ '<b>bog.txt': '.<.\n...\n' });
    t.match(await visit.read('dialog', 'Could not bake'), /<b>bog\.txt.*line 1/i);
    t.same(await visit.seriousAxeFindings(), []);
    await visit.page.getByRole('dialog').getByLabel('Upload options').fill('terrain=bog:<:4');
    await visit.press('Try again');
    t.equal(await visit.page.getByLabel('Cost of bog').inputValue(), '4');

    await visit.choose('Paint');
    const brush = visit.page.getByLabel('Terrain to paint');
    await brush.selectOption('bog');
    await visit.type({ 'Upload options': 'terrain=fen:<:4' });
    await visit.press('Bake again');
    await visit.read('.terrains', 'fen');
    t.equal(await brush.inputValue(), 'wall', 'the brush lets go of a terrain that is gone');
  });

  await t.test('a map that is left and opened again while it loads is shown', async (t) => {
    await fetch(`${url}/v1/maps/slow`, { method: 'PUT', body: '...\n...\n' });
    await fetch(`${url}/v1/maps/slow/zones/gate`, { method: 'PUT', body: JSON.stringify(door(1, 1)) });
    const visit = await visitMap(t, 'yard', YARD.text);
    const open = async (id, size) => {
      await visit.page.locator('.map-picker select').selectOption(id);
      await visit.read('.bake', size);
    };
    const held = new Promise((hold) => visit.page.route('**/slow/zones', hold, { times: 1 }));
    await open('slow', '3 × 2');
    const request = await held;
    await open('yard', '9 × 7');
    await open('slow', '3 × 2');
    await request.continue();
    t.ok(await visit.page.getByRole('checkbox', { name: 'gate' }).isChecked());
  });

  await t.test('on a phone, two taps give a route', async (t) => {
    const device = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
    const visit = await visitMap(t, 'yard', YARD.text, { device });
    const at = await visit.survey();
    await visit.page.touchscreen.tap(...at(0, 0));
    await visit.page.touchscreen.tap(...at(8, 1));
    await visit.cost(9);
    t.equal(await visit.page.evaluate(() => document.documentElement.scrollWidth), 360, 'nothing sticks out');
    t.same([...(await visit.seriousAxeFindings()), ...visit.faults], []);
  });

  await t.test('it asks for a key, and for a better one to write, and shows neither', async (t) => {
    const [readKey, writeKey] = ['reading-key-for-a-test', 'writing-key-for-a-test'];
    const guarded = await spawnService(t, { env: { PATHBAKE_READ_KEYS: readKey, PATHBAKE_WRITE_KEYS: writeKey } });
    const visit = await Visit.to(t, browser, guarded.url);
    const give = async (key) => {
      await visit.page.locator('input[name=key]').fill(key);
      await visit.press('Use key');
    };
    await give(readKey);
    await visit.read('.welcome', 'Drop a map here');
    await visit.upload({ 'yard.txt': YARD.text });
    await give(writeKey);
    t.match(await visit.read('.curl', 'yard'), '-H "Authorization: Bearer $PATHBAKE_KEY"');
    t.notMatch(await visit.page.content(), 'key-for-a-test');
  });
});
