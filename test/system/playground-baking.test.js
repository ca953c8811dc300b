// Uploads, and baking a map again.
import t from 'tap';
import { draw } from '../support/drawn-map.js';
import { inBrowser } from './browser.js';
import { ACROSS, doorOver, namesIn, OPEN, pictureOf, rect, terrainsAt, YARD } from './playground-maps.js';

/** What only a program's author can use. */
const JARGON = /curl|force|\/v1|https?:|PATCH/;

const ROS_YAML =
  'image: scan.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n';
const ROS_PICTURE = `P2\n9 7\n255\n${YARD.rows.join('').replaceAll('.', '254 ').replaceAll('#', '0 ')}`;

const optionsOf = async ({ call }) => (await call('GET', '')).source.options;

inBrowser(t, {}, (scenario) => {
  scenario('Min wall takes the last number given, however slow the bakes, and thin lines vanish', async (t, scene) => {
    await scene.call('PUT', '', await pictureOf(YARD));
    const visit = await scene.open('from=0,0&to=8,0');
    const { keyboard } = visit.page;
    let slow = await visit.gate('PUT', `**/${scene.id}?*`);
    await visit.field('Min wall').focus();
    for (let clicks = 0; clicks < 5; clicks++) {
      await keyboard.press('ArrowUp');
      await slow.reached;
    }
    slow.open();
    await visit.saved();
    t.same([await optionsOf(scene), await visit.field('Min wall').inputValue()], ['minWallPixels=6', '6']);

    slow = await visit.gate('PUT', `**/${scene.id}?*`);
    await visit.field('Min wall').fill('5');
    await visit.press('Bake again');
    slow.open();
    await visit.saved();
    t.equal(await optionsOf(scene), 'minWallPixels=5');
    const at = await visit.survey(YARD);
    await visit.looks('the wall that was dropped is floor', [at(4, 3)], (color) => color === OPEN);

    await visit.page.getByRole('combobox', { name: 'Walkable' }).selectOption('opaque');
    await visit.saved();
    await visit.press('Undo');
    await visit.saved();
    t.equal(await optionsOf(scene), 'minWallPixels=5', 'a bake can be undone');
  });

  scenario('nothing is overwritten unasked, or after Cancel', async (t, scene) => {
    await scene.call('PUT', '', await pictureOf(YARD));
    const link = { from: { x: 0, y: 0 }, to: { x: 1, y: 1 }, cost: 1 };
    const edits = [{ shape: rect(8, 6), terrain: 'wall' }];
    await scene.call('PATCH', '', { edits, zones: { gate: doorOver(0, 1) }, links: { lift: link } });
    const visit = await scene.open(ACROSS);
    visit.expectFailures(409);
    await visit.type({ 'Min wall': 2 });
    t.notMatch(await visit.read('dialog', 'wipes what has been painted'), JARGON);
    const [download] = await Promise.all([visit.page.waitForEvent('download'), visit.press('Download a copy')]);
    t.equal(download.suggestedFilename(), `${scene.id}.pathbake`);
    await visit.press('Cancel');
    await visit.saved();
    t.same([await visit.field('Min wall').inputValue(), await terrainsAt(scene, [8, 6])], ['1', ['wall']]);

    const other = { [`${scene.id}.txt`]: '..\n..\n' };
    const slow = await visit.gate('PUT', `**/${scene.id}?*`);
    await visit.upload(other);
    await visit.read('dialog', /with its paint.*Keep its 1 door and 1 link/);
    await visit.audit();
    await visit.press('Replace it');
    const request = await slow.reached;
    await Promise.all([
      visit.page.waitForEvent('requestfailed', (failed) => failed === request),
      visit.press('Cancel'),
    ]);
    slow.open();
    await visit.saved();
    t.match(await scene.call('GET', ''), { width: 9, edited: true }, 'the upload is dropped');

    await visit.upload(other);
    await visit.press('Replace it');
    await visit.read('.bake', '2 × 2');
    await visit.saved();
    t.match(await scene.call('GET', ''), { zones: 0, links: 0 }, 'the old doors do not lie on the new map');

    await scene.call('PUT', '/zones/gate', doorOver(0, 1));
    await visit.upload({ [`${scene.id}.txt`]: '...\n...\n' });
    await visit.page.getByLabel('Keep its 1 door').check();
    await visit.press('Replace it');
    await visit.read('.bake', '3 × 2');
    await visit.saved();
    t.same(await namesIn(scene, 'zones'), ['gate'], 'unless they are asked to');
  });

  scenario('files may come one at a time, with options as the command line reads them', async (t, scene) => {
    await scene.call('PUT', '-first', YARD.text);
    const visit = await scene.visit(`#${scene.id}-first`, (visit) => visit.expectFailures(422));
    await visit.read('.bake', 'Bake');
    await visit.drop({ [`${scene.id}.yaml`]: ROS_YAML });
    t.notMatch(await visit.read('dialog', 'needs its picture'), JARGON);
    await visit.drop({ 'scan.pgm': ROS_PICTURE });
    await visit.read('.bake', 'from ros');
    t.match(await scene.call('GET', ''), { units: 'world', frame: { cellSize: 0.05 } });

    const options = '\ufeff# Swamps are slow.\r\nterrain=bog:~:4\r\n\r\n  moves=8&wait=index\r\n';
    await visit.upload({ [`${scene.id}-bog.txt`]: '.~.\n...\n', 'bog.options': Buffer.from(options, 'utf16le') });
    await visit.read('.terrains', 'bog');
    t.equal(await visit.field('Upload options').inputValue(), 'terrain=bog:~:4&moves=8');
  });

  scenario('suggestions are buttons, in a refusal and in a warning', async (t, scene) => {
    const mostlyWall = draw(`
      #########
      #########
      ####.####
      #########`);
    await scene.call('PUT', '-first?walkable=opaque', await pictureOf(mostlyWall));
    const visit = await scene.visit(`#${scene.id}-first`, (visit) => visit.expectFailures(422));
    await visit.press('1 warning');
    const [suggestion] = (await scene.call('GET', '-first')).warnings[0].suggestions;
    await visit.page.locator('.bake:focus').getByRole('button', { name: suggestion.label }).click();
    await visit.saved();
    t.equal((await scene.call('GET', '-first')).source.options, new URLSearchParams(suggestion.options).toString());

    await visit.upload({ [`<b>${scene.id}.txt`]: '.<.\n...\n' });
    t.match(await visit.read('dialog', 'Could not bake'), /<b>map.*line 1/i, 'its name stays text');
    await visit.audit();
    await visit.page.locator('dialog .suggestion').first().click();
    t.ok(await visit.read('.bake', '3 × 2'));
  });

  scenario.onDesktop(
    'a refused bake is tried again with other options, and the brush lets go of a terrain that is gone',
    async (t, scene) => {
      await scene.call('PUT', '?terrain=bog:~:4', '.~.\n...\n');
      const visit = await scene.open();
      visit.expectFailures(400);
      await visit.choose('Paint');
      await visit.field('Terrain to paint').selectOption('bog');
      await visit.type({ 'Upload options': 'terain=fen:~:4' });
      await visit.press('Bake again');
      await visit.read('dialog', 'terain');
      await visit.page.getByRole('dialog').getByLabel('Upload options').fill('terrain=fen:~:4');
      await visit.press('Try again');
      await visit.read('.terrains', 'fen');
      t.equal(await visit.field('Terrain to paint').inputValue(), 'wall');
    },
  );

  scenario('the upload example at /docs works as it is shown, and spares the sample', async (t, scene) => {
    await scene.service.call('DELETE', '/v1/maps/my-yard');
    const visit = await scene.visit('docs#/Maps/putMap');
    const operation = visit.page.locator('#operations-Maps-putMap');
    await operation.getByRole('button', { name: 'Try it out' }).click();
    await operation.getByRole('button', { name: 'Execute' }).click();
    await visit.read('.live-responses-table .response .response-col_status', '201');
    t.match(await scene.service.must('GET', 'my-yard'), { width: 7, height: 5, walkableCells: 32 });
    t.equal((await scene.service.call('GET', '/v1/maps/yard')).status, 404);
    // What axe-core finds on that page is Swagger UI's.
    await visit.page.goto(`${scene.service.url}/#my-yard`);
    await visit.read('.bake', '7 × 5');
  });
});
