import type { Meter } from '../base/meter.js';
import { sharedCopy } from '../base/shared-memory.js';
import type { Block } from '../grid/features.js';
import type { Lattice } from '../grid/lattice.js';
import { TOUCH } from '../grid/point.js';
import { CellGatherer, forEachSpan, SPAN, type Spans } from '../grid/spans.js';
import { VOID } from '../grid/terrain.js';

/** The square of the distance along one axis from a centre to the square that is `cells` away. It is exact. */
export function squaredGap(cells: number): number {
  return cells === 0 ? 0 : (cells - 0.5) ** 2;
}

/**
 * The cells whose centre is nearer than `radius` to a blocked square: `footprint[rows]` is how many columns that
 * reaches to each side, `rows` above or below the square.
 */
function footprintOf(radius: number, lattice: Lattice): Int32Array {
  const reach = Math.min(radius - TOUCH, lattice.width + lattice.height);
  const rows = Math.max(Math.ceil(reach + 0.5), 1);
  return Int32Array.from({ length: rows }, (_, row) => {
    const across = Math.sqrt(Math.max(reach ** 2 - squaredGap(row), 0));
    return Math.ceil(across + 0.5) - 1;
  });
}

/** One radius for all that leave the same cells usable, so that they share a surface and an index. */
export function equivalentRadius(radius: number, lattice: Lattice): number {
  if (radius <= 0.5 + TOUCH) return 0;
  const footprint = footprintOf(radius, lattice);
  const nearestSpared = (least: number, columns: number, rows: number): number =>
    Math.min(least, Math.sqrt(squaredGap(columns + 1) + squaredGap(rows)));
  return footprint.reduce(nearestSpared, Math.sqrt(squaredGap(footprint.length)));
}

/** Some cells, and those of the map that a traveller of this radius could not use if they were blocked. */
export function dilated(cells: Spans, radius: number, lattice: Lattice, meter: Meter): Spans {
  if (radius === 0) return cells;
  const footprint = footprintOf(radius, lattice);
  const stretches = (cells.length / SPAN) * Math.min(2 * footprint.length, lattice.height);
  meter.spend(stretches);
  meter.reserve(16 * stretches);
  const grown = new CellGatherer();
  forEachSpan(cells, (first, end) => {
    const [y, left] = [lattice.yOf(first), lattice.xOf(first)];
    const bottom = Math.min(y + footprint.length, lattice.height);
    for (let row = Math.max(y - footprint.length + 1, 0); row < bottom; row++) {
      const reach = footprint[Math.abs(row - y)];
      const right = Math.min(left + end - first + reach, lattice.width);
      grown.add(lattice.cellAt(Math.max(left - reach, 0), row), lattice.cellAt(right, row));
    }
  });
  return grown.finish();
}

/** The cells that the map's edge keeps such a traveller from, in the rows that some cells have. */
export function tooNearTheEdge(cells: Spans, radius: number, lattice: Lattice): Spans {
  const { width, height } = lattice;
  const footprint = footprintOf(radius, lattice);
  const closed = new CellGatherer();
  forEachSpan(cells, (first) => {
    const y = lattice.yOf(first);
    const margin = Math.min(y + 1, height - y) < footprint.length ? width : Math.min(footprint[0], width);
    closed.add(lattice.cellAt(0, y), lattice.cellAt(margin, y));
    closed.add(lattice.cellAt(width - margin, y), lattice.cellAt(width, y));
  });
  return closed.finish();
}

/**
 * A copy of `codes` with `VOID` wherever a traveller of this radius does not fit. This is an exact Euclidean distance
 * transform cut off at the radius: distances down the columns first, and then what each of them reaches along its row.
 */
export function erode(
  lattice: Lattice,
  codes: Uint8Array,
  codeCosts: Float64Array,
  radius: number,
  meter: Meter,
): Uint8Array {
  const { size, stride } = lattice;
  meter.spend(size / 8);
  meter.reserve(3 * size);
  const rowsToWall = rowsToWalls(lattice, codes, codeCosts);
  const footprint = footprintOf(radius, lattice);
  const eroded = sharedCopy(Uint8Array, codes);
  const sweep = (first: number, direction: number): void => {
    let reach = -1;
    for (let cell = first, left = stride; left > 0; cell += direction, left--, reach--) {
      if (rowsToWall[cell] < footprint.length) reach = Math.max(reach, footprint[rowsToWall[cell]]);
      if (reach >= 0) eroded[cell] = VOID;
    }
  };
  for (let row = 0; row < size; row += stride) {
    sweep(row, 1);
    sweep(row + stride - 1, -1);
  }
  return eroded;
}

/** For each cell, how many rows away the nearest blocked one of its column is. */
export function rowsToWalls({ size, stride }: Lattice, codes: Uint8Array, codeCosts: Float64Array): Uint16Array {
  const rows = new Uint16Array(size);
  for (let cell = stride; cell < size; cell++) if (codeCosts[codes[cell]] > 0) rows[cell] = rows[cell - stride] + 1;
  for (let cell = size - stride - 1; cell >= 0; cell--) rows[cell] = Math.min(rows[cell], rows[cell + stride] + 1);
  return rows;
}

/** For each position of a block, the code of its dearest cell, which may be a blocked one. */
export function blockCodes(
  { size, stride }: Lattice,
  codes: Uint8Array,
  codeCosts: Float64Array,
  { width, height }: Block,
  meter: Meter,
): Uint8Array {
  const prices = codeCosts.map((cost) => cost || Infinity);
  const dearest = sharedCopy(Uint8Array, codes);
  for (const [cells, offset] of [
    [width, 1],
    [height, stride],
  ]) {
    // Each pass doubles the stretch that a code stands for. The border is blocked, so none runs on into the next row.
    for (let covered = 1; covered < cells; covered *= 2) {
      const ahead = Math.min(covered, cells - covered) * offset;
      meter.spend(size / 16);
      for (let cell = 0; cell < size; cell++) {
        const other = cell + ahead < size ? dearest[cell + ahead] : VOID;
        if (prices[other] > prices[dearest[cell]]) dearest[cell] = other;
      }
    }
  }
  return dearest;
}
