import { type Limits, overLimit } from '../../base/limits.js';
import { Refusal, unreadable } from '../../base/refusal.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import type { PictureFormat } from '../formats.js';
import { CURL_HINT, causeOf, commonest } from '../wording.js';
import { toHex } from './colour.js';

export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** A `Colour` for each pixel, row by row from the top. */
  readonly colours: Int32Array;
  /** The file's compression moves colours. */
  readonly lossy: boolean;
  /** Frames or pages in the file, of which this is the first. */
  readonly frames: number;
}

/** `checkSize` is called with what the header says, before any pixel is unpacked. */
export type Decoder = (
  bytes: Uint8Array,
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
    return await decode(bytes, format, (width, height) => {
      if (width * height > limits.cells) throw overLimit(limits, 'cells', `The picture has ${width}×${height} pixels`);
      ensureSizeWithin(limits, Math.ceil(width / pixelsPerCell), Math.ceil(height / pixelsPerCell));
    });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw unreadable(`The ${format.toUpperCase()} picture is damaged or cut off (${causeOf(error)}). ${CURL_HINT}`);
  }
}

export function asColours(rgba: Uint8Array): Int32Array {
  return new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
}

export function commonestColours({ colours }: Pixels): string {
  return `The commonest colours are ${commonest(colours.length, (pixel) => colours[pixel], toHex)}.`;
}
