import { ensureWithin, type Limits } from '../base/limits.js';
import { sharedArray } from '../base/shared-memory.js';
import type { Suggestion } from '../base/suggestion.js';
import type { Features } from './features.js';
import type { Frame, MapUnits, YAxis } from './frame.js';
import type { Geo } from './globe.js';
import { type GridKind, type GridSize, Lattice } from './lattice.js';
import type { Point } from './point.js';
import type { Terrain } from './terrain.js';

export const MOVES = [4, 6, 8] as const;
export type Moves = (typeof MOVES)[number];

export function suitsGrid(moves: number, kind: GridKind): moves is Moves {
  return kind === 'square' ? moves === 4 || moves === 8 : moves === 6;
}

export const CORNERS = ['avoid', 'cut', 'squeeze'] as const;
export type Corners = (typeof CORNERS)[number];

export interface Warning {
  readonly code: string;
  readonly message: string;
  /** The likeliest first. */
  readonly suggestions?: readonly Suggestion[];
}

/** How the upload was read. */
export interface Provenance {
  readonly format: string;
  readonly rule: string;
  /** The tile at cell (0,0) of an infinite Tiled map. */
  readonly offset?: Point;
}

/** A baked map: plain, immutable data that crosses threads without a copy of its cells. */
export interface GridMap extends GridSize, Features {
  /** A terrain code for each cell of the `Lattice`, in shared memory. The border is `VOID`. */
  readonly codes: Uint8Array;
  readonly terrains: readonly Terrain[];
  readonly frame: Frame;
  /** Only on a map that is pinned to the globe. */
  readonly geo?: Geo;
  readonly moves: Moves;
  readonly corners: Corners;
  readonly units: MapUnits;
  readonly source: Provenance;
  readonly warnings: readonly Warning[];
  /** True once cells were changed after the bake, so that a new upload would lose them. */
  readonly edited: boolean;
}

export function ensureSizeWithin(limits: Limits, width: number, height: number): void {
  ensureWithin(limits, 'cells', width * height, `cells in ${width}×${height}`);
  ensureWithin(limits, 'side', Math.max(width, height), `cells on a side of ${width}×${height}`);
}

/** Lays out `width × height` codes as a map's `codes`. With `yAxis` up, the first row given becomes the last. */
export function withBorder(size: GridSize, rows: Uint8Array, yAxis: YAxis = 'down'): Uint8Array {
  const lattice = new Lattice(size);
  const { width, height } = size;
  const codes = sharedArray(Uint8Array, lattice.size);
  for (let row = 0; row < height; row++) {
    const y = yAxis === 'up' ? height - 1 - row : row;
    codes.set(rows.subarray(row * width, (row + 1) * width), lattice.cellAt(0, y));
  }
  return codes;
}
