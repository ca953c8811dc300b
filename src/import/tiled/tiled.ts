import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import type { Warning } from '../../grid/grid-map.js';
import { formatOf, isPicture } from '../formats.js';
import type { Reader, Upload } from '../reader.js';
import { quoteAll } from '../wording.js';
import { type BlockRule, chooseRule } from './block-rule.js';
import { Canvas } from './canvas.js';
import { areaOf, type Chunk, chunksOf, ID_MASK, unpack } from './chunks.js';
import { openDocument } from './document.js';
import { type Layer, layersOf } from './layers.js';
import { Legend } from './legend.js';
import { missingFile, missingWarnings } from './missing-files.js';
import { type Scene, shapesOf } from './objects.js';
import { isTrue, type Part } from './part.js';
import { projectionOf } from './projection.js';
import { Templates } from './templates.js';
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
    const templates = new Templates(library);
    const rule = chooseRule(layers, library, templates, upload.options);
    const legend = new Legend(rule, library, upload);

    const canvas = new Canvas(area, projection.kind, legend.table.terrains, limits);
    const judges = { rule, legend, templates };
    for (const chunk of chunks) await paintChunk(canvas, chunk, judges);
    for (const layer of layers) paintObjects(canvas, layer, judges, { projection, library, limits });
    return {
      width: area.width,
      height: area.height,
      rows: canvas.finish(legend.bare),
      terrains: legend.table.terrains,
      kind: projection.kind,
      source: { format: 'tiled', rule: rule.name, ...(isInfinite && { offset: { x: area.x, y: area.y } }) },
      warnings: [...missingWarnings([...library.missing, ...templates.missing]), ...offsetWarnings(chunks, map)],
      used: upload.companions,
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
  readonly templates: Templates;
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

function* blockingObjects(layer: Layer, { rule, legend, templates }: Judges): Generator<Part> {
  const allBlock = rule.layers.has(layer);
  if (!allBlock && rule.marks === undefined) return;
  for (const placed of layer.part.list('objects', 'object')) {
    const instance = templates.instanceOf(placed);
    if (instance === undefined) {
      if (allBlock || rule.marks?.(placed.properties())) throw missingFile(placed.text('template'));
      continue;
    }
    const { object, properties } = instance;
    const id = object.whole('gid', 0, 0) & ID_MASK;
    if (allBlock || rule.marks?.(properties) || (id > 0 && legend.blocks(id))) yield object;
  }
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
