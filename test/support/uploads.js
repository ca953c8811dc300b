import { crc32, deflateSync } from 'node:zlib';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Lattice } from '#src/grid/lattice.js';
import { importMap } from '#src/import/import-map.js';

/** Imports text, bytes, or `{ name: content }` for several files. `picture` is the map's cells as "..#/...". */
export async function read(upload, query = '', limits = {}) {
  const named = typeof upload === 'string' || upload instanceof Uint8Array ? { '': upload } : upload;
  const files = Object.entries(named).map(([name, content]) => ({ name, bytes: Buffer.from(content) }));
  const { map, survey, baked } = await importMap(files, [...new URLSearchParams(query)], {
    ...STANDARD_LIMITS,
    ...limits,
  });
  return {
    ...map,
    ...survey,
    baked,
    warned: map.warnings.map(({ code }) => code),
    get picture() {
      return pictureOf(map);
    },
  };
}

/** Rows from y = 0. A terrain other than `open` and `wall` shows as the first letter of its name. */
function pictureOf(map) {
  const lattice = new Lattice(map);
  const symbols = ['?', '.', '#', ...map.terrains.slice(2).map(({ name }) => name[0])];
  const row = (y) => map.codes.subarray(lattice.cellAt(0, y), lattice.cellAt(map.width, y));
  return Array.from({ length: map.height }, (_, y) => Array.from(row(y), (code) => symbols[code]).join('')).join('/');
}

export async function refuses(t, reading, code, message) {
  const error = await reading.then(
    () => ({ code: 'none', message: 'it was accepted' }),
    (thrown) => thrown,
  );
  t.match({ code: error.code, message: error.message }, { code, message }, `${code} ${message}`);
}

/** What each suggestion of an upload's warnings, or of its refusal, gives when it is followed. */
export async function followed(upload, query = '') {
  const offered = await read(upload, query).then(
    ({ warnings }) => warnings.flatMap(({ suggestions = [] }) => suggestions),
    ({ suggestions }) => suggestions,
  );
  return Promise.all(offered.map(({ options }) => read(upload, options)));
}

export function pngChunk(type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** An RGBA PNG of "..#/...", with RRGGBB or RRGGBBAA for each symbol. `claimed` falsifies its size. */
export function png(picture, colours = { '.': '0000ff', '#': 'ff0000' }, claimed = undefined) {
  const rows = picture.split('/');
  const header = Buffer.from('00000000000000000806000000', 'hex');
  header.writeUInt32BE(claimed ?? rows[0].length);
  header.writeUInt32BE(claimed ?? rows.length, 4);
  const scanlines = rows.map((row) => `00${Array.from(row, (symbol) => colours[symbol].padEnd(8, 'f')).join('')}`);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', header),
    pngChunk('IDAT', deflateSync(Buffer.from(scanlines.join(''), 'hex'))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A 24-bit BMP of "..#/...", white and black. */
export function bmp(picture, claimed = undefined) {
  const rows = picture.split('/').reverse();
  const stride = 4 * Math.ceil((3 * rows[0].length) / 4);
  const file = Buffer.alloc(54 + stride * rows.length);
  file.write('BM');
  const header = [file.length, 0, 54, 40, claimed ?? rows[0].length, claimed ?? rows.length, (24 << 16) | 1];
  for (const [index, value] of header.entries()) file.writeUInt32LE(value, 2 + 4 * index);
  for (const [y, row] of rows.entries()) {
    file.write(row.replaceAll('.', 'ffffff').replaceAll('#', '000000'), 54 + y * stride, 'hex');
  }
  return file;
}

/** A zstd frame of stored blocks, with no stated size and the given window descriptor. */
export function zstd(blocks, window = 0x38) {
  const framed = blocks.map((block, index) => {
    const [type, size, content] = typeof block === 'number' ? [1, block, Buffer.alloc(1)] : [0, block.length, block];
    const header = Buffer.alloc(3);
    header.writeUIntLE((size << 3) | (type << 1) | Number(index === blocks.length - 1), 0, 3);
    return Buffer.concat([header, content]);
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, window]), ...framed]);
}

export function rosYaml(keys = {}) {
  const all = {
    image: 'map.pgm',
    resolution: 0.05,
    origin: '[-1.5, 2, 0.]',
    negate: 0,
    occupied_thresh: 0.65,
    free_thresh: 0.196,
    ...keys,
  };
  return Object.entries(all)
    .map(([key, value]) => (value === undefined ? '' : `${key}: ${value}\n`))
    .join('');
}

/** A TMX map of 10-pixel tiles, 3×2 unless `attributes` say otherwise. */
export function tmx(body, attributes = {}) {
  const all = { orientation: 'orthogonal', width: 3, height: 2, tilewidth: 10, tileheight: 10, ...attributes };
  const written = Object.entries(all).map(([name, value]) => `${name}="${value}"`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<map ${written.join(' ')}>\n${body}\n</map>\n`;
}

/** A plain PGM of rows of greys. */
export function pgm(rows) {
  return `P2\n${rows[0].length} ${rows.length}\n255\n${rows.map((row) => row.join(' ')).join('\n')}\n`;
}

/** A NumPy file of version 1. `data` is the values' bytes. */
export function npy(descr, shape, data, isFortran = false) {
  const header = `{'descr': '${descr}', 'fortran_order': ${isFortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }`;
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1'), data]);
}

/** An LDtk project of 3×2 levels, each as `{ layerName: values }`. Values 1 and 2 are `stone` and `ladder`. */
export function ldtk(levels) {
  const intGridValues = ['stone', 'ladder'].map((identifier, at) => ({ value: at + 1, identifier }));
  const names = new Set(Object.values(levels).flatMap(Object.keys));
  return JSON.stringify({
    __header__: { fileType: 'LDtk Project JSON', app: 'LDtk' },
    jsonVersion: '1.5.3',
    defs: { layers: [...names].map((identifier) => ({ identifier, intGridValues })), tilesets: [] },
    levels: Object.entries(levels).map(([identifier, layers]) => ({
      identifier,
      layerInstances: Object.entries(layers).map(([__identifier, intGridCsv]) => ({
        ...{ __identifier, __type: 'IntGrid', __cWid: 3, __cHei: 2, __gridSize: 16 },
        intGridCsv,
      })),
    })),
  });
}

/** A DXF of entities and blocks, each as "TYPE code value …". A value has `~` for a space. `units` is its `$INSUNITS`. */
export function dxf(entities, { units = 6, blocks = {} } = {}) {
  const defined = Object.entries(blocks).flatMap(([name, members]) => [`BLOCK 2 ${name}`, ...members, 'ENDBLK']);
  const sections = { [`HEADER 9 $INSUNITS 70 ${units}`]: [], BLOCKS: defined, ENTITIES: entities };
  const records = Object.entries(sections).flatMap(([name, members]) => [`SECTION 2 ${name}`, ...members, 'ENDSEC']);
  return `0 ${[...records, 'EOF'].join(' 0 ')} `.replace(/\s+/g, '\n').replaceAll('~', ' ');
}

/** GeoJSON of features, each as `[type, coordinates, properties]`. */
export function geojson(features, rest = {}) {
  const featureOf = ([type, coordinates, properties = null]) => ({
    type: 'Feature',
    properties,
    geometry: { type, coordinates },
  });
  return JSON.stringify({ type: 'FeatureCollection', ...rest, features: features.map(featureOf) });
}

export function svg(body, attributes = 'viewBox="0 0 8 4"') {
  return `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${body}</svg>`;
}
