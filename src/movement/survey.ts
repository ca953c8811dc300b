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
  const counts = new Int32Array(terrains.length + 1);
  for (let cell = 0; cell < codes.length; cell++) counts[codes[cell]]++;
  const terrainCells = Array.from(counts.subarray(1));
  const walkableCells = terrainCells.reduce(
    (sum, cells, index) => sum + (terrains[index].cost === null ? 0 : cells),
    0,
  );
  const surface = laySurface(map, { ...defaultProfile(map), zones: [], links: [] }, new Map(), UNMETERED);
  const { count, largest } = findRegions(surface, UNMETERED);
  return { terrainCells, walkableCells, regions: count, largestRegion: largest };
}
