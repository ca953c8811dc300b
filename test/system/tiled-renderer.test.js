// Tiles are painted black exactly where they collide, so Tiled's own renderer shows which cells must block.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { needs } from '../support/needs.js';
import { png, read, tmx } from '../support/uploads.js';

const CELL = 10;
const SIDE = 8;
const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen' };
const options = needs(spawnSync('tmxrasterizer', ['--help'], { env }).status === 0, "Tiled's tmxrasterizer");

/** 20×30 pixels, with a trunk of 6×8 low on the right. */
const isTrunk = (x, y) => x >= 12 && x < 18 && y >= 21 && y < 29;
const rowsOf = (height, width, symbolAt) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => symbolAt(x, y)).join('')).join('/');
const TREE = png(
  rowsOf(30, 20, (x, y) => (isTrunk(x, y) ? '#' : '.')),
  { '#': '000000', '.': '00000000' },
);

const tileset = (
  offset,
  attributes,
) => `<tileset firstgid="1" name="t" tilewidth="20" tileheight="30" tilecount="1" columns="1" ${attributes}>
  <tileoffset x="${offset[0]}" y="${offset[1]}"/><image source="tree.png" width="20" height="30"/>
  <tile id="0"><objectgroup><object x="12" y="21" width="6" height="8"/></objectgroup></tile></tileset>`;

async function blockedAsDrawn(t, map) {
  const folder = t.testdir({ 'map.tmx': map, 'tree.png': TREE });
  execFileSync('tmxrasterizer', ['--no-smoothing', join(folder, 'map.tmx'), join(folder, 'drawn.png')], {
    env,
    stdio: 'ignore',
  });
  const { data, info } = await sharp(join(folder, 'drawn.png'))
    .extractChannel('alpha')
    .raw()
    .toBuffer({ resolveWithObject: true });
  t.same([info.width, info.height], [SIDE * CELL, SIDE * CELL]);
  const cells = new Set();
  for (const [pixel, alpha] of data.entries()) {
    if (alpha > 127) cells.add(`${Math.floor((pixel % info.width) / CELL)},${Math.floor(pixel / info.width / CELL)}`);
  }
  return rowsOf(SIDE, SIDE, (x, y) => (cells.has(`${x},${y}`) ? '#' : '.'));
}

const tileLayer = (gid) =>
  `<layer name="trees" width="${SIDE}" height="${SIDE}"><data encoding="csv">${Array(SIDE * SIDE)
    .fill(0)
    .with(4 * SIDE + 3, gid)}</data></layer>`;
const tileObject = (gid, attributes) =>
  `<objectgroup><object id="1" gid="${gid}" x="33" y="47" ${attributes}/></objectgroup>`;
const flipped = (flips) => flips * 2 ** 29 + 1;

const CASES = [
  ...[0, 1, 2, 3, 4, 5, 6, 7].map((flips) => [
    `a large tile, flips ${flips}`,
    tileset([0, 0], '') + tileLayer(flipped(flips)),
  ]),
  ["a large tile with its tileset's offset", tileset([-7, 12], '') + tileLayer(1)],
  ...[0, 2, 4, 6].map((flips) => [
    `an object, flips ${flips}`,
    tileset([5, -4], '') + tileObject(flipped(flips), 'width="20" height="30"'),
  ]),
  ['a stretched object', tileset([5, -4], '') + tileObject(1, 'width="40" height="30"')],
  ['a turned object', tileset([5, -4], '') + tileObject(1, 'width="20" height="30" rotation="90"')],
  [
    'an object aligned at its centre',
    tileset([0, 0], 'objectalignment="center"') + tileObject(1, 'width="20" height="30"'),
  ],
];

for (const [name, body] of CASES) {
  t.test(`collision shapes lie where Tiled draws them: ${name}`, options, async (t) => {
    const map = tmx(body, { version: '1.8', width: SIDE, height: SIDE });
    t.equal((await read(map)).picture, await blockedAsDrawn(t, map));
  });
}
