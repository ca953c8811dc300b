import type { YAxis } from '../grid/frame.js';
import { HEX_PITCH, type Lattice } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import { type Canvas, clampShare } from './canvas.js';
import { blend, type Color } from './color.js';
import type { CellColors, Layout } from './layout.js';
import { COLORS } from './palette.js';

/** From a hexagon's centre to a corner, when its sides are half a unit away. */
const CORNER_REACH = 0.5 / HEX_PITCH;

/** Smaller hexagons would be mostly seam. */
const LEAST_SCALE_WITH_SEAMS = 6;
const SEAM_STRENGTH = 0.6;

/** True hexagons, with a seam between them. A "line" is a row or a column: whichever of them the hexes line up in. */
export class HexLayout implements Layout {
  readonly width: number;
  readonly height: number;
  /** The picture's corner on the plane. */
  private readonly corner: Point;

  constructor(
    private readonly lattice: Lattice,
    private readonly yAxis: YAxis,
    readonly scale: number,
  ) {
    const { shiftsColumns, width, height } = lattice;
    const [places, lines] = shiftsColumns ? [height, width] : [width, height];
    const shift = lines > 1 ? lattice.oddShift : 0;
    const along = Math.ceil((places + Math.abs(shift)) * scale);
    const across = Math.ceil(((lines - 1) * HEX_PITCH + 2 * CORNER_REACH) * scale);
    const start = Math.min(shift, 0) - 0.5;
    [this.width, this.height] = shiftsColumns ? [across, along] : [along, across];
    this.corner = shiftsColumns ? { x: -CORNER_REACH, y: start } : { x: start, y: -CORNER_REACH };
  }

  pixelOf({ x, y }: Point): Point {
    const { corner, scale } = this;
    return { x: (x - corner.x) * scale, y: this.upright((y - corner.y) * scale) };
  }

  paint(canvas: Canvas, colorOf: CellColors): void {
    const { lattice, corner, scale } = this;
    for (let row = 0; row < this.height; row++) {
      const y = corner.y + this.upright(row + 0.5) / scale;
      for (let column = 0; column < this.width; column++) {
        const x = corner.x + (column + 0.5) / scale;
        canvas.set(column, row, lattice.shiftsColumns ? this.colorAt(y, x, colorOf) : this.colorAt(x, y, colorOf));
      }
    }
  }

  private colorAt(along: number, across: number, colorOf: CellColors): Color {
    const { lattice, scale } = this;
    const lower = Math.floor(across / HEX_PITCH);
    const line = this.depthIn(lower, along, across) > 0 ? lower : lower + 1;
    const place = Math.round(along - (line & 1) * lattice.oddShift);
    const x = lattice.shiftsColumns ? line : place;
    const y = lattice.shiftsColumns ? place : line;
    if (!lattice.contains(x, y)) return COLORS.paper;
    const color = colorOf(lattice.cellAt(x, y));
    if (scale < LEAST_SCALE_WITH_SEAMS) return color;
    return blend(color, COLORS.tooNarrow, SEAM_STRENGTH * clampShare(1 - this.depthIn(line, along, across) * scale));
  }

  /** How far a point is inside the nearest hexagon of a line; negative when it is in none. */
  private depthIn(line: number, along: number, across: number): number {
    const shifted = along - (line & 1) * this.lattice.oddShift;
    const aside = Math.abs(shifted - Math.round(shifted));
    return 0.5 - Math.max(aside, aside / 2 + Math.abs(across - line * HEX_PITCH) * HEX_PITCH);
  }

  private upright(y: number): number {
    return this.yAxis === 'up' ? this.height - y : y;
  }
}
