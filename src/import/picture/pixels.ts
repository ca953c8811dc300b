import { overLimit } from '../../base/limits.js';
import { Refusal, unreadable } from '../../base/refusal.js';
import { ensureSizeWithin, type Warning } from '../../grid/grid-map.js';
import { formatOf, type PictureFormat } from '../formats.js';
import type { Upload } from '../reader.js';
import { CURL_HINT, causeOf, commonest } from '../wording.js';
import { toHex } from './color.js';

export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** A `Color` for each pixel, row by row from the top. */
  readonly colors: Int32Array;
  /** The stored value that became 255. */
  readonly white: number;
  /** The file's compression moves colours. */
  readonly lossy: boolean;
  /** What is transparent is only the page that a drawing is on. */
  readonly isOnPaper?: boolean;
  readonly warnings: readonly Warning[];
}

interface Decoding {
  readonly format: PictureFormat;
  readonly turnsByExif: boolean;
  /** Is called with what the header says, before any pixel is unpacked. */
  checkSize(width: number, height: number): void;
}

export type Decoder = (file: Buffer, decoding: Decoding) => Promise<Pixels>;

export async function decodePixels(
  bytes: Uint8Array,
  { limits, options: { pixelsPerCell = 1 } }: Pick<Upload, 'limits' | 'options'>,
  { turnsByExif }: Pick<Decoding, 'turnsByExif'>,
): Promise<Pixels> {
  const format = formatOf(bytes) as PictureFormat;
  const { decode } = await (format === 'bmp' || format === 'netpbm' ? import('./magick.js') : import('./sharp.js'));
  const checkSize = (width: number, height: number): void => {
    if (width * height > limits.cells) throw overLimit(limits, 'cells', `The picture has ${width}×${height} pixels`);
    ensureSizeWithin(limits, Math.ceil(width / pixelsPerCell), Math.ceil(height / pixelsPerCell));
  };
  try {
    return await decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), { format, turnsByExif, checkSize });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // ImageMagick ends its messages with a place in its own source.
    const cause = causeOf(error).replace(/ `.*/, '');
    throw unreadable(`The ${format} picture is damaged or cut off (${cause}). Save it again. ${CURL_HINT}`);
  }
}

export function asColors(rgba: Uint8Array | Uint8ClampedArray): Int32Array {
  return new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
}

export function commonestColors({ colors }: Pixels): string {
  return `The commonest colours are ${commonest(colors.length, (pixel) => colors[pixel], toHex)}.`;
}

export function placeOf(pixel: number, { width }: Pixels): string {
  return `${pixel % width},${Math.floor(pixel / width)} from the top left`;
}
