import type { RosSettings } from './settings.js';

/** An overlap of less than this share of a cell is the rounding of a resolution or an origin. */
const SLACK = 1e-3;

/** A byte for each pixel, row by row from the top, and the picture's place in the world. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly rows: Uint8Array;
  readonly frame: Pick<RosSettings, 'origin' | 'resolution' | 'yaw'>;
}

/** Raises each pixel of `target` to the greatest value among the pixels of `mask` that overlap it. */
export function overlay(target: Raster, mask: Raster): void {
  const { origin, resolution, yaw } = target.frame;
  // In the target's pixels, from its bottom left: the mask's own corner, and one step along a row of the mask.
  const [east, north] = [mask.frame.origin.x - origin.x, mask.frame.origin.y - origin.y];
  const cornerX = (east * Math.cos(yaw) + north * Math.sin(yaw)) / resolution;
  const cornerY = (north * Math.cos(yaw) - east * Math.sin(yaw)) / resolution;
  const stepX = (Math.cos(mask.frame.yaw - yaw) * mask.frame.resolution) / resolution;
  const stepY = (Math.sin(mask.frame.yaw - yaw) * mask.frame.resolution) / resolution;
  const outline = new Outline();
  const place = (corner: number, column: number, row: number): void => {
    outline.xs[corner] = cornerX + column * stepX - row * stepY;
    outline.ys[corner] = cornerY + column * stepY + row * stepX;
  };
  for (let row = 0; row < mask.height; row++) {
    const first = (mask.height - 1 - row) * mask.width;
    for (let start = 0, end = 0; start < mask.width; start = end) {
      const value = mask.rows[first + start];
      while (end < mask.width && mask.rows[first + end] === value) end++;
      if (value === 0) continue;
      place(0, start, row);
      place(1, end, row);
      place(2, end, row + 1);
      place(3, start, row + 1);
      outline.raise(target, value);
    }
  }
}

/** The corners of a run of a mask's pixels: a rectangle at any angle. */
class Outline {
  readonly xs = new Float64Array(4);
  readonly ys = new Float64Array(4);

  raise({ width, height, rows }: Raster, value: number): void {
    const { xs, ys } = this;
    if (Math.max(xs[0], xs[1], xs[2], xs[3]) <= 0 || Math.min(xs[0], xs[1], xs[2], xs[3]) >= width) return;
    const bottom = Math.max(Math.floor(Math.min(ys[0], ys[1], ys[2], ys[3]) + SLACK), 0);
    const top = Math.min(Math.ceil(Math.max(ys[0], ys[1], ys[2], ys[3]) - SLACK), height);
    for (let y = bottom; y < top; y++) {
      const first = (height - 1 - y) * width;
      const left = Math.max(Math.floor(SLACK - this.farthest(-1, y + SLACK, y + 1 - SLACK)), 0);
      const right = Math.min(Math.ceil(this.farthest(1, y + SLACK, y + 1 - SLACK) - SLACK), width);
      for (let pixel = first + left; pixel < first + right; pixel++) if (rows[pixel] < value) rows[pixel] = value;
    }
  }

  /** The greatest `way · x` between two heights. It is at a corner, or where a side crosses one of them. */
  private farthest(way: number, low: number, high: number): number {
    const { xs, ys } = this;
    let most = -Infinity;
    for (let from = 3, to = 0; to < 4; from = to++) {
      if (ys[to] >= low && ys[to] <= high) most = Math.max(most, way * xs[to]);
      const slope = (xs[to] - xs[from]) / (ys[to] - ys[from]);
      if (ys[from] < low !== ys[to] < low) most = Math.max(most, way * (xs[from] + (low - ys[from]) * slope));
      if (ys[from] < high !== ys[to] < high) most = Math.max(most, way * (xs[from] + (high - ys[from]) * slope));
    }
    return most;
  }
}
