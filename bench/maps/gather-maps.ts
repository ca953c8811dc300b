import { readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { readFound } from '#src/import/folder.js';
import { importMap } from '#src/import/import-map.js';
import type { Setup } from '../section.js';
import { type BenchMap, withRandomPairs } from './bench-map.js';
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

function generatedMaps(): BenchMap[] {
  const maps = { caves: caves(512, 48), city: city(512), rooms: rooms(512, 16), noise: noise(512) };
  return Object.entries(maps).map(([name, map]) => withRandomPairs(name, map));
}

async function withScenario(path: string): Promise<BenchMap> {
  const rows = parseScenario(await readFile(`${path}.scen`, 'utf8'));
  // A scenario gives no cost where there is no route, and peers differ on what to answer there.
  return { name: basename(path, '.map'), map: await readMap(path), pairs: rows.filter(({ cost }) => cost !== 0) };
}

async function readMap(path: string): Promise<GridMap> {
  const { files, options } = await readFound({ path }, STANDARD_LIMITS);
  return (await importMap(files, options, STANDARD_LIMITS)).map;
}
