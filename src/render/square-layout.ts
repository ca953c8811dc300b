import type { YAxis } from '../grid/frame.js';
import type { Lattice } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { Canvas } from './canvas.js';
import type { CellColors, Layout } from './layout.js';

/** A square of pixels for each cell. Below a scale of 1, a pixel shows the cell at its middle. */
export class SquareLayout implements Layout {
  readonly width: number;
  readonly height: number;

  constructor(
    private readonly lattice: Lattice,
    private readonly yAxis: YAxis,
    readonly scale: number,
  ) {
    this.width = Math.max(Math.floor(lattice.width * scale), 1);
    this.height = Math.max(Math.floor(lattice.height * scale), 1);
  }

  pixelOf({ x, y }: Point): Point {
    return { x: (x + 0.5) * this.scale, y: (this.upright(y) + 0.5) * this.scale };
  }

  paint(canvas: Canvas, colorOf: CellColors): void {
    const { lattice, width, height } = this;
    const columns = sample(lattice.width, width);
    const rows = sample(lattice.height, height);
    for (let y = 0; y < height; y++) {
      if (y > 0 && rows[y] === rows[y - 1]) {
        canvas.repeatRowAbove(y);
        continue;
      }
      const first = lattice.cellAt(0, this.upright(rows[y]));
      for (let x = 0; x < width; x++) canvas.set(x, y, colorOf(first + columns[x]));
    }
  }

  private upright(row: number): number {
    return this.yAxis === 'up' ? this.lattice.height - 1 - row : row;
  }
}

/** The cell under the middle of each pixel, along one side. */
function sample(cells: number, pixels: number): Int32Array {
  return new Int32Array(pixels).map((_, pixel) => ((pixel + 0.5) * cells) / pixels);
}
