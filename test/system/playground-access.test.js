// Keys, rate limits, and requests that fail or hang.
import t from 'tap';
import { inBrowser, startService } from './browser.js';
import { ACROSS, doorOver, isDark, terrainsAt, YARD } from './playground-maps.js';
import { callerOf } from './running.js';

const [READ_KEY, WRITE_KEY, OTHER_KEY] = ['reading', 'writing', 'another'].map((use) => `${use}-key-for-a-test`);

/** The test has a key of its own, and so its own allowance. */
async function startGuarded(t) {
  const keys = { PATHBAKE_READ_KEYS: READ_KEY, PATHBAKE_WRITE_KEYS: `${WRITE_KEY},${OTHER_KEY}` };
  const { url } = await startService(t, { ...keys, PATHBAKE_RATE_LIMIT: '8' });
  return { url, ...callerOf(url, { authorization: `Bearer ${OTHER_KEY}` }) };
}

async function give(visit, key) {
  await visit.page.locator('input[name=key]').fill(key);
  await visit.press('Use key');
}

function holdingKey(visit) {
  visit.expectFailures(429);
  return visit.page.addInitScript((key) => sessionStorage.setItem('pathbake-key', key), WRITE_KEY);
}

inBrowser(t, { start: startGuarded }, (scenario) => {
  scenario('a wrong or a withheld key costs nothing, and no key is shown', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    await scene.call('PUT', '/zones/gate', doorOver(4, 0, 4, 1));
    const visit = await scene.visit(`#${scene.id}?${ACROSS}`, (visit) => visit.expectFailures(401, 403, 429));
    await visit.press('Cancel');
    await visit.read('.welcome', 'The service wants a key');
    await visit.press('Try again');
    await give(visit, READ_KEY);
    await visit.cost(12);

    await visit.field('gate').click();
    await visit.read('dialog', 'Your key may only read');
    await give(visit, 'mistyped');
    await visit.read('dialog', 'does not know that key');
    await visit.audit();
    await visit.press('Cancel');
    await visit.read('.notice', 'Could not switch gate');
    t.ok(await visit.field('gate').isChecked(), 'the box goes back');
    await visit.type({ 'Goal x': 2 });
    t.ok(await visit.cost(1), 'it still reads');

    await visit.press('Try again');
    await give(visit, WRITE_KEY);
    await visit.saved();
    t.match(await scene.call('GET', '/zones/gate'), { active: false });
    t.match(await visit.read('.curl', 'route'), /Bearer \$PATHBAKE_KEY.*export PATHBAKE_KEY=/s);
    t.notMatch(await visit.page.content(), 'key-for-a-test');
  });

  scenario('paint is saved under a rate limit, however the pointer has roamed', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open(ACROSS, holdingKey);
    await visit.choose('Paint');
    const at = await visit.survey(YARD);
    const tooMany = { status: 429, headers: { 'retry-after': '1' }, json: { code: 'RATE_LIMITED' } };
    await visit.intercept('PATCH', `**/${scene.id}`, (route) => route.fulfill(tooMany), 1);
    for (const y of [4, 5, 6]) {
      for (let x = 0; x < 6; x++) await visit.page.mouse.move(...at(x, y));
      await visit.drag(at(6, y), at(7, y));
    }
    await visit.saved();
    t.same(await terrainsAt(scene, [7, 4], [7, 5], [7, 6]), ['wall', 'wall', 'wall']);
    t.equal(await visit.page.locator('.notice').count(), 0);
  });

  scenario('a request that fails is tried again, and one that hangs holds nothing up', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const fail = (route) => route.abort('connectionreset');
    const visit = await scene.open(ACROSS, async (visit) => {
      await holdingKey(visit);
      visit.expectFailures('ERR_CONNECTION_RESET', 502);
      await visit.intercept('GET', '**/image?*', fail, 1);
      await visit.intercept('GET', '**/events', (route) => route.fulfill({ status: 502 }), 1);
    });
    await visit.cost(8);
    await visit.looks('the map is drawn', [(await visit.survey(YARD))(4, 3)], isDark);

    const hung = new Promise((hang) => visit.intercept('POST', '**/route', hang, 1));
    await visit.type({ 'Goal x': 6 });
    await hung;
    await visit.type({ 'Goal x': 3 });
    t.ok(await visit.cost(2), 'the next question is asked');

    const mend = await visit.intercept('POST', '**/route', fail);
    await visit.type({ 'Goal x': 2 });
    await visit.read('.answer', 'No answerThe service cannot be reached.');
    mend();
    await visit.press('Ask again');
    await visit.cost(1);

    await visit.page.clock.install();
    const hungWrite = new Promise((hang) => visit.intercept('PATCH', `**/${scene.id}`, hang, 1));
    await visit.choose('Paint');
    await visit.click((await visit.survey(YARD))(7, 5));
    await hungWrite;
    await visit.page.clock.fastForward(21_000);
    await visit.saved();
    t.same(await terrainsAt(scene, [7, 5]), ['wall'], 'a write that hung is sent again');
  });
});
