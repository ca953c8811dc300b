import { type Color, distance, toneOf } from '../color.js';
import type { Pixels } from '../pixels.js';
import { Tones } from './tones.js';

const MOST_POINTS = 2 ** 14;
const MOST_MEASURED = 2 ** 11;

/** Steps of these shares of the width and height cover a picture evenly, and fall in with no pattern on it. */
const STEP_X = 0.7548776662466927;
const STEP_Y = 0.5698402909980532;

/** Only a square of this side counts as an area. The soft edge of a line is narrower, or is a ramp. */
const PATCH = 4;

/** A small square of the picture, by its top left pixel. */
export interface Patch {
  readonly color: Color;
  /** The farthest that its other pixels are from `color`. */
  readonly spread: number;
  readonly darkest: number;
  readonly lightest: number;
}

/** A bounded number of points from all over a picture, so that judging it costs the same at any size. */
export class Sample {
  readonly colors: readonly Color[];
  readonly tones: Tones;
  readonly patches: readonly Patch[];
  private readonly points: readonly number[];

  /** Pixels of a colour that `counts` rejects are left out. */
  constructor(
    private readonly pixels: Pixels,
    counts: (color: Color) => boolean,
  ) {
    const { width, height, colors } = pixels;
    this.points = pointsOf(pixels).filter((pixel) => counts(colors[pixel]));
    this.colors = this.points.map((pixel) => colors[pixel]);
    this.tones = new Tones(this.colors.map(toneOf));
    const fits = (pixel: number): boolean => (pixel % width) + PATCH <= width && pixel < (height - PATCH + 1) * width;
    this.patches = this.points.filter(fits).map((pixel) => this.patchAt(pixel));
  }

  shareOfPatches(test: (patch: Patch) => boolean): number {
    return this.patches.filter(test).length / Math.max(this.patches.length, 1);
  }

  /** How thick the shapes of some colours are at each point in them, up to `most` pixels. Thinnest first. */
  thicknesses(isInside: (color: Color) => boolean, most: number): number[] {
    const { width, height, colors } = this.pixels;
    const reach = (x: number, y: number, dx: number, dy: number): number => {
      for (let steps = 1; steps < most; steps++) {
        const [column, row] = [x + steps * dx, y + steps * dy];
        const isOn = column >= 0 && column < width && row >= 0 && row < height;
        if (!isOn || !isInside(colors[row * width + column])) return steps;
      }
      return most;
    };
    const thicknessAt = (pixel: number): number => {
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      const chord = (dx: number, dy: number): number => reach(x, y, dx, dy) + reach(x, y, -dx, -dy) - 1;
      // Where thin lines cross, both diagonals are short. At the corner of a thick shape only one is.
      return Math.min(chord(1, 0), chord(0, 1), Math.max(chord(1, 1), chord(1, -1)), most);
    };
    const inside = this.points.filter((pixel) => isInside(colors[pixel]));
    return inside
      .slice(0, MOST_MEASURED)
      .map(thicknessAt)
      .sort((one, other) => one - other);
  }

  private patchAt(first: number): Patch {
    const { width, colors } = this.pixels;
    const color = colors[first];
    let spread = 0;
    let darkest = toneOf(color);
    let lightest = darkest;
    for (let y = 0; y < PATCH; y++) {
      for (let x = 0; x < PATCH; x++) {
        const other = colors[first + y * width + x];
        if (other === color) continue;
        spread = Math.max(spread, distance(other, color));
        darkest = Math.min(darkest, toneOf(other));
        lightest = Math.max(lightest, toneOf(other));
      }
    }
    return { color, spread, darkest, lightest };
  }
}

/** Any first few of them are spread evenly too. */
function pointsOf({ width, height, colors }: Pixels): number[] {
  if (colors.length <= MOST_MEASURED) return [...colors.keys()];
  return Array.from(
    { length: Math.min(colors.length, MOST_POINTS) },
    (_, index) => Math.floor(((index * STEP_Y) % 1) * height) * width + Math.floor(((index * STEP_X) % 1) * width),
  );
}
