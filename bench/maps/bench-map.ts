import { Cache } from '#src/base/cache.js';
import { UNMETERED } from '#src/base/meter.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { liveMapOf } from '#src/grid/live-map.js';
import type { Point } from '#src/grid/point.js';
import { Ground } from '#src/movement/ground.js';
import { findRegions, regionOf } from '#src/movement/regions.js';
import type { Traits } from '#src/movement/rules.js';
import type { Surface } from '#src/movement/surface.js';
import { chance } from './noise.js';

/** In cells. */
export interface Pair {
  readonly from: Point;
  readonly to: Point;
  /** What a scenario says that the route costs, with 8 moves and `corners=avoid`. */
  readonly cost?: number;
}

export interface BenchMap {
  readonly name: string;
  readonly map: GridMap;
  readonly pairs: readonly Pair[];
}

const RANDOM_PAIRS = 1000;

export function surfaceOf(map: GridMap, traits: Traits = {}): Surface {
  return Ground.of(liveMapOf(map), traits, new Cache(), UNMETERED).surface;
}

/** Pairs of cells that share a region; the same ones on every run. */
export function randomPairs(surface: Surface): Pair[] {
  const { lattice } = surface;
  const regions = findRegions(surface, UNMETERED);
  if (regions.count === 0) throw new Error('The map has no usable cell to draw pairs from.');
  let draws = 0;
  const drawCell = (): number => {
    for (;;) {
      const cell = Math.floor(chance(draws++, 0, 0) * lattice.size);
      if (surface.isUsable(cell)) return cell;
    }
  };
  const pairs: Pair[] = [];
  while (pairs.length < RANDOM_PAIRS) {
    const ends = [drawCell(), drawCell()];
    const [from, to] = ends.map((cell) => ({ x: lattice.xOf(cell), y: lattice.yOf(cell) }));
    if (regionOf(regions, ends[0]) === regionOf(regions, ends[1])) pairs.push({ from, to });
  }
  return pairs;
}

export function withRandomPairs(name: string, map: GridMap): BenchMap {
  return { name, map, pairs: randomPairs(surfaceOf(map)) };
}
