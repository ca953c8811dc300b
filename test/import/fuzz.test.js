import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import t from 'tap';
import { decodeBaked, encodeBaked } from '#src/baked/baked-map.js';
import { BAKED_MAP } from '#src/baked/message.js';
import { toMessage } from '#src/baked/to-message.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Refusal } from '#src/base/refusal.js';
import { importMap } from '#src/import/import-map.js';
import { runsOf } from '../support/random-world.js';
import { richMap } from '../support/rich-map.js';
import { bmp, ldtk, npy, pgm, png, rosYaml, tmx, zstd } from '../support/uploads.js';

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

const SAMPLES = {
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
    const isClear = error instanceof Refusal && error.status < 500 && error.message.length < 4000;
    return isClear && map === undefined ? 'refused' : error.stack;
  }
}

for (const [name, sample] of Object.entries(SAMPLES)) {
  t.test(`${name}: any damage gives a map or a 4xx`, async (t) => {
    const roll = dice(SEED);
    const clean = Object.entries(sample).map(([name, content]) => ({ name, bytes: Buffer.from(content) }));
    t.equal(await outcomeOf(clean, ''), 'map', 'the sample itself is read');
    const faults = new Map();
    for (let run = 0; run < RUNS; run++) {
      const index = roll(2) ? 0 : roll(clean.length);
      let text = clean[index].bytes.toString('latin1');
      for (let changes = 1 + (roll(4) ? 0 : roll(4)); changes > 0; changes--) text = mutate(text, roll);
      const query = roll(4) ? '' : OPTIONS[roll(OPTIONS.length)];
      const outcome = await outcomeOf(
        clean.with(index, { ...clean[index], bytes: Buffer.from(text, 'latin1') }),
        query,
      );
      if (outcome !== 'map' && outcome !== 'refused') faults.set(outcome, { text, query });
    }
    t.same([...faults], []);
  });
}
