import axe from 'axe-core';
import sharp from 'sharp';
import { eventually } from '../support/eventually.js';

/** The browser itself logs each request that fails, which a page cannot prevent. */
const FAILED_REQUEST = /^Failed to load resource: .*?(\d{3}|ERR_\w+)/;

/** The hash of `body {}`. Playwright adds that style for a screenshot in Firefox, and the page's policy blocks it. */
const SCREENSHOT_STYLE = 'sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=';

/** For a loaded machine. Nothing waits this long unless it fails. */
export const PATIENCE_MS = 120_000;

/** The playground in a tab, with a method for each thing that a user does there. */
export class Visit {
  /** What the console showed, and requests to other hosts. */
  faults = [];
  /** The page sends a write again when its answer is long in coming, and the service then refuses the copy. */
  #expectedFailures = ['412'];

  constructor(t, page, origin, device) {
    Object.assign(this, { t, page, isTouch: Boolean(device.options.hasTouch) });
    page.setDefaultTimeout(PATIENCE_MS);
    const note = (text) => {
      const isExpected = this.#expectedFailures.includes(FAILED_REQUEST.exec(text)?.[1]);
      if (!isExpected && !text.includes(SCREENSHOT_STYLE)) this.faults.push(text);
    };
    page.on('pageerror', (error) => note(error.message));
    page.on('console', (message) => message.type() === 'error' && note(message.text()));
    page.on('request', (request) => {
      const url = new URL(request.url());
      if (url.protocol !== 'data:' && url.origin !== origin) this.faults.push(request.url());
    });
  }

  /** Statuses, or the browser's names of network errors, that the scenario brings about. */
  expectFailures(...kinds) {
    this.#expectedFailures.push(...kinds.map(String));
  }

  choose(name) {
    return this.page.getByRole('radio', { name, exact: true }).check();
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  press(name) {
    return this.button(name).click();
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true }).and(this.page.locator(':not([type=range])')).last();
  }

  async type(fields) {
    for (const [label, value] of Object.entries(fields)) {
      await this.field(label).fill(String(value));
      await this.field(label).blur();
    }
  }

  upload(files, label = 'Upload a map') {
    const given = Object.entries(files).map(([name, bytes]) => ({ name, mimeType: '', buffer: Buffer.from(bytes) }));
    return this.page.getByLabel(label).setInputFiles(given);
  }

  /** Of text files. */
  drop(files) {
    return this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, Object.entries(files));
  }

  /** Waits until the element's text matches, and gives that text. */
  read(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().textContent();
  }

  /** Waits until nothing matches. */
  gone(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor({ state: 'detached' });
  }

  cost(cost) {
    return this.read('.answer:not(.asking)', `Cost${cost}Length`);
  }

  /** Waits until no write is on its way. */
  saved() {
    return this.gone('.save-state p', /Saving|Baking/);
  }

  /** Waits until the question in the curl line has this text, and gives its body. */
  async asked(text) {
    return JSON.parse(/-d '(.*)'/.exec(await this.read('.curl pre', text))[1]);
  }

  /** Brings the map into view, and gives a function from a cell of it to a point of the screen. */
  async survey({ width, height }) {
    await this.page.locator('.map-edge').evaluate(() => scrollTo(0, 0));
    await this.#nextFrame();
    const box = await this.page.evaluate(() => document.querySelector('.map-edge').getBoundingClientRect().toJSON());
    return (x, y) => [box.x + ((x + 0.5) * box.width) / width, box.y + ((y + 0.5) * box.height) / height];
  }

  /** By then input has been handled, and the view has been fitted to a new layout. */
  #nextFrame() {
    return this.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  }

  /** By mouse on a phone too: whether a touch is a tap depends on its timing. */
  async click(...spots) {
    for (const spot of spots) await this.page.mouse.click(...spot);
  }

  async drag(from, to) {
    if (this.isTouch) return this.touch([from], [to]);
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 2 });
    await mouse.up();
  }

  /** Fingers as wide as real ones come down on the first spots, move through the others, and lift. */
  async touch(first, ...moves) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    const send = (type, spots) => {
      const touchPoints = spots.map(([x, y], id) => ({ x, y, id, radiusX: 16, radiusY: 16 }));
      return this.session.send('Input.dispatchTouchEvent', { type, touchPoints });
    };
    // All at once: a pause between them would make it a long press.
    await Promise.all([send('touchStart', first), ...moves.map((to) => send('touchMove', to)), send('touchEnd', [])]);
    await this.#nextFrame();
  }

  /** Holds the requests that match, from now until `open` is called. `reached` resolves with the first. */
  async gate(method, pattern) {
    const gate = {};
    const opened = new Promise((open) => Object.assign(gate, { open }));
    gate.reached = new Promise((reach) => Object.assign(gate, { reach }));
    await this.intercept(method, pattern, async (route) => {
      gate.reach(route.request());
      await opened;
      // The page may have given up on it.
      await route.fallback().catch(() => {});
    });
    return gate;
  }

  /** Has `handle` answer the requests that match, or only so many. It gives a function that ends that. */
  async intercept(method, pattern, handle, times = Infinity) {
    let left = times;
    await this.page.route(pattern, (route) =>
      route.request().method() === method && left-- > 0 ? handle(route) : route.fallback(),
    );
    return () => (left = 0);
  }

  /** As `#rrggbb`, from a screenshot. */
  async colorsAt(...spots) {
    const picture = sharp(await this.page.screenshot()).removeAlpha();
    const { data, info } = await picture.raw().toBuffer({ resolveWithObject: true });
    return spots
      .map(([x, y]) => 3 * (Math.round(y) * info.width + Math.round(x)))
      .map((at) => `#${data.toString('hex', at, at + 3)}`);
  }

  /** Waits until the colours at some spots pass a test, and gives them. */
  looks(description, spots, passes) {
    const look = () => this.colorsAt(...spots).then((colors) => passes(...colors) && colors);
    return eventually(description, look, PATIENCE_MS);
  }

  /** Checks the page as it is now. */
  async audit() {
    await this.page.evaluate(axe.source);
    const findings = await this.page.evaluate(async () => {
      const { violations } = await globalThis.axe.run({ resultTypes: ['violations'] });
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      const { scrollWidth, clientWidth } = document.documentElement;
      return [
        ...serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`),
        ...(scrollWidth > clientWidth ? ['the page is wider than the screen'] : []),
      ];
    });
    this.t.same(findings, [], 'axe-core finds nothing serious');
  }
}
