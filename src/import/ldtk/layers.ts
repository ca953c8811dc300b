import { invalid, unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import type { Point } from '../../grid/point.js';
import { COLLISION_LAYERS, OBSTACLE_LAYER } from '../collision-names.js';
import { plain } from '../names.js';
import type { Part } from '../part.js';
import { quoteAll } from '../wording.js';

/** In place of a value: a cell that has nothing. Tile ids start at 0. */
export const EMPTY = -1;

const GREATEST_VALUE = 2 ** 31 - 1;

/** A layer of values or of tiles in one level. */
export interface Layer {
  readonly name: string;
  readonly isIntGrid: boolean;
  readonly width: number;
  readonly height: number;
  /** A cell's side, in pixels. */
  readonly gridSize: number;
  /** In pixels. */
  readonly offset: Point;
  /** The ids of the tiles that count, where not all do. */
  readonly onlyTiles?: ReadonlySet<unknown>;
  readonly part: Part;
}

/** From the top down, without those of entities. */
export function layersOf(level: Part): Layer[] {
  return level
    .list('layerInstances', 'layer')
    .filter((part) => part.text('__type') !== 'Entities')
    .map((part) => ({
      name: part.text('__identifier'),
      isIntGrid: part.text('__type') === 'IntGrid',
      width: part.whole('__cWid', 1),
      height: part.whole('__cHei', 1),
      gridSize: part.whole('__gridSize', 1, 1),
      offset: offsetOf(part),
      part,
    }));
}

export function offsetOf(layer: Part): Point {
  return { x: layer.number('__pxTotalOffsetX', 0), y: layer.number('__pxTotalOffsetY', 0) };
}

/** The layers that were asked for, or else those that are plainly the collisions. */
export function chooseLayers(layers: readonly Layer[], asked: readonly string[] | undefined): Layer[] {
  const named = (among: readonly Layer[], names: readonly string[]): Layer[] =>
    among.filter(({ name }) => names.map(plain).includes(plain(name)));
  const listing = `Its layers of values or tiles are ${quoteAll(layers.map(({ name }) => name))}.`;
  const unknown = asked?.find((name) => named(layers, [name]).length === 0);
  if (unknown !== undefined) throw invalid(`Option layer names ${quote(unknown)}, which the level lacks. ${listing}`);
  if (asked) return named(layers, asked);
  const grids = layers.filter(({ isIntGrid }) => isIntGrid);
  if (grids.length === 1) return grids;
  const chosen = [COLLISION_LAYERS, [OBSTACLE_LAYER]]
    .map((names) => named(grids, names))
    .find(({ length }) => length > 0);
  if (chosen) return chosen;
  const cause =
    grids.length === 0 ? 'no IntGrid layer' : `${grids.length} IntGrid layers, and none is named Collisions or Walls`;
  throw unreadable(`The LDtk level has ${cause}. ${listing} Say which one blocks with layer=NAME.`);
}

/** Row by row: a cell's IntGrid value or the id of its topmost tile, or else `EMPTY`. */
export function valuesOf(layer: Layer): Int32Array {
  const { part, width, height, gridSize, onlyTiles } = layer;
  if (layer.isIntGrid && part.has('intGridCsv')) return fromCsv(layer);
  if (layer.isIntGrid && !part.has('intGrid')) throw part.wrong('intGridCsv', 'a list');
  const values = new Int32Array(width * height).fill(EMPTY);
  if (layer.isIntGrid) {
    // Before LDtk 0.8, only the cells with a value were saved, and values counted from 0.
    for (const cell of part.list('intGrid', 'cell')) values[cell.whole('coordId', 0)] = cell.whole('v', 0) + 1;
    return values;
  }
  for (const tile of ['autoLayerTiles', 'gridTiles'].flatMap((list) => part.list(list, `${part.label}, tile`))) {
    const id = tile.whole('t', 0, 0);
    if (onlyTiles?.has(id) === false) continue;
    // A rule may draw its tiles some pixels off their cells.
    const [x, y] = ['0', '1'].map((axis) => Math.round(tile.child('px').number(axis) / gridSize));
    if (x >= 0 && y >= 0 && x < width && y < height) values[y * width + x] = id;
  }
  return values;
}

function fromCsv({ part, width, height }: Layer): Int32Array {
  const values = part.items('intGridCsv') as readonly number[];
  if (values.length !== width * height) throw part.fault(`has ${values.length} values for ${width}×${height} cells`);
  const stray = values.findIndex((value) => !Number.isInteger(value) || value < 0 || value > GREATEST_VALUE);
  if (stray >= 0) throw part.fault(`has ${quote(values[stray])} for cell ${stray + 1}, which is no IntGrid value`);
  return new Int32Array(values).map((value) => value || EMPTY);
}

/** The values that the project defines for a layer, each with its identifier, which may be empty. */
export function identifiersOf({ name, isIntGrid }: Layer, definitions: Part): Map<number, string> {
  const definition = definitions.list('layers', 'layer').find((layer) => layer.text('identifier') === name);
  const values = (isIntGrid && definition?.list('intGridValues', 'IntGrid value')) || [];
  return new Map(values.map((value, index) => [value.whole('value', 0, index + 1), value.text('identifier')]));
}
