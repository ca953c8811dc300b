import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import type { GridMap } from '#src/grid/grid-map.js';
import type { Point } from '#src/grid/point.js';
import { readFound } from '#src/import/folder.js';
import { importMap } from '#src/import/import-map.js';
import type { Surface } from '#src/movement/surface.js';
import type { Setup } from '../section.js';
import { type BenchMap, surfaceOf, withRandomPairs } from './bench-map.js';
import { caves, city, noise, rooms } from './generated.js';
import { parseScenario } from './moving-ai.js';

const SAMPLES = ['valley.png', 'warehouse.yaml'].map((name) =>
  fileURLToPath(new URL(`maps/${name}`, import.meta.resolve('pathbake/package.json'))),
);

/** Reads the command line's maps, and makes up for either kind that it lacks. */
export async function gatherMaps(paths: readonly string[]): Promise<Pick<Setup, 'maps' | 'otherMaps'>> {
  const movingAi = paths.filter((path) => path.endsWith('.map'));
  const others = paths.filter((path) => !movingAi.includes(path));
  return {
    maps: movingAi.length > 0 ? await Promise.all(movingAi.map(withScenario)) : generatedMaps(),
    otherMaps: await Promise.all(
      (others.length > 0 ? others : SAMPLES).map(async (path) =>
        withRandomPairs(`${basename(dirname(path))}/${basename(path)}`, await readMap(path)),
      ),
    ),
  };
}

/** The maps that a target is stated for if they were all given, and otherwise as many of the first. */
export function mapsNamed(maps: readonly BenchMap[], names: readonly string[]): BenchMap[] {
  const named = names.flatMap((name) => maps.filter((map) => map.name === name));
  return named.length === names.length ? named : maps.slice(0, names.length);
}

function generatedMaps(): BenchMap[] {
  const maps = { caves: caves(512, 48), city: city(512), rooms: rooms(512, 16), noise: noise(512) };
  return Object.entries(maps).map(([name, map]) => withRandomPairs(name, map));
}

export async function withScenario(path: string): Promise<BenchMap> {
  const map = await readMap(path);
  const scenario = `${path}.scen`;
  if (!existsSync(scenario)) throw new Error(`A Moving AI map needs its scenario beside it: ${scenario} is missing.`);
  // A scenario gives no cost where there is no route, and peers differ on what to answer there.
  const pairs = parseScenario(await readFile(scenario, 'utf8')).filter(({ cost }) => cost !== 0);
  if (pairs.length === 0) throw new Error(`${scenario} has no routes.`);
  const surface = surfaceOf(map);
  const stray = pairs.flatMap(({ from, to }) => [from, to]).find((end) => !isOpen(surface, end));
  if (stray) throw new Error(`${scenario} is for another map: ${stray.x},${stray.y} is no open cell of this one.`);
  return { name: basename(path, '.map'), map, pairs };
}

function isOpen(surface: Surface, { x, y }: Point): boolean {
  return surface.lattice.contains(x, y) && surface.isUsable(surface.lattice.cellAt(x, y));
}

async function readMap(path: string): Promise<GridMap> {
  try {
    const { files, options } = await readFound({ path }, STANDARD_LIMITS);
    return (await importMap(files, options, STANDARD_LIMITS)).map;
  } catch (error) {
    throw new Error(`${basename(path)}: ${(error as Error).message}`);
  }
}
