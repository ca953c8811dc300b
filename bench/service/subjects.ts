import sharp from 'sharp';
import type { RouteAnswer } from '#src/contract/questions/routes.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { type BenchMap, type Pair, surfaceOf } from '../maps/bench-map.js';
import { mapsNamed } from '../maps/gather-maps.js';
import { usableRows } from '../maps/moving-ai.js';
import type { Server } from './server.js';

/** A smaller and a larger map. */
export function subjectsAmong(maps: readonly BenchMap[]): BenchMap[] {
  return mapsNamed(maps, ['den520d', 'Berlin_0_1024']);
}

export function endsOf({ from, to }: Pair): Pair {
  return { from, to };
}

/** Throws unless the index answers, and with the cost that plain A* finds. */
export async function checkRoutes(server: Server, id: string, pairs: readonly Pair[]): Promise<void> {
  for (const pair of pairs.map(endsOf)) {
    const indexed = await server.call<RouteAnswer>('POST', `${id}/route`, pair);
    const plain = await server.call<RouteAnswer>('POST', `${id}/route`, { ...pair, algorithm: 'astar' });
    const isRight = Math.abs(Number(indexed.cost) - Number(plain.cost)) <= 1e-9 * Number(plain.cost);
    if (indexed.algorithm !== 'index' || !isRight) throw new Error(`${id} gave ${JSON.stringify(indexed)}.`);
  }
}

/** The map as a Unity bake: blue floor and red walls. */
export function pictureOf(map: GridMap): Promise<Buffer> {
  const { width, height } = map;
  const pixels = Buffer.alloc(3 * width * height);
  for (const [y, row] of usableRows(surfaceOf(map)).entries()) {
    for (let x = 0; x < width; x++) pixels[3 * (y * width + x) + (row[x] ? 2 : 0)] = 255;
  }
  return sharp(pixels, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}
