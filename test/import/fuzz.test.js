import { deflateSync } from 'node:zlib';
import { parseXml } from '@rgrove/parse-xml';
import sharp from 'sharp';
import t from 'tap';
import { decodeBaked, encodeBaked } from '#src/baked/baked-map.js';
import { BAKED_MAP } from '#src/baked/message.js';
import { toMessage } from '#src/baked/to-message.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Refusal } from '#src/base/refusal.js';
import { importMap } from '#src/import/import-map.js';
import { PictureRules } from '#src/import/picture/picture.js';
import { Sheet } from '#src/import/scaled/sheet.js';
import { SvgDocument } from '#src/import/scaled/svg/document.js';
import { landmarksOf } from '#src/import/scaled/svg/landmarks.js';
import { doubtsOfLayers } from '#src/import/scaled/svg/layers.js';
import { Markup } from '#src/import/scaled/svg/markup.js';
import { extentOf } from '#src/import/scaled/svg/page.js';
import { sceneOf } from '#src/import/scaled/svg/scene.js';
import { runsOf } from '../support/random-world.js';
import { richMap } from '../support/rich-map.js';
import { bmp, dxf, geojson, ldtk, npy, pgm, png, rosYaml, svg, tmx, zstd } from '../support/uploads.js';

// FUZZ_SEED and RUNS make a longer search by hand.
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const RUNS = runsOf(150);
const LIMITS = { ...STANDARD_LIMITS, cells: 2 ** 16 };

const WORDS = [
  ...[
    '',
    '0',
    '-1',
    '1.5',
    '1e999',
    '4294967296',
    '999999999999',
    '30000',
    'NaN',
    'null',
    'true',
    '[]',
    '{}',
    '[[]]',
    '[null]',
  ],
  ...[
    '"',
    '""',
    ',',
    ';',
    '\n',
    ' ',
    '\t',
    '<',
    '/>',
    '&',
    '*a',
    ':',
    '#',
    '\0',
    '\xff',
    '__proto__',
    'constructor',
    'layer',
    'tiles',
  ],
];

const OPTIONS = [
  ...[
    'walkable=cost',
    'walkable=1',
    'walkable=dark',
    'walkable=.',
    'terrain=a:1:2',
    'terrain=a:ffffff:blocked',
    'pixelsPerCell=2',
  ],
  ...[
    'layer=a',
    'property=cost',
    'yAxis=up',
    'grid=hex-odd-q',
    'preset=unity',
    'cellSize=1e-12',
    'center=1e12,0',
    'moves=8',
    'level=1&rooms=indoor:room&doors=door',
    'metersPerUnit=2',
  ],
];

const ids = Buffer.from(Uint32Array.of(1, 2, 3, 0, 1, 1).buffer);
const packedLayer = (compression, bytes) =>
  `<layer name="a"><data encoding="base64" compression="${compression}">${bytes.toString('base64')}</data></layer>`;
const TILESET = `<tileset name="t" tilewidth="10" tileheight="10" objectalignment="top">
  <tile id="1"><properties><property name="solid" value="true"/></properties><objectgroup><object x="1"/></objectgroup></tile>
  <tile id="2"><properties><property name="cost" value="2"/></properties></tile></tileset>`;
const OBJECTS = `<objectgroup name="walls" offsetx="1"><object x="1" y="2" width="3" height="4" rotation="5"><ellipse/></object>
  <object gid="2" x="5" y="5"/><object template="o.tx"/><object><polyline points="0,0 4,4"/></object></objectgroup>`;
const TILED_JSON = {
  type: 'map',
  ...{ orientation: 'hexagonal', staggeraxis: 'x', staggerindex: 'odd', hexsidelength: 4, infinite: true },
  ...{ width: 2, height: 1, tilewidth: 8, tileheight: 8 },
  layers: [
    {
      type: 'group',
      name: 'g',
      layers: [{ type: 'tilelayer', name: 'a', chunks: [{ x: -1, y: 0, width: 3, height: 1, data: [1, 2, 0] }] }],
    },
    {
      type: 'objectgroup',
      objects: [
        {
          x: 1,
          y: 1,
          polygon: [
            { x: 0, y: 0 },
            { x: 1, y: 0 },
            { x: 0, y: 1 },
          ],
          properties: { solid: true },
        },
      ],
    },
  ],
  tilesets: [{ firstgid: 1, tiles: [{ id: 0, properties: [{ name: 'collides', value: true }] }] }],
};
const tiledFiles = (body, shape) => ({
  map: tmx(`<tileset firstgid="1" source="t.tsx"/>${body}`, shape),
  't.tsx': TILESET,
  'o.tx': '<template><tileset firstgid="1" source="t.tsx"/><object gid="1" width="2" height="2"/></template>',
});
const picture = png('..#/.#./...');

const DXF = dxf(
  [
    'LWPOLYLINE 8 wall 70 1 43 1 10 0 20 0 42 0.5 10 9 20 0 10 9 20 9',
    ...['POLYLINE 8 wall 70 64', 'VERTEX 70 192 10 1 20 1', 'VERTEX 70 192 10 2 20 3', 'VERTEX 71 1 72 -2', 'SEQEND'],
    'SPLINE 8 wall 71 1 40 0 40 0 40 1 40 1 41 1 41 2 10 1 20 5 10 2 20 6',
    'HATCH 8 wall 92 1 93 2 72 3 10 4 20 4 11 1 21 0 40 0.5 50 0 51 90 73 0 72 1 10 1 20 1 11 2 21 2 75 0',
    'MLINE 8 wall 11 1 21 7 13 0 23 1 74 2 41 1 11 3 21 7 13 0 23 1 74 2 41 1',
    'INSERT 8 wall 2 a 10 5 20 5 41 2 50 30 70 2 44 1 210 0.1 230 -1',
    'MTEXT 10 3 20 3 1 {\\fArial;Hall\\S1/2;}',
  ],
  { blocks: { a: ['ARC 10 0 20 0 40 1 50 0 51 90', 'INSERT 2 b'], b: ['TEXT 10 1 20 1 72 1 11 0 21 0 1 %%c5'] } },
);
const lonLats = (...numbers) => numbers.map((number) => [Math.floor(number / 10) / 1e5, (number % 10) / 1e5]);
const GEOJSON = geojson([
  ['Polygon', [lonLats(0, 90, 99, 9, 0), lonLats(11, 21, 22, 11)], { name: 'Hall', indoor: 'room', level: '0;1' }],
  ['MultiLineString', [lonLats(50, 55), lonLats(77, 78)], { name: { en: 'Rail' }, tags: { level: '0-2' } }],
  ['Point', lonLats(55)[0], { door: 'yes', width: 2, name: 'Door', relations: [{ reltags: { level: 1 } }] }],
  ['MultiPolygon', [[lonLats(33, 43, 44, 33)]], { cost: true, level: 1 }],
]);
const SVG = svg(
  `<style>:root { --ink: #000 } g > .w, [data-a^="b"] { stroke: var(--ink) !important; fill: url(#p) }</style>
  <defs><pattern id="p"><circle r="1"/></pattern><symbol id="s" viewBox="0 0 2 2"><polygon points="0,0 1,0 1,1"/></symbol></defs>
  <g id="walls" transform="rotate(5 1 1) scale(2)"><path class="w" d="M0 0h3a1 1 0 0 1 1 1q1 1 0 2z"/><use href="#s" x="1" width="50%"/></g>
  <g id="desks" opacity=".5"><rect id="a" data-a="b" width="1mm" height="2" style="stroke-width: 2"><title>A</title></rect></g>
  <svg x="1" viewBox="0 0 9 9"><text x="1" y="2">Hall<tspan x="2">2</tspan></text><image href="a.png"/></svg>`,
  'width="8cm" viewBox="0 0 8 4"',
);

/** The samples that are too large without some options. */
const NEEDED = { DXF: 'cellSize=0.5', GeoJSON: 'cellSize=0.5' };

const SAMPLES = {
  DXF: { a: DXF },
  GeoJSON: { a: GEOJSON },
  SVG: { a: SVG },
  drawing: { a: '..#\n. #\n...\n' },
  digits: { a: '001\n000\n' },
  CSV: { a: 'Title;;\n0;"1,5";0\n0;0;1.000\n' },
  'JSON grid': { a: '[[0, 0, 1],\n [0, 2.5, 0]]' },
  'Moving AI': { a: 'type octile\nheight 2\nwidth 3\nmap\n.T@\n.S.\n' },
  ROS: { yaml: rosYaml({ mode: 'scale', other: '&a [1]' }), image: 'P2 2 2 255 255 128 0 205\n' },
  'ROS masks': {
    yaml: rosYaml(),
    'map.pgm': pgm([[255, 255, 0]]),
    'keepout.pgm': pgm([[0, 255, 255]]),
    'speed.pgm': pgm([[9, 128, 9]]),
  },
  NumPy: { a: npy('<f4', [2, 2], Buffer.from(Float32Array.of(0, 1, NaN, 0).buffer)) },
  LDtk: {
    a: ldtk({ One: { Collisions: [0, 1, 0, 2, 0, 0], Other: [0, 0, 0, 0, 0, 1] }, Two: { Walls: [1, 0, 0, 0, 0, 0] } }),
  },
  'TMX layers': tiledFiles(packedLayer('zlib', deflateSync(ids)) + packedLayer('zstd', zstd([ids]))),
  'TMX objects': tiledFiles(`<layer name="a"><data encoding="csv">1,2,3,0,1,1</data></layer>${OBJECTS}`, {
    orientation: 'isometric',
  }),
  'Tiled JSON': { a: JSON.stringify(TILED_JSON) },
  // Without a checksum, so that a change gets as far as the checks of each value.
  baked: { a: BAKED_MAP.encode(toMessage(richMap())).finish() },
  PNG: { a: picture },
  BMP: { a: bmp('..#/.#./...') },
  Netpbm: { a: Buffer.from('P5 3 2 255\n\xff\xff\0\xff\xff\xff', 'latin1') },
};
for (const format of ['jpeg', 'gif', 'webp', 'tiff'])
  SAMPLES[format] = { a: await sharp(picture).toFormat(format).toBuffer() };

function dice(seed) {
  let state = Math.imul(seed, 2654435761);
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
}

/** Changes a byte, or cuts, drops or repeats a stretch, or puts an awkward word in place of a token. */
function mutate(text, roll) {
  const at = roll(text.length);
  const end = at + 1 + roll(12);
  const tokens = [...text.matchAll(roll(2) ? /[\w.-]+/g : /"[^"]*"|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*\/>/g)];
  const word = WORDS[roll(WORDS.length)];
  const kind = roll(10);
  if (kind < 2) return text.slice(0, at) + String.fromCharCode(roll(256)) + text.slice(at + 1);
  if (kind === 2) return text.slice(0, at) + (roll(3) ? text.slice(end) : '');
  if (kind === 3) return text.slice(0, end) + text.slice(at);
  if (kind === 4 || tokens.length === 0) return text.slice(0, at) + word + text.slice(at);
  const token = tokens[roll(tokens.length)];
  return text.slice(0, token.index) + word + text.slice(token.index + token[0].length);
}

/** 'map' for a map that can be stored and read back, 'refused' for a 4xx, and else what went wrong. */
async function outcomeOf(files, query) {
  let map;
  try {
    ({ map } = await importMap(files, [...new URLSearchParams(query)], LIMITS));
    return Buffer.compare(decodeBaked(encodeBaked(map), LIMITS).codes, map.codes) === 0 ? 'map' : 'changed by storing';
  } catch (error) {
    return isClear(error) && map === undefined ? 'refused' : error.stack;
  }
}

/** Drawing an SVG starts a process, so this stops short of it: at the markup, which must be XML that names no file. */
function outcomeOfSvg([file]) {
  try {
    const upload = { file, options: { cellSize: 0.01 }, limits: LIMITS };
    const scene = sceneOf(new SvgDocument(upload));
    const { text, walls } = new Markup(scene, new Sheet(extentOf(scene), upload), new PictureRules(upload));
    landmarksOf(scene);
    Array.from(doubtsOfLayers(scene, walls));
    parseXml(text);
    return /href="[^#]|url\([^#]/.test(text) ? `it names a file: ${text}` : 'map';
  } catch (error) {
    return isClear(error) ? 'refused' : error.stack;
  }
}

function isClear(error) {
  return error instanceof Refusal && error.status < 500 && error.message.length < 4000;
}

for (const [name, sample] of Object.entries(SAMPLES)) {
  const outcomeFor = (files, query) =>
    name === 'SVG' ? outcomeOfSvg(files) : outcomeOf(files, `${NEEDED[name] ?? ''}&${query}`);
  t.test(`${name}: any damage gives a map or a 4xx`, async (t) => {
    const roll = dice(SEED);
    const clean = Object.entries(sample).map(([name, content]) => ({ name, bytes: Buffer.from(content) }));
    t.equal(await outcomeFor(clean, ''), 'map', 'the sample itself is read');
    const faults = new Map();
    for (let run = 0; run < RUNS; run++) {
      const index = roll(2) ? 0 : roll(clean.length);
      let text = clean[index].bytes.toString('latin1');
      for (let changes = 1 + (roll(4) ? 0 : roll(4)); changes > 0; changes--) text = mutate(text, roll);
      const query = roll(4) ? '' : OPTIONS[roll(OPTIONS.length)];
      const outcome = await outcomeFor(
        clean.with(index, { ...clean[index], bytes: Buffer.from(text, 'latin1') }),
        query,
      );
      if (outcome !== 'map' && outcome !== 'refused') faults.set(outcome, { text, query });
    }
    t.same([...faults], []);
  });
}
