import type { YAxis } from '../grid/frame.js';
import { WALL } from '../grid/terrain.js';
import type { Reading } from './reader.js';

type Cells = Pick<Reading, 'width' | 'height' | 'rows'>;

/**
 * Makes a cell of each `factor × factor` pixels, with the worst terrain among them, so that no thin wall is lost.
 * The blocks start at the origin's corner: it is the far edges that get what is left over.
 */
export function shrink(picture: Reading, factor: number, yAxis: YAxis): Cells {
  const width = Math.ceil(picture.width / factor);
  const height = Math.ceil(picture.height / factor);
  const missingRows = yAxis === 'up' ? height * factor - picture.height : 0;
  const badness = badnessByCode(picture);
  const rows = new Uint8Array(width * height);
  for (let y = 0, pixel = 0; y < picture.height; y++) {
    const rowEnd = pixel + picture.width;
    for (let cell = Math.floor((y + missingRows) / factor) * width; pixel < rowEnd; cell++) {
      for (const end = Math.min(pixel + factor, rowEnd); pixel < end; pixel++) {
        if (badness[picture.rows[pixel]] > badness[rows[cell]]) rows[cell] = picture.rows[pixel];
      }
    }
  }
  return { width, height, rows };
}

/** A wall is worse than the other blocked terrains, which a request may open. */
function badnessByCode({ terrains }: Reading): Float64Array {
  const badness = Float64Array.from([0, ...terrains.map(({ cost }) => cost ?? Number.MAX_VALUE)]);
  badness[WALL] = Infinity;
  return badness;
}
