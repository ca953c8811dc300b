import sharp, { type FailOnOptions, type OutputInfo, type Sharp } from 'sharp';
import { unreadable } from '../../base/refusal.js';
import type { Warning } from '../../grid/grid-map.js';
import type { PictureFormat } from '../formats.js';
import { causeOf } from '../wording.js';
import { readDeepSamples } from './deep-samples.js';
import { asColors, type Decoder } from './pixels.js';
import { inspectTiff, type Tiff } from './tiff.js';

// libvips would keep the pixels of recent uploads for a second look that never comes.
sharp.cache(false);

const FLAWED: Warning = {
  code: 'FLAWED_PICTURE',
  message: "The file breaks its format's rules, and was read as well as it could be. Look at the map's image.",
};

export const decode: Decoder = async (file, { format, turnsByExif, checkSize }) => {
  const open = (failOn: FailOnOptions): Sharp =>
    sharp(file, { failOn, ignoreIcc: true, autoOrient: turnsByExif, limitInputPixels: false });
  const tiff = format === 'tiff' ? inspectTiff(file) : undefined;
  const { width, height, depth, pages = 1 } = await open('error').metadata().catch(blamingDepthOf(tiff));
  checkSize(width, height);
  const warnings: Warning[] = [];
  if (pages > 1)
    warnings.push({ code: 'FIRST_FRAME_ONLY', message: `Only the first of ${pages} frames or pages was read.` });
  if (tiff?.isDeep) {
    const pixels = await readDeepSamples(open('error'), tiff).catch(blamingDepthOf(tiff));
    return { ...pixels, warnings: [...warnings, ...pixels.warnings] };
  }
  const { data, info } = await rgbaOf(open('warning')).catch((error: Error) => {
    if (!mayBeHarmless(error, format)) throw error;
    warnings.push(FLAWED);
    return rgbaOf(open('error'));
  });
  const white = depth === 'ushort' ? 2 ** 16 - 1 : 255;
  const lossy = tiff?.lossy ?? (format === 'webp' ? hasChunk(file, 'VP8 ') : format === 'jpeg');
  return { width: info.width, height: info.height, colors: asColors(data), white, lossy, warnings };
};

function blamingDepthOf(tiff: Tiff | undefined): (error: Error) => never {
  return (error) => {
    if (!tiff?.isDeep) throw error;
    throw unreadable(
      `The TIFF's ${tiff.depth} samples cannot be read (${causeOf(error)}). Save it with 8 or 16 unsigned bits a ` +
        'sample, or send its numbers as CSV or a NumPy file.',
    );
  };
}

function rgbaOf(picture: Sharp): Promise<{ data: Buffer; info: OutputInfo }> {
  return picture.toColorspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
}

/** A decoder's warning usually means damage, but scanners write odd TIFF tags, and cameras pad a JPEG's header. */
function mayBeHarmless({ message }: Error, format: PictureFormat): boolean {
  return format === 'tiff' || /extraneous bytes before marker 0x(?!d[0-9])/.test(message);
}

/** sharp does not report how a WebP is compressed. */
function hasChunk(riff: Buffer, name: string): boolean {
  for (let at = 12; at + 8 <= riff.length; at += 8 + 2 * Math.ceil(riff.readUInt32LE(at + 4) / 2)) {
    if (riff.toString('latin1', at, at + 4) === name) return true;
  }
  return false;
}
