import sharp from 'sharp';
import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { ImageQuerySchema, readImageQuery } from '#src/contract/image-view.js';
import { readUrlValues } from '#src/contract/validate.js';
import { PLAIN_FRAME } from '#src/grid/frame.js';
import { BASIC_TERRAINS } from '#src/grid/terrain.js';
import { COLORS, terrainColors } from '#src/render/palette.js';
import { renderMap } from '#src/render/render-map.js';
import { drawnMap, groundOf } from '../support/drawn-map.js';

const YARD = ['#......', '...#...', '...#...', '...#...', '.......'];
const SCALE = 20;

/** `sketch` is given a function from a column and row to a cell. */
async function render(map, { scale = SCALE, sketch = () => ({}), traveller, limits, meter = UNMETERED } = {}) {
  const ground = groundOf(map, traveller);
  const drawn = { ground, ...sketch((x, y) => ground.surface.lattice.cellAt(x, y)) };
  const png = await renderMap(drawn, scale ?? undefined, { ...STANDARD_LIMITS, ...limits }, meter);
  const { data, info } = await sharp(png).raw().toBuffer({ resolveWithObject: true });
  const pixel = (x, y) => data.readUIntBE((Math.floor(y) * info.width + Math.floor(x)) * info.channels, 3);
  return { size: [info.width, info.height], pixel, at: (x, y) => pixel((x + 0.5) * scale, (y + 0.5) * scale) };
}

const symbolOf = (color) => ({ [COLORS.open]: '.', [COLORS.wall]: '#' })[color] ?? '?';
const readBack = (colorAt) => YARD.map((row, y) => Array.from(row, (_, x) => symbolOf(colorAt(x, y))).join(''));
const rect = (x, y, x2 = x, y2 = y) => ({ type: 'rect', from: { x, y }, to: { x: x2, y: y2 } });
const feature = (fields) => ({ name: 'it', active: true, units: 'cells', ...fields });

t.test('each cell is a square of `scale` pixels', async (t) => {
  const { size, pixel } = await render(drawnMap(YARD), { scale: 8 });
  t.same(size, [56, 40]);
  for (const inset of [0, 7]) {
    t.same(
      readBack((x, y) => pixel(8 * x + inset, 8 * y + inset)),
      YARD,
    );
  }
});

t.test('with yAxis up, row 0 is at the bottom, and so is what is drawn on it', async (t) => {
  const map = drawnMap(YARD, { frame: { ...PLAIN_FRAME, yAxis: 'up' } });
  t.same(readBack((await render(map)).at), YARD.toReversed());
  t.equal((await render(map, { sketch: () => ({ goal: { x: 6, y: 0 } }) })).at(6, 4), COLORS.route);
});

for (const kind of ['hex-odd-r', 'hex-even-r', 'hex-odd-q', 'hex-even-q']) {
  t.test(`${kind} cells are hexagons where the layout puts them`, async (t) => {
    const pitch = Math.sqrt(3) / 2;
    const isShifted = (line) => line % 2 === (kind.includes('odd') ? 1 : 0);
    const centre = (place, line) => [place + (isShifted(line) ? 1 : 0.5), line * pitch + 0.5 / pitch];
    const centreOf = (x, y) => (kind.endsWith('r') ? centre(x, y) : centre(y, x).reverse());
    for (const yAxis of ['down', 'up']) {
      const { pixel, size } = await render(drawnMap(YARD, { kind, frame: { ...PLAIN_FRAME, yAxis } }), { scale: 40 });
      for (let angle = 0; angle < 6.2; angle += 0.5) {
        const colorAt = (x, y) => {
          const [across, down] = centreOf(x, y).map((at, axis) => 40 * at + 17 * (axis ? Math.sin : Math.cos)(angle));
          return pixel(across, yAxis === 'up' ? size[1] - down : down);
        };
        t.same(readBack(colorAt), YARD);
      }
    }
    t.same(readBack((await render(drawnMap(YARD, { kind }), { scale: 1 })).at), YARD, 'at scale 1, a pixel each');
  });
}

t.test('a route is a line from a ring to a dot, over the explored cells', async (t) => {
  const points = [
    [1, 2],
    [1, 4],
    [5, 4],
    [5, 2],
  ].map(([x, y]) => ({ x, y }));
  const sketch = (cell) => ({
    route: { points, hopEntries: new Set() },
    start: points[0],
    goal: points[3],
    explored: [cell(2, 1), cell(1, 3)],
  });
  const { at } = await render(drawnMap(YARD), { sketch });
  t.same([at(1, 3), at(3, 4), at(5, 3)], Array(3).fill(COLORS.route));
  t.same([at(1, 2), at(5, 2)], [COLORS.paper, COLORS.route]);
  t.same([at(2, 1), at(2, 2), at(3, 2)].map(symbolOf), ['?', '.', '#']);
});

t.test('active zones and links are drawn, but not in the terrain view', async (t) => {
  const map = drawnMap(YARD, {
    zones: [
      feature({ shape: rect(3, 0, 3, 1), blocked: true }),
      feature({ shape: rect(0, 4), cost: 3 }),
      feature({ shape: rect(1, 4), direction: { x: 1, y: 0 } }),
      feature({ shape: rect(3, 4), blocked: true, active: false }),
    ],
    links: [feature({ from: { x: 2, y: 2 }, to: { x: 5, y: 2 }, cost: 1, oneWay: true })],
  });
  const { at } = await render(map);
  t.same([at(3, 0), at(3, 1), at(3, 4)], [COLORS.closedZone, COLORS.wall, COLORS.open]);
  t.equal(new Set([at(0, 4), at(1, 4), COLORS.open]).size, 3);
  t.equal(at(5, 2), COLORS.link);
  t.same(readBack((await render(map, { sketch: () => ({ view: 'terrain' }) })).at), YARD);
});

t.test('ground that a radius does not fit on is greyed', async (t) => {
  const { at } = await render(drawnMap(YARD), { traveller: { radius: 1.2 } });
  t.same(readBack(at), ['#??????', '???#?.?', '?.?#?.?', '?.?#?.?', '???????']);
});

t.test('the regions view has one colour a region', async (t) => {
  const { at } = await render(drawnMap(['..#..']), { sketch: () => ({ view: 'regions' }) });
  t.same([at(1, 0), at(2, 0), at(3, 0)], [at(0, 0), COLORS.wall, at(4, 0)]);
  t.not(at(0, 0), at(4, 0));
});

t.test('terrains all differ in colour, and blocked ones are the darker', async (t) => {
  const lightness = (color) => 0.2 * (color >> 16) + 0.7 * ((color >> 8) & 255) + 0.1 * (color & 255);
  for (const count of [3, 8, 9, 253]) {
    const extra = Array.from({ length: count }, (_, index) => ({ name: `river-${index}`, cost: index % 3 || null }));
    const terrains = [...BASIC_TERRAINS, ...extra];
    const colors = terrainColors(terrains);
    t.equal(new Set(colors).size, terrains.length);
    t.same(
      colors.map((color) => lightness(color) < 120),
      terrains.map(({ cost }) => cost === null),
    );
  }
});

t.test('the limit on pixels refuses a scale, and lowers the default', async (t) => {
  const map = drawnMap(YARD);
  await t.rejects(render(map, { scale: 1e6 }), { code: 'LIMIT_EXCEEDED', message: /PATHBAKE_MAX_PIXELS/ });
  t.same((await render(map, { scale: null })).size, [224, 160]);
  t.same((await render(map, { scale: null, limits: { pixels: 35 * 9 } })).size, [21, 15]);
  t.same((await render(map, { scale: null, limits: { pixels: 10 } })).size, [3, 2]);
});

t.test('the meter can stop a picture', async (t) => {
  const meter = {
    ...UNMETERED,
    spend(units) {
      if (units > 4000) throw new Error('too much');
    },
  };
  await t.rejects(render(drawnMap(YARD), { scale: 100, meter }), /too much/);
});

t.test("a query's points are read, or refused by name", async (t) => {
  t.same(readImageQuery({ from: '-1.5, 2', to: '3,4e1', scale: 2 }), {
    from: { x: -1.5, y: 2 },
    to: { x: 3, y: 40 },
    scale: 2,
  });
  t.same(readImageQuery({ from: 'lobby', to: '204' }), { from: 'lobby', to: '204' });
  for (const to of ['-3', '3,', '3,4,5', 'a,b', '1,Infinity']) {
    t.throws(() => readImageQuery({ from: '1,1', to }), { code: 'INVALID_REQUEST', message: /to must be two/ });
  }
  for (const query of [{ from: '1,1' }, { to: '1,1' }, { explored: true }]) {
    t.throws(() => readImageQuery(query), { code: 'INVALID_REQUEST', message: /needs both/ });
  }
});

t.test("a query's terrain costs are read, or refused by name", async (t) => {
  t.same(readImageQuery({ terrain: ['mud:2.5', 'ice:blocked'] }), {
    terrain: { mud: { cost: 2.5 }, ice: { blocked: true } },
  });
  for (const text of ['mud', 'mud:', 'mud:dear', ':2', 'mud:0']) {
    t.throws(() => readImageQuery({ terrain: [text] }), { code: 'INVALID_REQUEST', message: /terrain/ });
  }
});

t.test("a query's numbers are finite decimals", async (t) => {
  const read = (query) => readUrlValues(ImageQuerySchema, query, 'query');
  t.strictSame(read({ radius: '.5', moves: '8', explored: 'false' }), { radius: 0.5, moves: 8, explored: false });
  for (const radius of ['Infinity', '1e999', '0x10', ' ']) {
    t.throws(() => read({ radius }), { code: 'INVALID_REQUEST', message: /"radius" must be a number/ });
  }
});
