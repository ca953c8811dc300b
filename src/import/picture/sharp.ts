import sharp from 'sharp';
import type { PictureFormat } from '../formats.js';
import { asColours, type Decoder } from './pixels.js';

// libvips would keep the pixels of recent uploads for a second look that never comes.
sharp.cache(false);

export const decode: Decoder = async (bytes, format, checkSize) => {
  const picture = sharp(bytes, { ignoreIcc: true, autoOrient: true, limitInputPixels: false });
  const header = await picture.metadata();
  checkSize(header.width, header.height);
  const { data, info } = await picture.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return {
    width: info.width,
    height: info.height,
    colours: asColours(data),
    lossy: isLossy(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), format),
    frames: header.pages ?? 1,
  };
};

/** sharp does not report how a WebP or a TIFF is compressed. */
function isLossy(file: Buffer, format: PictureFormat): boolean {
  if (format === 'webp') return hasChunk(file, 'VP8 ');
  // The directory entry "Compression, one short, JPEG", in either byte order.
  if (format === 'tiff')
    return ['03010300010000000700', '01030003000000010007'].some((entry) => file.includes(entry, 0, 'hex'));
  return format === 'jpeg';
}

function hasChunk(riff: Buffer, name: string): boolean {
  for (let at = 12; at + 8 <= riff.length; at += 8 + 2 * Math.ceil(riff.readUInt32LE(at + 4) / 2)) {
    if (riff.toString('latin1', at, at + 4) === name) return true;
  }
  return false;
}
