import type { Suggestion } from '../base/suggestion.js';
import type { YAxis } from '../grid/frame.js';
import { GREATEST_COST, WALL } from '../grid/terrain.js';
import type { Cells, Reading, Symptom, Upload } from './reader.js';
import { KEEPOUT } from './ros/grades.js';
import { suggest } from './suggestions.js';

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

/** For a map whose doors may have been shrunk shut: the picture at its full size, and just as large in the world. */
export function unshrinking(symptom: Symptom, { width, height }: Cells, { options, limits }: Upload): Suggestion[] {
  if (symptom !== 'FRAGMENTED' && symptom !== 'NO_WALKABLE_CELLS') return [];
  const { pixelsPerCell = 1, preset, cellSize } = options;
  const isSizedByPreset = preset !== undefined && cellSize === undefined;
  if (pixelsPerCell === 1 || isSizedByPreset || Math.max(width, height) > limits.side) return [];
  const changes = { pixelsPerCell: null, cellSize: cellSize === undefined ? null : cellSize / pixelsPerCell };
  return [suggest('Each pixel is a cell, so narrow gaps stay open', changes)];
}

/** A request may open a blocked terrain. That must not open a wall, nor may opening `unknown` open a keep-out. */
function badnessByCode({ terrains }: Reading): Float64Array {
  const ofBlocked = (name: string): number => GREATEST_COST + (name === KEEPOUT.name ? 2 : 1);
  const badness = Float64Array.from([0, ...terrains.map(({ name, cost }) => cost ?? ofBlocked(name))]);
  badness[WALL] = Infinity;
  return badness;
}
