import { OPEN } from '../../grid/terrain.js';
import type { Cells, Reading } from '../reader.js';

/**
 * Opens each blocked pixel that lies in no blocked square of `side` pixels: a morphological opening, in two sweeps
 * whatever the side. Every blocked terrain counts, as the soft edge of a black line may well match a grey one.
 */
export function openThinWalls(cells: Cells & Pick<Reading, 'terrains'>, side: number): void {
  const { width, height, rows, terrains } = cells;
  const blocks = Uint8Array.from([false, ...terrains.map(({ cost }) => cost === null)], Number);
  const corners = squareCorners(cells, blocks, side);
  // Going back from each corner, count down the rows and then the columns that its square still covers.
  const rowsLeft = new Int32Array(width);
  for (let y = height - 1; y >= 0; y--) {
    for (let x = width - 1, pixel = y * width + x, columnsLeft = 0; x >= 0; x--, pixel--) {
      rowsLeft[x] = corners[pixel] ? side : rowsLeft[x] - 1;
      columnsLeft = rowsLeft[x] > 0 ? side : columnsLeft - 1;
      if (columnsLeft <= 0 && blocks[rows[pixel]]) rows[pixel] = OPEN;
    }
  }
}

/** Marks the bottom right pixel of every blocked square. */
function squareCorners({ width, height, rows }: Cells, blocks: Uint8Array, side: number): Uint8Array {
  const corners = new Uint8Array(rows.length);
  const wideRows = new Int32Array(width);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0, run = 0; x < width; x++, pixel++) {
      run = blocks[rows[pixel]] ? run + 1 : 0;
      wideRows[x] = run >= side ? wideRows[x] + 1 : 0;
      if (wideRows[x] >= side) corners[pixel] = 1;
    }
  }
  return corners;
}
