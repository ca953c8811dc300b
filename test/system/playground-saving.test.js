// What is shown is what is stored, however others write and however the network behaves.
import t from 'tap';
import { inBrowser } from './browser.js';
import { ACROSS, doorOver, namesIn, pictureOf, rect, terrainsAt, YARD } from './playground-maps.js';

/** Keeps a tab from hearing of changes. */
const deafen = (visit) => visit.gate('GET', '**/events');

inBrowser(t, {}, (scenario) => {
  scenario('a tab that is out of date harms nothing', async (t, scene) => {
    const picture = await pictureOf(YARD);
    await scene.call('PUT', '', picture);
    await scene.call('PUT', '/zones/door.1', doorOver(0, 0));
    const visit = await scene.open(ACROSS, deafen);
    await visit.cost(8);

    await scene.call('PUT', '/zones/door.1', doorOver(8, 6));
    await visit.press('Remove door.1');
    await visit.read('.notice', 'Could not remove door.1. Someone else has changed it.');
    t.same(await namesIn(scene, 'zones'), ['door.1'], 'a newer door of that name is not deleted');
    await scene.call('DELETE', '/zones/door.1');

    await scene.call('PUT', '?cellSize=0.05', picture);
    await visit.type({ 'Min wall': 2 });
    await visit.read('.bake', '63 are walkable');
    t.equal((await scene.call('GET', '')).source.options, 'cellSize=0.05&minWallPixels=2', "others' options are kept");

    await visit.choose('Paint');
    const at = await visit.survey(YARD);
    await visit.cost(0.3);
    const rebake = await visit.gate('PATCH', `**/${scene.id}`);
    await visit.click(at(6, 4));
    await rebake.reached;
    await scene.call('PUT', '?cellSize=2', picture);
    rebake.open();
    await visit.read('.notice', 'Could not save the paint. The map has been baked to another size or scale');
    t.notOk((await scene.call('GET', '')).edited);
  });

  scenario('a tab follows a bake to another scale, and a deletion', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open(ACROSS);
    await visit.cost(8);
    await scene.call('PUT', '?cellSize=2', YARD.text);
    await visit.cost(16);
    t.match(await visit.asked('route'), { from: { x: 3, y: 5 }, to: { x: 15, y: 5 } }, 'the markers keep their cells');
    await visit.choose('Paint');
    await visit.click((await visit.survey(YARD))(6, 4));
    await visit.read('.bake', '59 are walkable');
    t.same(await terrainsAt(scene, [6, 4], [3, 2]), ['wall', 'open']);
    await visit.saved();

    // A request may be on its way.
    visit.expectFailures(404);
    await scene.call('DELETE', '');
    await visit.read('.notice', 'has been deleted');
    t.ok(await visit.read('.welcome', 'Drop a map here'));
  });

  scenario('strokes are saved in order, wherever they end', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open(ACROSS);
    await visit.choose('Paint');
    let at = await visit.survey(YARD);
    const first = await visit.gate('PATCH', `**/${scene.id}`);
    await visit.drag(at(1, 5), at(3, 5));
    await first.reached;
    await visit.field('Terrain to paint').selectOption('open');
    await visit.drag(at(2, 5), at(3, 5));
    await visit.read('.save-state', 'Saving…');
    first.open();
    await visit.saved();
    t.same(await terrainsAt(scene, [1, 5], [2, 5], [3, 5]), ['wall', 'open', 'open'], 'the later stroke wins');

    await visit.field('Terrain to paint').selectOption('wall');
    at = await visit.survey(YARD);
    const hint = await visit.page.locator('.hint').boundingBox();
    await visit.drag(at(0, 0), [hint.x + 9, hint.y + 9]);
    await visit.drag(at(6, 6), at(8, 6));
    await visit.saved();
    t.same(await terrainsAt(scene, [0, 0], [7, 6]), ['wall', 'wall'], 'also after one that ends on the toolbar');

    await scene.call('PATCH', '', { terrains: { mud: { cost: 2 } }, edits: [{ shape: rect(8, 6), terrain: 'mud' }] });
    await visit.read('.terrains', 'mud');
    await visit.page.keyboard.press('Control+z');
    await visit.saved();
    t.same(await terrainsAt(scene, [7, 6], [8, 6]), ['open', 'mud'], "undoing leaves another's later paint");
  });

  scenario('a second press of × removes nothing, and a useless link is refused', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const zones = { 'door.1': { ...doorOver(0, 0), expiresInMs: 86_400_000 }, 'door.2': doorOver(8, 6) };
    await scene.call('PATCH', '', { zones });
    const visit = await scene.open(ACROSS);
    await visit.button('Remove door.1').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await visit.button('Remove door.1').boundingBox();
    for (const _ of ['once', 'twice']) {
      await visit.click([x + width / 2, y + height / 2]);
      await visit.saved();
    }
    t.same(await namesIn(scene, 'zones'), ['door.2']);
    await visit.press('Restore door.1');
    await visit.saved();
    t.match(await scene.call('GET', '/zones/door.1'), { ...doorOver(0, 0), expiresAt: String });

    await visit.choose('Link');
    const at = await visit.survey(YARD);
    await visit.click(at(1, 5), at(2, 5));
    await visit.read('.notice', 'It would save no step');
    await visit.click(at(1, 5), at(4, 4));
    await visit.read('.notice', 'One end is in a wall');
    t.same(await namesIn(scene, 'links'), []);
  });

  scenario('offline, each control goes back, and nothing is lost', async (t, scene) => {
    await scene.call('PUT', '', await pictureOf(YARD));
    await scene.call('PUT', '/zones/gate', doorOver(4, 0, 4, 1));
    await scene.call('PUT', '-other', YARD.text);
    const visit = await scene.open(ACROSS);
    visit.expectFailures('ERR_INTERNET_DISCONNECTED');
    await visit.cost(12);
    let isOffline = true;
    await visit.page.route('**/v1/**', (route) => (isOffline ? route.abort('internetdisconnected') : route.fallback()));

    await visit.field('gate').click();
    await visit.type({ 'Min wall': 3 });
    await visit.page.locator('.map-picker select').selectOption(`${scene.id}-other`);
    for (const deed of ['switch gate', 'bake the map again', `open ${scene.id}-other`]) {
      await visit.read('.notice', `Could not ${deed}. The service cannot be reached.`);
    }
    const shown = [visit.field('gate').isChecked(), visit.field('Min wall').inputValue()];
    t.same(await Promise.all([...shown, visit.page.locator('.map-picker select').inputValue()]), [true, '1', scene.id]);

    isOffline = false;
    await visit.page.locator('.notice', { hasText: 'gate' }).getByText('Try again').click();
    t.ok(await visit.cost(8), 'the write is still there to be tried again');
  });

  scenario.onDesktop('a write whose answer is lost is made once', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open(ACROSS);
    visit.expectFailures('ERR_CONNECTION_RESET');
    const loseAnswer = (route) => route.fetch().then(() => route.abort('connectionreset'));
    await visit.intercept('PATCH', `**/${scene.id}`, loseAnswer, 1);
    await visit.choose('Door');
    const at = await visit.survey(YARD);
    await visit.click(at(4, 0), at(4, 1));
    await visit.cost(12);
    await visit.saved();
    t.same(await namesIn(scene, 'zones'), ['door.1']);
    await visit.press('Undo');
    t.ok(await visit.cost(8));
  });
});
