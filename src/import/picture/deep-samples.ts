import type { DepthEnum, Sharp } from 'sharp';
import type { Warning } from '../../grid/grid-map.js';
import { asColors, type Pixels } from './pixels.js';
import type { Tiff } from './tiff.js';

/** Such a file does not say which value is white. It is the least of those in use for its type that no sample exceeds. */
const SAMPLE_TYPES = {
  char: { View: Int8Array, whites: [1, 2 ** 7 - 1] },
  short: { View: Int16Array, whites: [1, 255, 2 ** 15 - 1] },
  int: { View: Int32Array, whites: [1, 255, 2 ** 16 - 1, 2 ** 31 - 1] },
  uint: { View: Uint32Array, whites: [1, 255, 2 ** 16 - 1, 2 ** 32 - 1] },
  float: { View: Float32Array, whites: [1, 255, 2 ** 16 - 1] },
} satisfies Partial<Record<keyof DepthEnum, unknown>>;

/** Reads a TIFF of floats, or of signed or 32-bit samples, which sharp would clip to 8 bits. NaN is black. */
export async function readDeepSamples(picture: Sharp, tiff: Tiff): Promise<Pixels> {
  const { depth, space, channels } = await picture.metadata();
  if (!(depth in SAMPLE_TYPES) || tiff.isWhiteZero || space === 'cmyk' || ![1, 3, 4].includes(channels)) {
    throw new Error('at this depth, only grey with 0 for black, RGB and RGBA are read');
  }
  const { View, whites } = SAMPLE_TYPES[depth as keyof typeof SAMPLE_TYPES];
  const ranges = (await picture.stats()).channels;
  const least = Math.min(...ranges.map(({ min }) => min));
  const most = Math.max(...ranges.map(({ max }) => max));
  const white = whites.find((value) => value >= most);
  if (white === undefined || least < 0)
    throw new Error(`they run from ${least} to ${most}, which is no range of greys`);

  const { data, info } = await picture
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw({ depth })
    .toBuffer({ resolveWithObject: true });
  const samples = new View(data.buffer as ArrayBuffer, data.byteOffset, data.length / View.BYTES_PER_ELEMENT);
  const colors = asColors(scaled(samples, channels, white));
  const guess: Warning = {
    code: 'AMBIGUOUS_DEPTH',
    message:
      `The ${tiff.depth} samples reach ${most}, and were read with ${white} for white. ` +
      "If the map's image looks wrong, save the picture with 8 bits a sample.",
  };
  return { width: info.width, height: info.height, colors, white, lossy: false, warnings: most < white ? [guess] : [] };
}

function scaled(samples: ArrayLike<number>, channels: number, white: number): Uint8ClampedArray {
  const rgba = new Uint8ClampedArray((4 * samples.length) / channels).fill(255);
  const step = channels === 1 ? 0 : 1;
  for (let from = 0, to = 0; from < samples.length; from += channels, to += 4) {
    for (let band = 0; band < Math.max(channels, 3); band++)
      rgba[to + band] = (255 * samples[from + step * band]) / white;
  }
  return rgba;
}
