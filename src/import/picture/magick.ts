import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import {
  ImageMagick,
  initializeImageMagick,
  MagickFormat,
  MagickImage,
  MagickReadSettings,
} from '@imagemagick/magick-wasm';
import { asColours, type Decoder } from './pixels.js';

await initializeImageMagick(
  await readFile(createRequire(import.meta.url).resolve('@imagemagick/magick-wasm/magick.wasm')),
);

/** Reads the two formats that sharp lacks. The format is named, so that none of ImageMagick's other coders runs. */
export const decode: Decoder = async (file, format, checkSize) => {
  // An editor may have put a byte order mark or a blank line before a Netpbm file's "P".
  const bytes = format === 'netpbm' ? file.subarray(file.indexOf('P'.charCodeAt(0))) : file;
  const settings = new MagickReadSettings({
    format: format === 'bmp' ? MagickFormat.Bmp : MagickFormat.Pnm,
    frameCount: 1,
  });
  const header = MagickImage.create();
  try {
    header.ping(bytes, settings);
    checkSize(header.width, header.height);
  } finally {
    header.dispose();
  }
  return ImageMagick.read(bytes, settings, (image) => {
    const { width, height } = image;
    const rgba = image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, 'RGBA'));
    return { width, height, colours: asColours(rgba as Uint8Array), lossy: false, frames: 1 };
  });
};
