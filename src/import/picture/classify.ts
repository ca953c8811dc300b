import type { Color } from './color.js';

const CLASS_BITS = 13;
const MEMO_BITS = 12;

/**
 * Counts the pixels of each class (0 to 8191), and writes the low byte of each pixel's class. A map has few colours,
 * in long runs, so `classOf` is asked only about a run whose colour a small table has not kept.
 */
export function classify(colors: Int32Array, classOf: (color: Color) => number, classes: Uint8Array): Int32Array {
  const counts = new Int32Array(1 << CLASS_BITS);
  const memoColors = new Int32Array(1 << MEMO_BITS);
  const memoClasses = new Uint16Array(1 << MEMO_BITS).fill(classOf(0));
  for (let pixel = 0; pixel < colors.length; ) {
    const color = colors[pixel];
    const slot = slotOf(color);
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

/** Shows `visit` every colour of a picture, in order of appearance. It may see one again. */
export function forEachColor(colors: Int32Array, visit: (color: Color) => void): void {
  const memo = new Int32Array(1 << MEMO_BITS).fill(colors[0]);
  visit(colors[0]);
  for (let pixel = 1; pixel < colors.length; pixel++) {
    const color = colors[pixel];
    if (color === colors[pixel - 1] || memo[slotOf(color)] === color) continue;
    memo[slotOf(color)] = color;
    visit(color);
  }
}

function slotOf(color: Color): number {
  return Math.imul(color, 0x9e3779b1) >>> (32 - MEMO_BITS);
}
