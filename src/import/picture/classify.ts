import type { Colour } from './colour.js';

const CLASS_BITS = 12;
const MEMO_BITS = 12;

/**
 * Counts the pixels of each class (0 to 4095), and writes the low byte of each pixel's class. A map has few colours,
 * in long runs, so `classOf` is asked only about a run whose colour a small table has not kept.
 */
export function classify(colours: Int32Array, classOf: (colour: Colour) => number, classes: Uint8Array): Int32Array {
  const counts = new Int32Array(1 << CLASS_BITS);
  const memoColours = new Int32Array(1 << MEMO_BITS);
  const memoClasses = new Uint16Array(1 << MEMO_BITS).fill(classOf(0));
  for (let pixel = 0; pixel < colours.length; ) {
    const colour = colours[pixel];
    const slot = Math.imul(colour, 0x9e3779b1) >>> (32 - MEMO_BITS);
    if (memoColours[slot] !== colour) {
      memoColours[slot] = colour;
      memoClasses[slot] = classOf(colour);
    }
    const found = memoClasses[slot];
    const start = pixel;
    while (pixel < colours.length && colours[pixel] === colour) classes[pixel++] = found;
    counts[found] += pixel - start;
  }
  return counts;
}
