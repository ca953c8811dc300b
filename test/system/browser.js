import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import sharp from 'sharp';

const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));

export const CHROMIUM =
  process.env.CHROME_BIN ?? ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find(existsSync);

export async function startBrowser(t) {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu'] });
  t.teardown(() => browser.close());
  return browser;
}

/** The playground in a tab, with a method for each thing that a user does there. */
export class Visit {
  /** What the console showed, and requests to other hosts. */
  faults = [];

  static async to(t, browser, address, device = {}) {
    const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, reducedMotion: 'reduce', ...device });
    t.teardown(() => page.close());
    const visit = new Visit(page, new URL(address).origin);
    await page.goto(address);
    return visit;
  }

  constructor(page, origin) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => this.faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()));
    page.on('request', (request) => new URL(request.url()).origin !== origin && this.faults.push(request.url()));
  }

  choose(name) {
    return this.page.getByRole('radio', { name }).check();
  }

  press(name) {
    return this.page.getByRole('button', { name }).click();
  }

  upload(files) {
    const given = Object.entries(files).map(([name, bytes]) => ({ name, mimeType: '', buffer: Buffer.from(bytes) }));
    return this.page.getByLabel('Upload a map').setInputFiles(given);
  }

  /** Waits until the element's text matches, and gives that text. */
  read(selector, hasText) {
    return this.page.locator(selector, { hasText }).textContent();
  }

  cost(cost) {
    return this.read('.answer', `Cost${cost}Length`);
  }

  async type(fields) {
    for (const [label, value] of Object.entries(fields)) {
      await this.page.getByLabel(label).fill(String(value));
      await this.page.getByLabel(label).blur();
    }
  }

  async centreOf(selector) {
    const { x, y, width, height } = await this.page.locator(selector).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** Finds where the cells of a square map are on the screen, by putting the markers on two of them. */
  async survey() {
    await this.type({ 'Start x': 0, 'Goal x': 4 });
    await this.page.evaluate(() => scrollTo(0, 0));
    const [[left, top], [right]] = [await this.centreOf('.stage .start'), await this.centreOf('.stage .goal')];
    await this.press('Clear');
    await this.page.evaluate(() => scrollTo(0, 0));
    const side = (right - left) / 4;
    return (x, y) => [left + x * side, top + y * side];
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 4 });
    await mouse.up();
  }

  /** As `#rrggbb`, from a screenshot. */
  async colorsAt(spots) {
    const picture = sharp(await this.page.screenshot()).removeAlpha();
    const { data, info } = await picture.raw().toBuffer({ resolveWithObject: true });
    return spots
      .map(([x, y]) => 3 * (Math.round(y) * info.width + Math.round(x)))
      .map((at) => `#${data.toString('hex', at, at + 3)}`);
  }

  async seriousAxeFindings() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => globalThis.axe.run());
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`);
  }
}
