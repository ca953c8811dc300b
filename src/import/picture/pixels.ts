import { type Limits, overLimit } from '../../base/limits.js';
import { Refusal, unreadable } from '../../base/refusal.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import type { PictureFormat } from '../formats.js';
import { CURL_HINT, causeOf, commonest } from '../wording.js';
import { type Colour, toHex } from './colour.js';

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

const MEMO_BITS = 12;

/**
 * Writes a class from 0 to 255 for each pixel, and counts the pixels of each class. A map has few colours, so
 * `classOf` is asked only about those that a small table has not kept.
 */
export function classify(colours: Int32Array, classOf: (colour: Colour) => number, classes: Uint8Array): Int32Array {
  const counts = new Int32Array(256);
  const memoColours = new Int32Array(1 << MEMO_BITS);
  const memoClasses = new Uint8Array(1 << MEMO_BITS).fill(classOf(0));
  for (let pixel = 0; pixel < colours.length; ) {
    const colour = colours[pixel];
    const slot = Math.imul(colour, 0x9e3779b1) >>> (32 - MEMO_BITS);
    if (memoColours[slot] !== colour) {
      memoColours[slot] = colour;
      memoClasses[slot] = classOf(colour);
    }
    const found = memoClasses[slot];
    const start = pixel;
    while (pixel < colours.length && colours[pixel] === colour) classes[pixel++] = found;
    counts[found] += pixel - start;
  }
  return counts;
}
