import { type Limits, overLimit } from '../../base/limits.js';
import { Refusal, unreadable } from '../../base/refusal.js';
import { ensureSizeWithin, type Warning } from '../../grid/grid-map.js';
import type { PictureFormat } from '../formats.js';
import { CURL_HINT, causeOf, commonest } from '../wording.js';
import { toHex } from './color.js';

export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** A `Color` for each pixel, row by row from the top. */
  readonly colors: Int32Array;
  /** The file's compression moves colours. */
  readonly lossy: boolean;
  readonly warnings: readonly Warning[];
}

/** `checkSize` is called with what the header says, before any pixel is unpacked. */
export type Decoder = (
  file: Buffer,
  format: PictureFormat,
  checkSize: (width: number, height: number) => void,
) => Promise<Pixels>;

export async function decodePixels(
  bytes: Uint8Array,
  format: PictureFormat,
  limits: Limits,
  pixelsPerCell = 1,
): Promise<Pixels> {
  const { decode } = await (format === 'bmp' || format === 'netpbm' ? import('./magick.js') : import('./sharp.js'));
  try {
    return await decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), format, (width, height) => {
      if (width * height > limits.cells) throw overLimit(limits, 'cells', `The picture has ${width}×${height} pixels`);
      ensureSizeWithin(limits, Math.ceil(width / pixelsPerCell), Math.ceil(height / pixelsPerCell));
    });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // ImageMagick ends its messages with a place in its own source.
    const cause = causeOf(error).replace(/ `.*/, '');
    throw unreadable(`The ${format} picture is damaged or cut off (${cause}). Save it again. ${CURL_HINT}`);
  }
}

export function asColors(rgba: Uint8Array): Int32Array {
  return new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
}

export function commonestColors({ colors }: Pixels): string {
  return `The commonest colours are ${commonest(colors.length, (pixel) => colors[pixel], toHex)}.`;
}
