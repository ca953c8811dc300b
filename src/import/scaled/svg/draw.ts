import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type Limits, MIB, overLimit } from '../../../base/limits.js';
import { unreadable } from '../../../base/refusal.js';
import { asColors, type Pixels } from '../../picture/pixels.js';
import { causeOf } from '../../wording.js';

const PAINTER = fileURLToPath(new URL('./painter.js', import.meta.url));

/** Of a write's time. The rest is for trying suggestions, and for storing. */
const SHARE_OF_TIME = 1 / 6;
/** What the painter may take: to start, for each byte that an upload may have, and for each pixel. */
const MEMORY = { base: 256 * MIB, perUploadByte: 4, perPixel: 12 };

/**
 * Draws an SVG in a process of its own. No count of its parts tells what it costs, as one dash pattern can take hours,
 * and a thread cannot be stopped inside the library that draws.
 */
export async function draw(
  markup: string,
  { width, height }: Pick<Pixels, 'width' | 'height'>,
  limits: Limits,
): Promise<Pixels> {
  const ms = Math.ceil(SHARE_OF_TIME * limits.writeMs);
  const bytes = MEMORY.base + MEMORY.perUploadByte * limits.uploadBytes + MEMORY.perPixel * width * height;
  // The host program's loaders and preloads are not for the painter.
  const painter = spawn(process.execPath, [PAINTER, String(ms), String(bytes)], {
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  // One that ends early has said why.
  painter.stdin.on('error', () => {}).end(markup);
  const [rgba, complaint] = await Promise.all([buffer(painter.stdout), text(painter.stderr), once(painter, 'close')]);
  if (rgba.length === 4 * width * height) {
    // A small buffer may lie anywhere in a pool, and colours must lie on multiples of four.
    const colors = asColors(rgba.byteOffset % 4 === 0 ? rgba : new Uint8Array(rgba));
    return { width, height, colors, white: 255, lossy: false, isOnPaper: true, warnings: [] };
  }
  const cause = complaint.trim().split('\n').at(-1);
  if (cause === 'time') throw overLimit(limits, 'writeMs', `Drawing the SVG takes over ${ms} ms, which is its share`);
  if (cause === 'memory') throw overLimit(limits, 'uploadBytes', `Drawing the SVG takes over ${bytes} bytes of memory`);
  throw unreadable(
    `The SVG could not be drawn (${causeOf(cause || 'the drawing library failed')}). Export it as a PNG.`,
  );
}
