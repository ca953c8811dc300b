import { UNMETERED } from '../base/meter.js';
import type { GridMap } from '../grid/grid-map.js';
import { laySurface } from './lay-surface.js';
import { defaultProfile } from './profile.js';
import { findRegions } from './regions.js';

/** What a map's cells add up to under its own rules, leaving zones and links aside. */
export interface Survey {
  /** The number of cells of each terrain, in the map's order. */
  readonly terrainCells: readonly number[];
  readonly walkableCells: number;
  readonly regions: number;
  readonly largestRegion: number;
}

export function survey(map: GridMap): Survey {
  const { codes, terrains } = map;
  const terrainCells = Array.from(countCodes(codes).subarray(1, terrains.length + 1));
  const walkableCells = terrainCells.reduce(
    (sum, cells, index) => sum + (terrains[index].cost === null ? 0 : cells),
    0,
  );
  const surface = laySurface(map, { ...defaultProfile(map), zones: [], links: [] }, new Map(), UNMETERED);
  const { count, largest } = findRegions(surface, UNMETERED);
  return { terrainCells, walkableCells, regions: count, largestRegion: largest };
}

/** Takes four cells at a time, and counts a stretch of equal fours once. */
function countCodes(codes: Uint8Array): Int32Array {
  const counts = new Int32Array(256);
  const words = new DataView(codes.buffer, codes.byteOffset, codes.length);
  const whole = codes.length & ~3;
  for (let cell = 0; cell < whole; ) {
    const start = cell;
    const word = words.getInt32(cell, true);
    do cell += 4;
    while (cell < whole && words.getInt32(cell, true) === word);
    for (let shift = 0; shift < 32; shift += 8) counts[(word >> shift) & 255] += (cell - start) >> 2;
  }
  for (const code of codes.subarray(whole)) counts[code]++;
  return counts;
}
