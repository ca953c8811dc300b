import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import {
  ImageMagick,
  initializeImageMagick,
  MagickFormat,
  MagickImage,
  MagickReadSettings,
} from '@imagemagick/magick-wasm';
import { inspectNetpbm } from './netpbm.js';
import { asColors, type Decoder } from './pixels.js';

await initializeImageMagick(
  await readFile(createRequire(import.meta.url).resolve('@imagemagick/magick-wasm/magick.wasm')),
);

/** Reads the two formats that sharp lacks. The format is named, so that none of ImageMagick's other coders runs. */
export const decode: Decoder = async (file, { format, checkSize }) => {
  const netpbm = format === 'netpbm' ? inspectNetpbm(file) : undefined;
  if (format === 'bmp' && wrapsAnotherPicture(file)) throw new Error('it only wraps a PNG or a JPEG: send that');
  const bytes = netpbm?.bytes ?? file;
  const settings = new MagickReadSettings({ format: netpbm ? MagickFormat.Pnm : MagickFormat.Bmp, frameCount: 1 });
  // Many programs write 0, or the wrong number, for a BMP's own length.
  settings.setDefine('bmp:ignore-filesize', 'true');
  const header = MagickImage.create();
  try {
    header.ping(bytes, settings);
    checkSize(header.width, header.height);
  } finally {
    header.dispose();
  }
  netpbm?.checkSamples();
  return ImageMagick.read(bytes, settings, (image) => {
    const { width, height } = image;
    const rgba = image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, 'RGBA'));
    return {
      width,
      height,
      colors: asColors(rgba as Uint8Array),
      white: netpbm?.white ?? 255,
      lossy: false,
      warnings: [],
    };
  });
};

/** The picture inside would be unpacked whatever size the BMP's header states. */
function wrapsAnotherPicture(bmp: Buffer): boolean {
  const hasCompression = bmp.readUInt32LE(14) > 12;
  return hasCompression && [4, 5].includes(bmp.readUInt32LE(30));
}
