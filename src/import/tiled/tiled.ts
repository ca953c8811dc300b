import { invalid } from '../../base/refusal.js';
import type { Warning } from '../../grid/grid-map.js';
import { formatOf, isPicture } from '../formats.js';
import type { Reader, Upload } from '../reader.js';
import { quote, quoteAll } from '../wording.js';
import { type BlockRule, chooseRule, missingFile, sendAlso } from './block-rule.js';
import { Canvas } from './canvas.js';
import { areaOf, type Chunk, chunksOf, ID_MASK, unpack } from './chunks.js';
import { openDocument } from './document.js';
import { type Layer, layersOf } from './layers.js';
import { Legend } from './legend.js';
import { type Scene, shapesOf, withTemplate } from './objects.js';
import { isTrue, type Part } from './part.js';
import { projectionOf } from './projection.js';
import { Library } from './tilesets.js';

export const reader: Reader = {
  subject: 'a Tiled map',
  options: ['layer', 'property', 'walkable', 'terrain'],
  takesCompanions: true,
  async read(upload) {
    const { limits } = upload;
    ensureCompanionsBelong(upload);
    const map = openDocument(upload.file, 'map', limits);
    const isInfinite = isTrue(map.fields.infinite);
    const layers = layersOf(map);
    const chunks = layers.flatMap((layer) => chunksOf(layer, map, isInfinite));
    const area = areaOf(map, chunks, isInfinite, limits);
    const projection = projectionOf(map, area);
    const library = new Library(map, upload);
    const rule = chooseRule(layers, library, upload.options);
    const legend = new Legend(rule, library, upload);

    const canvas = new Canvas(area, projection.kind, legend.table.terrains, limits);
    const judges = { rule, legend, library, lacking: new Set(library.missing) };
    for (const chunk of chunks) await paintChunk(canvas, chunk, judges);
    for (const layer of layers) paintObjects(canvas, layer, judges, { projection, library, limits });
    return {
      width: area.width,
      height: area.height,
      rows: canvas.finish(legend.bare),
      terrains: legend.table.terrains,
      kind: projection.kind,
      source: { format: 'tiled', rule: rule.name, ...(isInfinite && { offset: { x: area.x, y: area.y } }) },
      warnings: [...missingWarnings([...judges.lacking]), ...offsetWarnings(chunks, map)],
      describeContent: () =>
        `The rule was ${rule.name}, and the other tiles are ${quoteAll(legend.seen)}. Say what blocks with layer, property or walkable.`,
    };
  },
};

/** Pictures may come along, as tilesets name them, but the tiles' looks do not matter. */
function ensureCompanionsBelong({ companions }: Upload): void {
  const stray = companions.find(({ bytes }) => formatOf(bytes) !== 'tiled-part' && !isPicture(formatOf(bytes)));
  if (stray === undefined) return;
  throw invalid(
    `The Tiled map came with ${quote(stray.name)}, which is no tileset or template. Send one map at a time.`,
  );
}

interface Judges {
  readonly rule: BlockRule;
  readonly legend: Legend;
  readonly library: Library;
  /** Gathers the files that might have mattered. */
  readonly lacking: Set<string>;
}

async function paintChunk(canvas: Canvas, chunk: Chunk, { rule, legend }: Judges): Promise<void> {
  const allBlock = rule.layers.has(chunk.layer);
  canvas.paintTiles(chunk, await unpack(chunk), (id) =>
    allBlock ? legend.codeOnBlockingLayer(id) : legend.codeOf(id),
  );
}

function paintObjects(canvas: Canvas, layer: Layer, judges: Judges, scene: Scene): void {
  for (const object of blockingObjects(layer, judges)) {
    for (const shape of shapesOf(object, layer.offset, scene)) canvas.block(shape);
  }
}

function* blockingObjects(layer: Layer, { rule, legend, library, lacking }: Judges): Generator<Part> {
  const allBlock = rule.layers.has(layer);
  if (!allBlock && rule.marks === undefined) return;
  for (const instance of layer.part.list('objects', 'object')) {
    const object = withTemplate(instance, library);
    if (object === undefined) {
      if (allBlock || rule.marks?.(instance.properties())) throw missingFile(instance.text('template'));
      lacking.add(instance.text('template'));
      continue;
    }
    const id = object.whole('gid', 0, 0) & ID_MASK;
    if (allBlock || rule.marks?.(object.properties()) || (id > 0 && legend.blocks(id))) yield object;
  }
}

function missingWarnings(paths: readonly string[]): Warning[] {
  if (paths.length === 0) return [];
  return [{ code: 'MISSING_FILES', message: `The map may lack some costs or collisions. ${sendAlso(paths)}` }];
}

/** Tiles stay in the cells that they were put in. An offset of half a tile or more draws them in others. */
function offsetWarnings(chunks: readonly Chunk[], map: Part): Warning[] {
  const isFar = (pixels: number, name: string): boolean => Math.abs(pixels) >= map.number(name, 1) / 2;
  const moved = chunks.filter(({ layer: { offset } }) => isFar(offset.x, 'tilewidth') || isFar(offset.y, 'tileheight'));
  if (moved.length === 0) return [];
  const names = quoteAll(moved.map(({ layer }) => layer.path.join('/')));
  const message = `Tile layers are drawn with an offset, but were read without it: ${names}. If it matters, move their tiles.`;
  return [{ code: 'LAYER_OFFSET', message }];
}
