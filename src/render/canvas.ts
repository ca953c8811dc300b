import sharp from 'sharp';
import type { Meter } from '../base/meter.js';
import type { Point } from '../grid/point.js';
import { blend, type Color } from './color.js';

const CHANNELS = 3;

/** Pixels that are blended in one unit of work. */
const PIXELS_PER_UNIT = 4;

/** Higher levels take several times as long, and save little on flat colours. */
const COMPRESSION_LEVEL = 3;

/** An RGB picture. Pixel (0,0) covers the square from (0,0) to (1,1). */
export class Canvas {
  private readonly bytes: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
    private readonly meter: Meter,
  ) {
    meter.spend((width * height) / PIXELS_PER_UNIT);
    meter.makeRoom?.(2 * width * height * CHANNELS);
    this.bytes = new Uint8Array(width * height * CHANNELS);
  }

  set(x: number, y: number, color: Color): void {
    const at = (y * this.width + x) * CHANNELS;
    this.bytes[at] = color >> 16;
    this.bytes[at + 1] = color >> 8;
    this.bytes[at + 2] = color;
  }

  repeatRowAbove(y: number): void {
    const rowBytes = this.width * CHANNELS;
    this.bytes.copyWithin(y * rowBytes, (y - 1) * rowBytes, y * rowBytes);
  }

  disc(center: Point, radius: number, color: Color): void {
    this.line(center, center, radius, color);
  }

  /** Paints all that is within `radius` of a segment, with a soft edge. */
  line(from: Point, to: Point, radius: number, color: Color): void {
    const reach = radius + 0.5;
    const run = { x: to.x - from.x, y: to.y - from.y };
    const bottom = Math.min(Math.max(from.y, to.y) + reach, this.height);
    for (let y = Math.max(Math.floor(Math.min(from.y, to.y) - reach), 0); y < bottom; y++) {
      const down = y + 0.5 - from.y;
      const [enters, leaves] = run.y === 0 ? [0, 1] : [(down - reach) / run.y, (down + reach) / run.y];
      const ends = [from.x + clampShare(enters) * run.x, from.x + clampShare(leaves) * run.x];
      const left = Math.max(Math.floor(Math.min(...ends) - reach), 0);
      const right = Math.min(Math.max(...ends) + reach, this.width);
      this.meter.spend(1 + (right - left) / PIXELS_PER_UNIT);
      for (let x = left; x < right; x++) {
        const cover = clampShare(reach - distanceToRun(x + 0.5 - from.x, down, run));
        this.set(x, y, blend(this.get(x, y), color, cover));
      }
    }
  }

  toPng(): Promise<Buffer> {
    const raw = { width: this.width, height: this.height, channels: CHANNELS } as const;
    return sharp(this.bytes, { raw, limitInputPixels: false }).png({ compressionLevel: COMPRESSION_LEVEL }).toBuffer();
  }

  private get(x: number, y: number): Color {
    const at = (y * this.width + x) * CHANNELS;
    return (this.bytes[at] << 16) | (this.bytes[at + 1] << 8) | this.bytes[at + 2];
  }
}

export function clampShare(share: number): number {
  return Math.min(Math.max(share, 0), 1);
}

/** From (x, y) to the segment that leads from the origin to `run`. */
function distanceToRun(x: number, y: number, run: Point): number {
  const share = clampShare((x * run.x + y * run.y) / (run.x ** 2 + run.y ** 2 || 1));
  return Math.sqrt((x - share * run.x) ** 2 + (y - share * run.y) ** 2);
}
