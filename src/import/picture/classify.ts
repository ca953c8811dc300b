import type { Color } from './color.js';

const CLASS_BITS = 12;
const MEMO_BITS = 12;

/**
 * Counts the pixels of each class (0 to 4095), and writes the low byte of each pixel's class. A map has few colours,
 * in long runs, so `classOf` is asked only about a run whose colour a small table has not kept.
 */
export function classify(colors: Int32Array, classOf: (color: Color) => number, classes: Uint8Array): Int32Array {
  const counts = new Int32Array(1 << CLASS_BITS);
  const memoColors = new Int32Array(1 << MEMO_BITS);
  const memoClasses = new Uint16Array(1 << MEMO_BITS).fill(classOf(0));
  for (let pixel = 0; pixel < colors.length; ) {
    const color = colors[pixel];
    const slot = Math.imul(color, 0x9e3779b1) >>> (32 - MEMO_BITS);
    if (memoColors[slot] !== color) {
      memoColors[slot] = color;
      memoClasses[slot] = classOf(color);
    }
    const found = memoClasses[slot];
    const start = pixel;
    while (pixel < colors.length && colors[pixel] === color) classes[pixel++] = found;
    counts[found] += pixel - start;
  }
  return counts;
}
