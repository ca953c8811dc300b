import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { draw } from '../support/drawn-map.js';

/** With the markers of ACROSS, a route costs 8 round the top of the wall, and 12 round its foot. */
export const YARD = draw(`
  .........
  .........
  ....#....
  ....#....
  ....#....
  .........
  .........`);

export const ACROSS = 'from=1,2&to=7,2';

export const rect = (left, top, right = left, bottom = top) => ({
  type: 'rect',
  from: { x: left, y: top },
  to: { x: right, y: bottom },
});

export const doorOver = (...corners) => ({ shape: rect(...corners), blocked: true });

export function pictureOf({ rows, width, height }) {
  const greys = Uint8Array.from(rows.join(''), (symbol) => (symbol === '#' ? 0 : 255));
  return sharp(greys, { raw: { width, height, channels: 1 } })
    .png()
    .toBuffer();
}

export const SAMPLES = fileURLToPath(new URL('../../maps', import.meta.url));
export const sample = (name) => readFileSync(join(SAMPLES, name));

/** What the service has stored at some cells. */
export async function terrainsAt({ call }, ...cells) {
  const { points } = await call('POST', '/locate', { points: cells.map(([x, y]) => ({ x, y })), units: 'cells' });
  return points.map(({ terrain }) => terrain);
}

export async function namesIn({ call }, list) {
  return (await call('GET', `/${list}`))[list].map(({ name }) => name);
}

export const channelsOf = (color) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
export const isDark = (color) => Math.max(...channelsOf(color)) < 110;
export const isGrey = (color) => Math.max(...channelsOf(color)) - Math.min(...channelsOf(color)) < 6;

/** As the image draws an open cell. */
export const OPEN = '#f7f5ef';
