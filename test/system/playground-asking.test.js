// What the page asks, says and draws.
import t from 'tap';
import { draw } from '../support/drawn-map.js';
import { eventually } from '../support/eventually.js';
import { inBrowser } from './browser.js';
import { ACROSS, channelsOf, doorOver, isDark, isGrey, sample, terrainsAt, YARD } from './playground-maps.js';
import { PATIENCE_MS } from './playground-visit.js';

const ISLANDS = draw(`
  .-.#.#.#.#.
  .-.#.#.#.#.
  .-.#.#.#.#.`);

const isWarm = (color) => channelsOf(color)[0] - channelsOf(color)[2] > 60;

inBrowser(t, {}, (scenario) => {
  scenario('regions and the readout are those of the traveller, and a cost of 0 is no wall', async (t, scene) => {
    await scene.call('PUT', '?terrain=shallows:-:3', ISLANDS.text);
    const visit = await scene.open('from=0,1&to=2,1');
    await visit.cost(4);
    await visit.type({ 'Cost of shallows': 0 });
    await visit.read('.notice', /Cost of shallows was not changed.*0\.001/);
    t.equal(await visit.field('Cost of shallows').inputValue(), '3');

    await visit.type({ 'Cost of shallows': '' });
    t.match(await visit.read('.answer', 'Unreachable'), /Give shallows a cost, paint a way through or add a link\.$/);
    await visit.choose('Regions');
    const at = await visit.survey(ISLANDS);
    const spots = [1, 0, 2, 4, 6, 8, 10].map((x) => at(x, 1));
    const areParted = (shallows, ...islands) => isDark(shallows) && new Set(islands).size === islands.length;
    const [, ...islands] = await visit.looks('the shallows part the islands', spots, areParted);
    t.same(islands.filter(isGrey), [], 'no region looks blocked');
    await visit.click(at(1, 1));
    await visit.read('.readout', 'Terrainshallows, blocked');
    t.match(await visit.read('.curl', 'image'), 'view=regions&terrain=shallows%3Ablocked');
  });

  scenario('markers are typed, moved out of walls, and explained', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open(ACROSS);
    const typeIn = async (fields) => {
      for (const [label, keys] of Object.entries(fields)) {
        await visit.field(label).click();
        await visit.page.keyboard.type(keys);
      }
      await visit.page.keyboard.press('Enter');
    };
    await visit.press('Clear');
    await typeIn({ 'Start x': '1', 'Start y': '3', 'Goal x': '8', 'Goal y': '1' });
    t.match(await visit.asked('/route'), { from: { x: 1, y: 3 }, to: { x: 8, y: 1 } });
    await typeIn({ 'Goal x': '4', 'Goal y': '3' });
    t.match(await visit.read('.answer:not(.asking)', 'Moved'), /B: Moved out of a wall to [35], 3\./);

    await visit.field('Snap to open ground').uncheck();
    t.equal(
      await visit.read('.answer', 'Goal blocked'),
      'Goal blockedThe traveller cannot stand at B. Drag it to open ground or tick “Snap to open ground”.',
    );
    await typeIn({ 'Goal x': '40' });
    await visit.read('.answer', 'B is off the map');
  });

  scenario('clearance is in metres on a ROS map', async (t, scene) => {
    const form = new FormData();
    for (const name of ['warehouse.yaml', 'warehouse.pgm']) form.append(name, new File([sample(name)], name));
    const map = await scene.call('PUT', '', form);
    const visit = await scene.open('from=0,0');
    const [{ cell }] = (await scene.call('POST', '/locate', { points: [{ x: 17, y: 9.7 }] })).points;
    await visit.click((await visit.survey(map))(cell.x, map.height - 1 - cell.y));
    const [, x, y, shown] = /World(\S+), (\S+?)T.*Clear by(.*) m/.exec(await visit.read('.readout', 'Clear by'));
    const [{ clearance }] = (await scene.call('POST', '/locate', { points: [{ x: +x, y: +y }] })).points;
    t.equal(Number(shown), Number(clearance.toFixed(2)));
  });

  scenario("the traveller's angle, body and berth reach the question", async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open('from=1,3&to=7,3');
    await visit.cost(10);
    await visit.choose('8 ways');
    await visit.cost(7.66);
    await visit.choose('Any angle');
    // Round two corners of the wall: 2 · hypot(2.5, 1.5) + 1.
    t.match(await visit.cost(6.83), 'The shortest line');
    await visit.choose('Disc');
    await visit.type({ Radius: 0.5, 'Keep away': 2 });
    t.match(await visit.asked('keepAway'), { moves: 'any', radius: 0.5, keepAway: { distance: 2 } });
    await visit.read('.answer:not(.asking)', 'Cost');

    await visit.choose('Block');
    t.same(await visit.asked('size'), { from: { x: 1, y: 3 }, to: { x: 7, y: 3 }, moves: 8, size: 2, snap: 3 });
    await visit.field('Snap to open ground').uncheck();
    await visit.type({ 'Goal x': 6, Size: 3 });
    t.match(await visit.read('.answer', 'Unreachable'), 'Make the traveller smaller');
  });

  scenario('reach, sight, flow and the search stand out from any ground', async (t, scene) => {
    await scene.call('PUT', '?terrain=water:~:1', YARD.text.replaceAll('.', '~'));
    const visit = await scene.open('from=1,3&to=7,3');
    const at = await visit.survey(YARD);
    const covers = (inside, outside) =>
      visit.looks('the answer is drawn', [inside, outside], (lit, unlit) => isWarm(lit) && isGrey(unlit));
    await visit.press('Watch A* search');
    await visit.read('.answer', /A\* expanded [1-9]/);
    await visit.survey(YARD);
    await covers(at(2.3, 3.3), at(0, 6));

    await visit.choose('Reach');
    await visit.type({ Budget: 1 });
    await visit.read('.answer', 'Cells in reach5');
    await visit.survey(YARD);
    await covers(at(2, 3), at(3, 3));

    await visit.choose('Sight');
    await visit.type({ Range: 20 });
    const { count } = await scene.call('POST', '/visible', { from: { x: 1, y: 3 }, range: 20 });
    await visit.read('.answer:not(.asking)', `Cells in sight${count}`);
    await visit.survey(YARD);
    await covers(at(3, 0), at(6, 3));

    await visit.choose('Flow');
    await visit.survey(YARD);
    t.ok(await covers(at(2, 2), at(2.4, 2.4)));
  });

  scenario('the view pans while painting, and can be fitted again', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open(ACROSS);
    await visit.choose('Paint');
    const at = await visit.survey(YARD);
    if (visit.isTouch) await visit.touch([at(2, 4), at(4, 4)], [at(3, 4), at(5, 4)], [at(4, 4), at(6, 4)]);
    else {
      await visit.page.keyboard.down('Shift');
      await visit.drag(at(2, 4), at(4, 4));
      await visit.page.keyboard.up('Shift');
    }
    const shift = async () =>
      Math.round(((await visit.survey(YARD))(0, 0)[0] - at(0, 0)[0]) / (at(1, 0)[0] - at(0, 0)[0]));
    await eventually('the map has moved two cells', async () => (await shift()) === 2, PATIENCE_MS);
    await visit.gone('.leaflet-zoom-anim');
    await visit.press('Fit the map');
    await eventually('the map is back', async () => (await shift()) === 0, PATIENCE_MS);
    t.notOk((await scene.call('GET', '')).edited);
  });

  scenario.onPhone('a tap near a marker lands where the finger did', async (t, scene) => {
    const field = { width: 60, height: 60 };
    await scene.call('PUT', '', `${'.'.repeat(60)}\n`.repeat(60));
    const visit = await scene.open('from=30,30');
    const spot = (await visit.survey(field))(34, 30);
    const goal = visit.page.locator('.stage .goal');
    // A browser that stalls may take a touch for a long press.
    await eventually('a touch counts as a tap', () => visit.touch([spot]).then(() => goal.count()), PATIENCE_MS);
    t.match(await visit.asked('/route'), { to: { x: 34, y: 30 } });
  });

  scenario.onDesktop(
    'the keyboard alone places a route and paints a wall, and the curl line is copied',
    async (t, scene) => {
      await scene.call('PUT', '', YARD.text);
      const visit = await scene.open();
      const { page } = visit;
      const pressAll = async (keys) => {
        for (const key of keys.split(' ')) await page.keyboard.press(key);
      };
      await pressAll('Tab Tab Tab Tab Tab');
      t.ok(await page.getByText('Arrows move the cursor').isVisible());
      await pressAll('Shift+ArrowUp Shift+ArrowLeft Enter Shift+ArrowRight Enter');
      await visit.cost(8);
      await pressAll('Shift+Tab ArrowRight Tab Tab Tab ArrowLeft ArrowLeft Space');
      await visit.cost(10);

      await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await visit.press('Copy');
      await visit.read('.curl', 'Copied');
      t.equal(await page.evaluate(() => navigator.clipboard.readText()), await visit.read('.curl pre'));
    },
  );

  for (const grid of ['square', 'hex-odd-r', 'hex-even-q']) {
    scenario.onDesktop(
      `on a turned ${grid} grid, what is seen, clicked, asked and painted is one cell`,
      async (t, scene) => {
        const frame = 'terrain=mud:~:2&yAxis=up&yaw=0.7&cellSize=0.25&origin=3,-2';
        const { terrains } = await scene.call('PUT', `?grid=${grid}&${frame}`, '.#.~.\n~.#.#\n#~..~\n.#~#.\n~.#..');
        const visit = await scene.open('ask=reach&to=0,0');
        const at = await visit.survey({ width: 5, height: 5 });
        const spots = [at(1, 0.3), at(3.1, 2.1), at(1.2, 2.9), at(2.1, 3.7)];
        const isTerrain = (seen) => terrains.some(({ color }) => color === seen);
        const seen = await visit.looks('the cells are drawn', spots, (...colors) => colors.every(isTerrain));
        t.ok(new Set(seen).size > 1);
        const found = [];
        for (const [index, spot] of spots.entries()) {
          await visit.click(spot);
          const { from } = await visit.asked('/reach');
          const [{ cell, world, terrain }] = (await scene.call('POST', '/locate', { points: [from] })).points;
          t.equal(terrains.find(({ name }) => name === terrain).color, seen[index]);
          t.ok(Math.hypot(world.x - from.x, world.y - from.y) < 0.001, 'it asked about the centre');
          found.push({ cell: [cell.x, cell.y], terrain });
        }
        const stored = () => visit.saved().then(() => terrainsAt(scene, ...found.map(({ cell }) => cell)));
        await visit.choose('Paint');
        await visit.click(...spots);
        t.same(await stored(), ['wall', 'wall', 'wall', 'wall']);
        for (const _ of found.filter(({ terrain }) => terrain !== 'wall')) await visit.press('Undo');
        t.same(
          await stored(),
          found.map(({ terrain }) => terrain),
        );
      },
    );
  }

  scenario.onDesktop(
    'a map that is left and opened again while it loads is shown, and Back goes back',
    async (t, scene) => {
      await scene.call('PUT', '', YARD.text);
      await scene.call('PUT', '-slow', '...\n...\n');
      await scene.call('PUT', '-slow/zones/gate', doorOver(1, 1));
      const visit = await scene.open(ACROSS);
      const slow = await visit.gate('GET', '**/zones');
      for (const id of ['-slow', '', '-slow'])
        await visit.page.locator('.map-picker select').selectOption(scene.id + id);
      slow.open();
      await visit.read('.bake', '3 × 2');
      t.ok(await visit.field('gate').isChecked());
      await visit.page.evaluate(() => history.back());
      await visit.read('.bake', '9 × 7');
    },
  );
});
