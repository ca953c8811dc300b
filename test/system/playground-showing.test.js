// The samples, places, sites and fleets.
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { inBrowser, startService } from './browser.js';
import { ACROSS, namesIn, rect, SAMPLES, YARD } from './playground-maps.js';
import { passes } from './running.js';

/** It would show as an error in the console if it were ever read as HTML. */
const MARKUP = '<img src=x>Café';

async function startWithSamples(t) {
  const service = await startService(t, {}, ['--maps', SAMPLES]);
  await eventually('the samples are stored', () => passes(`${service.url}/readyz`), 300_000);
  return service;
}

/** The page gives the planner only a few seconds, which a loaded machine may miss. */
const patiently = (visit) =>
  visit.intercept('POST', '**/plan', (route) =>
    route.fallback({ postData: { ...route.request().postDataJSON(), timeoutMs: 300_000 } }),
  );

inBrowser(t, { start: startWithSamples }, (scenario) => {
  scenario('a first visit shows a route at once, and so does the sample building', async (t, scene) => {
    const visit = await scene.visit('');
    await visit.read('.answer', /Cost[1-9]/);
    t.match(await visit.read('.curl'), '/maps/town/route');
    t.equal(await visit.page.locator('path.route').count(), 1);

    await visit.page.locator('.map-picker select').selectOption('site/hotel');
    await visit.read('.answer', 'Rides1');
    t.match(await visit.read('.directions'), /to floor 3.*arrived/);
  });

  scenario('places are drawn, searched, asked for and made, and their labels stay text', async (t, scene) => {
    const pins = 'geo=0,0,4.9,52.37&geo=8,0,4.9001,52.37';
    await scene.call('PUT', `?${pins}`, YARD.text);
    const places = {
      cafe: { at: { x: 7, y: 5 }, label: MARKUP },
      dock: { shape: rect(0, 0, 2, 2) },
      pin: { at: { x: 4.9001, y: 52.37 }, units: 'geo' },
    };
    await scene.call('PATCH', '', { places });
    const visit = await scene.open(ACROSS);
    await visit.read('.label', MARKUP);
    await visit.press('From dock');
    await visit.press('To pin');
    await visit.cost(8);
    const [left, top] = (await visit.survey(YARD))(8, 0);
    const { x, y, width } = await visit.page.locator('.stage .goal').boundingBox();
    t.ok(Math.hypot(x + width / 2 - left, y + width / 2 - top) < 4, 'a place on the globe is drawn on its cell');

    await visit.field('Search places').fill('CAFE img');
    await visit.gone('.places li', 'dock');
    await visit.press(`To ${MARKUP}`);
    await visit.cost(10);
    t.match(await visit.asked('cafe'), { from: 'dock', to: 'cafe', directions: true });
    t.match(await visit.read('.directions li:last-child'), 'arrived');

    await visit.field('Search places').fill('');
    await visit.choose('Place');
    await visit.click((await visit.survey(YARD))(1, 5));
    await visit.field('What is it called?').fill('Salle de réunion');
    await visit.audit();
    await visit.press('Add the place');
    await visit.saved();
    t.match(await scene.call('GET', '/places/salle-de-reunion'), { at: { x: 1, y: 5 }, label: 'Salle de réunion' });
    await visit.press('To Salle de réunion');
    await visit.cost(4);
    await visit.press('Undo');
    await visit.saved();
    t.same(await namesIn(scene, 'places'), ['cafe', 'dock', 'pin']);
  });

  scenario('a site has a floor switch, and directions that lead from floor to floor', async (t, scene) => {
    const floors = [1, 2].map((floor) => `${scene.id}.${floor}`);
    for (const floor of ['.1', '.2']) await scene.call('PUT', floor, YARD.text);
    await scene.call('PUT', '.1/places/lobby', { at: { x: 0, y: 0 } });
    await scene.call('PUT', '.2/places/suite', { at: { x: 0, y: 6 } });
    const stopsAt = (x, y) => floors.map((map) => ({ map, x, y }));
    const connectors = {
      stairs: { stops: stopsAt(0, 3), cost: 5 },
      lift: { stops: stopsAt(8, 0), cost: 1, label: MARKUP },
    };
    await scene.service.call('PUT', `/v1/sites/${scene.id}`, { maps: floors, connectors });
    const visit = await scene.visit(`#${floors[0]}`);
    await visit.read('.bake', 'Bake');
    await visit.page.locator('.map-picker select').selectOption(`site/${scene.id}`);
    await visit.read('.answer', 'Rides1');

    await visit.press('From lobby');
    await visit.press('To suite');
    await visit.cost(11);
    await visit.field('Take stairs').uncheck();
    await visit.cost(23);
    await visit.read('.label', MARKUP);
    await visit.read('.directions', MARKUP);
    const markers = () => visit.page.locator('.stage .end').evaluateAll((all) => all.map((end) => end.classList[2]));
    t.same(await markers(), ['start']);

    await visit.page.locator('.directions button').last().click();
    await visit.read('.label', 'suite');
    t.ok(await visit.page.getByRole('radio', { name: 'Floor 2' }).isChecked());
    t.same([await markers(), await visit.page.locator('path.step').count()], [['goal'], 1]);
    await visit.click((await visit.survey(YARD))(5, 3));
    await visit.cost(15);

    await visit.choose('Floor 1');
    await visit.page.waitForFunction(
      (end) => location.hash.endsWith(end),
      `floor=${floors[0]}&from=${floors[0]}:lobby&to=${floors[1]}:5,3`,
    );
    await visit.page.reload();
    t.ok(await visit.cost(15), 'a reload keeps the markers on their floors');
  });

  scenario('a fleet is scattered, and its plan is played and scrubbed', async (t, scene) => {
    await scene.call('PUT', '', YARD.text);
    const visit = await scene.open('from=1,2', patiently);
    await visit.choose('Fleet');
    await visit.read('.answer', 'Robots9');
    await visit.type({ Robots: 4 });
    await visit.read('.answer:not(.asking)', /Robots4Arrive4.*No collisions/);
    const { agents } = await visit.asked('/plan');
    const robotCells = async () => {
      const at = await visit.survey(YARD);
      const boxes = await visit.page
        .locator('.robot')
        .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
      const [[left, top], [right]] = [at(0, 0), at(1, 0)];
      const cellOf = (pixels) => Math.abs(Math.round(pixels / (right - left)));
      return boxes.map(({ x, y, width }) => ({ x: cellOf(x + width / 2 - left), y: cellOf(y + width / 2 - top) }));
    };
    const [starts, goals] = ['from', 'to'].map((end) => agents.map((agent) => agent[end]));
    t.same(await robotCells(), starts);

    const scrubber = visit.page.getByRole('slider', { name: 'Step' });
    const last = Number(await scrubber.getAttribute('max'));
    await scrubber.fill(String(last - 1));
    t.notSame(await robotCells(), goals);
    await visit.press('Play');
    await visit.page.locator(`[type=range][aria-valuetext="${last}"]`).waitFor();
    await visit.button('Play').waitFor();
    t.same(await robotCells(), goals);

    await visit.press('Scatter again');
    await visit.gone('.curl', JSON.stringify(agents));
    await visit.choose('Disc');
    await visit.type({ Radius: 0.4 });
    await visit.asked('"radius":0.4');
    t.ok(await visit.read('.answer:not(.asking)', 'No collisions'));
  });

  scenario.onDesktop(
    'the warehouse gets as many discs as have room, and a plan is not waited for long',
    async (t, scene) => {
      const visit = await scene.visit('#warehouse?from=2,5.8', patiently);
      await visit.choose('Disc');
      await visit.type({ Radius: 0.4 });
      await visit.choose('Fleet');
      await visit.read('.answer:not(.asking)', 'No collisions');
      const { agents, timeoutMs } = await visit.asked('/plan');
      t.ok(agents.length > 2 && agents.length < 12, `${agents.length} discs`);
      t.same([await visit.field('Robots').inputValue(), timeoutMs], [String(agents.length), 5000]);

      const json = { status: 'limit_reached', revision: 1, agents: [] };
      await visit.intercept('POST', '**/plan', (route) => route.fulfill({ json }));
      await visit.type({ Robots: 24 });
      t.match(await visit.read('.answer', 'No plan'), /None was found in 5 seconds.*use fewer robots/);
    },
  );
});
