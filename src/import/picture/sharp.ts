import sharp, { type FailOnOptions, type OutputInfo, type Sharp } from 'sharp';
import type { Warning } from '../../grid/grid-map.js';
import type { PictureFormat } from '../formats.js';
import { asColors, type Decoder } from './pixels.js';

// libvips would keep the pixels of recent uploads for a second look that never comes.
sharp.cache(false);

const FLAWED: Warning = {
  code: 'FLAWED_PICTURE',
  message: "The file breaks its format's rules, and was read as well as it could be. Look at the map's image.",
};

export const decode: Decoder = async (file, format, checkSize) => {
  const open = (failOn: FailOnOptions): Sharp =>
    sharp(file, { failOn, ignoreIcc: true, autoOrient: true, limitInputPixels: false });
  const { width, height, pages = 1 } = await open('error').metadata();
  checkSize(width, height);
  const warnings: Warning[] = [];
  if (pages > 1)
    warnings.push({ code: 'FIRST_FRAME_ONLY', message: `Only the first of ${pages} frames or pages was read.` });
  const { data, info } = await rgbaOf(open('warning')).catch((error: Error) => {
    if (!mayBeHarmless(error, format)) throw error;
    warnings.push(FLAWED);
    return rgbaOf(open('error'));
  });
  return { width: info.width, height: info.height, colors: asColors(data), lossy: isLossy(file, format), warnings };
};

function rgbaOf(picture: Sharp): Promise<{ data: Buffer; info: OutputInfo }> {
  return picture.toColorspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
}

/** A decoder's warning usually means damage, but scanners write odd TIFF tags, and cameras pad a JPEG's header. */
function mayBeHarmless({ message }: Error, format: PictureFormat): boolean {
  return format === 'tiff' || /extraneous bytes before marker 0x(?!d[0-9])/.test(message);
}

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
