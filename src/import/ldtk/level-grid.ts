import { ensureWithin, type Limits } from '../../base/limits.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import { type Terrain, VOID } from '../../grid/terrain.js';
import type { UploadOptions } from '../options.js';
import type { Part } from '../part.js';
import { chooseLayers, EMPTY, type Layer, valuesOf } from './layers.js';
import { type BlockingValue, Legend } from './legend.js';
import { taggedLayers } from './tags.js';

export interface LevelGrid {
  readonly layers: readonly Layer[];
  /** The finest of them, whose cells are the map's. */
  readonly base: Layer;
  readonly rows: Uint8Array;
  readonly terrains: readonly Terrain[];
  /** The IntGrid values that are on the map and block, in the order in which they came. */
  readonly blocking: readonly BlockingValue[];
}

/** Lays the chosen layers one over another. What blocks stays; otherwise the topmost terrain shows. */
export function readGrid(all: readonly Layer[], definitions: Part, options: UploadOptions, limits: Limits): LevelGrid {
  const { layer: asked, property } = options;
  const chosen = property && !asked ? all : chooseLayers(all, asked);
  const layers = property ? taggedLayers(chosen, definitions, property) : chosen;
  const base = layers.reduce((finest, layer) => (layer.gridSize < finest.gridSize ? layer : finest));
  const cells = layers.reduce((sum, { width, height }) => sum + Math.max(width * height, base.width * base.height), 0);
  ensureWithin(limits, 'cells', cells, 'cells in the layers');
  ensureSizeWithin(limits, base.width, base.height);
  const legend = new Legend(layers, definitions, options, limits);
  const { terrains } = legend.table;
  const rows = new Uint8Array(base.width * base.height);
  for (const layer of layers.toReversed()) {
    const values = valuesOf(layer);
    const codeOf = legend.codesOn(layer);
    const columns = sourcesOf(base, layer, 'x');
    for (const [y, row] of sourcesOf(base, layer, 'y').entries()) {
      for (let x = 0, cell = y * base.width; row >= 0 && x < base.width; x++, cell++) {
        const value = columns[x] < 0 ? EMPTY : values[row * layer.width + columns[x]];
        if (value !== EMPTY && (rows[cell] === VOID || terrains[rows[cell] - 1].cost !== null))
          rows[cell] = codeOf(value);
      }
    }
  }
  const { bare, blocking } = legend;
  return { layers, base, rows: rows.map((code) => code || bare), terrains, blocking };
}

/** For each column or row of the map, that of a layer which holds its middle, or −1. */
function sourcesOf(base: Layer, layer: Layer, axis: 'x' | 'y'): Int32Array {
  const side = axis === 'x' ? 'width' : 'height';
  return Int32Array.from({ length: base[side] }, (_, line) => {
    const source = Math.floor(((line + 0.5) * base.gridSize + base.offset[axis] - layer.offset[axis]) / layer.gridSize);
    return source >= 0 && source < layer[side] ? source : -1;
  });
}
