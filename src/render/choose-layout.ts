import { type Limits, overLimit } from '../base/limits.js';
import type { YAxis } from '../grid/frame.js';
import type { Lattice } from '../grid/lattice.js';
import { HexLayout } from './hex-layout.js';
import type { Layout } from './layout.js';
import { SquareLayout } from './square-layout.js';

/** Without a `scale`, the picture is about this long: what a screen shows whole. */
const COMFORTABLE_SIDE = 1024;
const GREATEST_DEFAULT_SCALE = 32;
const LEAST_DEFAULT_HEX_SCALE = 4;

/** Refuses a `scale` that passes the limit on pixels. Without one it picks a scale that fits, below 1 if it must. */
export function chooseLayout(lattice: Lattice, yAxis: YAxis, scale: number | undefined, limits: Limits): Layout {
  // One pixel cannot show a hexagon, but it does give programs each cell's colour at its column and row.
  const at = (pixels: number): Layout =>
    new (lattice.isHex && pixels > 1 ? HexLayout : SquareLayout)(lattice, yAxis, pixels);
  const fits = ({ width, height }: Layout): boolean => width * height <= limits.pixels;

  if (scale !== undefined) {
    const layout = at(scale);
    if (fits(layout)) return layout;
    throw overLimit(limits, 'pixels', `At scale=${scale} the image has ${layout.width}×${layout.height} pixels`);
  }
  let layout = at(comfortableScale(lattice));
  while (!fits(layout)) layout = at(layout.scale > 1 ? layout.scale - 1 : layout.scale / 2);
  return layout;
}

function comfortableScale({ width, height, isHex }: Lattice): number {
  const filling = Math.floor(COMFORTABLE_SIDE / Math.max(width, height));
  return Math.min(Math.max(filling, isHex ? LEAST_DEFAULT_HEX_SCALE : 1), GREATEST_DEFAULT_SCALE);
}
