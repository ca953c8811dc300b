import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';
import { needs } from '../support/needs.js';
import { Visit } from './playground-visit.js';
import { serve } from './running.js';

/** A browser without a graphics card is slow on a loaded machine. */
const FILE_TIMEOUT_MS = 1_100_000;

export const findProgram = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

export const CHROMIUM = {
  name: 'Chromium',
  path: process.env.CHROME_BIN ?? findProgram('chromium', 'chromium-browser', 'google-chrome'),
  launch: (executablePath) => chromium.launch({ executablePath, args: ['--disable-gpu'] }),
};

export const FIREFOX = {
  name: 'Firefox',
  path: process.env.FIREFOX_BIN ?? findProgram('firefox-esr', 'firefox'),
  // This channel drives a stock Firefox, by WebDriver BiDi.
  launch: (executablePath) =>
    firefox.launch({ executablePath, channel: 'moz-firefox', firefoxUserPrefs: { 'ui.prefersReducedMotion': 1 } }),
};

export const DESKTOP = { name: 'desktop', options: { viewport: { width: 1100, height: 720 } } };
const PHONE = {
  name: 'phone',
  options: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
};

export function startBrowser(t, { launch, path } = CHROMIUM) {
  const launching = launch(path);
  t.teardown(async () => (await launching).close());
  return launching;
}

/** Its deadline is one that a loaded machine cannot miss. */
export const startService = (t, env, args) => serve(t, { PATHBAKE_QUERY_TIMEOUT_MS: '300000', ...env }, args);

/**
 * Starts a browser and a service, and hands `define` a `scenario` function. A scenario runs on each device, with a map
 * id of its own. It fails on an error in the console, a serious finding of axe-core, or a page wider than the screen.
 */
export function inBrowser(
  t,
  { browser: kind = CHROMIUM, devices = [DESKTOP, PHONE], start = startService } = {},
  define,
) {
  t.setTimeout(FILE_TIMEOUT_MS);
  return t.test(`in ${kind.name}`, { timeout: FILE_TIMEOUT_MS, ...needs(kind.path, kind.name) }, async (t) => {
    const [browser, service] = await Promise.all([startBrowser(t, kind), start(t)]);
    let maps = 0;
    const scenarioOn = (chosen) => (title, run) => {
      for (const device of chosen) {
        t.test(`${title} (${device.name})`, { timeout: 300_000 }, async (t) => {
          const scene = new Scene(t, browser, device, service, `map-${++maps}`);
          await run(t, scene).catch((error) => scene.explain(error));
          await scene.inspect();
        });
      }
    };
    define(Object.assign(scenarioOn(devices), { onDesktop: scenarioOn([DESKTOP]), onPhone: scenarioOn([PHONE]) }));
  });
}

/** What a scenario has to work with. */
class Scene {
  visits = [];

  constructor(t, browser, device, service, id) {
    Object.assign(this, { t, browser, device, service, id });
  }

  /** Calls the service about the scenario's map, as another user would. */
  call = (method, path, body) => this.service.must(method, `${this.id}${path}`, body);

  /** `prepare` runs before the page loads. */
  visit = async (hash, prepare) => {
    const page = await this.browser.newPage({ reducedMotion: 'reduce', ...this.device.options });
    this.t.teardown(() => page.close());
    const visit = new Visit(this.t, page, this.service.url, this.device);
    this.visits.push(visit);
    await prepare?.(visit);
    await page.goto(`${this.service.url}/${hash}`);
    return visit;
  };

  /** Opens the scenario's map, with the fields of an address such as `from=0,0`. */
  open = async (fields, prepare) => {
    const visit = await this.visit(`#${this.id}?${fields ?? ''}`, prepare);
    await visit.read('.bake', 'Bake');
    return visit;
  };

  /** A wait that runs out says what it waited for. This adds what the page said instead. */
  async explain(error) {
    for (const { page, faults } of this.visits) {
      const said = await page.locator('.answer, .messages, dialog, .curl pre').allTextContents();
      this.t.comment([page.url(), ...said, ...faults].join('\n'));
    }
    throw error;
  }

  async inspect() {
    this.t.same(
      this.visits.flatMap(({ faults }) => faults),
      [],
      'the console is clean',
    );
    await this.visits.at(-1).audit();
  }
}
