import type { Limits } from '../../base/limits.js';
import type { Part } from '../part.js';
import type { Upload } from '../reader.js';
import { Canvas } from './canvas.js';
import { type Area, areaOf, chunksOf, ID_MASK, unpack } from './chunks.js';
import { openDocument } from './document.js';
import { type Layer, layersOf } from './layers.js';
import { type MapObject, objectsOf } from './objects.js';
import { type Projection, projectionOf } from './projection.js';
import { isTrue, type Marks } from './properties.js';
import { Library } from './tilesets.js';

const MOST_REMEMBERED = 2 ** 16;

/** All that a Tiled map holds, before any rule has said what of it blocks. */
export interface TiledMap {
  readonly part: Part;
  readonly isInfinite: boolean;
  readonly area: Area;
  readonly projection: Projection;
  readonly canvas: Canvas;
  readonly library: Library;
  /** Those of tiles and of objects, from the bottom up. */
  readonly layers: readonly Layer[];
  readonly tileLayers: readonly TileLayer[];
  readonly objects: readonly MapObject[];
  readonly limits: Limits;
}

export interface TileLayer {
  readonly layer: Layer;
  /** Their `x` and `y` count from the map's first cell. */
  readonly pieces: readonly (Area & { readonly gids: Int32Array })[];
}

export async function openMap(upload: Upload): Promise<TiledMap> {
  const { limits } = upload;
  const part = openDocument(upload.file, 'map', limits);
  const isInfinite = isTrue(part.fields.infinite);
  const layers = layersOf(part).filter((layer) => layer.part.text('type') !== 'imagelayer');
  const chunks = layers.map((layer) => chunksOf(layer, part, isInfinite));
  const area = areaOf(part, chunks.flat(), isInfinite, limits);
  const projection = projectionOf(part, area);
  const library = new Library(part, upload);
  const tileLayers: TileLayer[] = [];
  for (const [index, layer] of layers.entries()) {
    const pieces = [];
    for (const chunk of chunks[index]) {
      const { x, y, width, height } = chunk;
      pieces.push({ x: x - area.x, y: y - area.y, width, height, gids: await unpack(chunk) });
    }
    if (pieces.length > 0) tileLayers.push({ layer, pieces });
  }
  const objects = objectsOf(layers, library);
  const canvas = new Canvas(area, projection, limits);
  return { part, isInfinite, area, projection, canvas, library, layers, tileLayers, objects, limits };
}

/** Visits each tile of a layer with what `judge` says of its id, which is asked once however often the id comes. */
export function eachTile<Verdict>(
  { pieces }: TileLayer,
  judge: (gid: number) => Verdict,
  visit: (verdict: Verdict, x: number, y: number) => void,
): void {
  const known = new Map<number, Verdict>();
  let lastGid = 0;
  let verdict!: Verdict;
  for (const { x, y, width, height, gids } of pieces) {
    for (let row = 0, tile = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const gid = gids[tile++];
        if ((gid & ID_MASK) === 0) continue;
        if (gid !== lastGid) {
          verdict = known.get(gid) ?? judge(gid);
          if (known.size < MOST_REMEMBERED) known.set(gid, verdict);
          lastGid = gid;
        }
        visit(verdict, x + column, y + row);
      }
    }
  }
}

/** The ids on some layers, without their flips, the commonest first. */
export function idsOn(tileLayers: readonly TileLayer[]): number[] {
  const tallies = new Map<number, { count: number }>();
  const tallyOf = (gid: number): { count: number } => {
    const tally = tallies.get(gid & ID_MASK) ?? { count: 0 };
    if (tallies.size < MOST_REMEMBERED) tallies.set(gid & ID_MASK, tally);
    return tally;
  };
  for (const tileLayer of tileLayers) eachTile(tileLayer, tallyOf, (tally) => tally.count++);
  return [...tallies].sort(([, one], [, other]) => other.count - one.count).map(([id]) => id);
}

/** The ids of a layer's tiles, and of those that other layers have in the same cells. */
export function idsAlong({ area, tileLayers }: TiledMap, tileLayer: TileLayer): number[] {
  const isCovered = new Uint8Array(area.width * area.height);
  eachTile(tileLayer, Number, (_, x, y) => {
    isCovered[y * area.width + x] = 1;
  });
  const ids = new Set<number>();
  for (const each of tileLayers) {
    eachTile(each, Number, (gid, x, y) => {
      if (isCovered[y * area.width + x] && ids.size < MOST_REMEMBERED) ids.add(gid & ID_MASK);
    });
  }
  return [...ids].sort((one, other) => one - other);
}

/** The marks of the layers, of the objects and their tiles, and of these tiles. */
export function marksWith({ layers, objects }: TiledMap, tiles: readonly ({ marks: Marks } | undefined)[]): Marks[] {
  return [
    ...new Set([
      ...[...tiles, ...objects.map(({ placed }) => placed?.tile)].flatMap((tile) => tile?.marks ?? []),
      ...[...layers, ...objects].flatMap(({ marks }) => marks),
    ]),
  ];
}
