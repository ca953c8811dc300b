/** A number from 0 up to 1 that looks random, and depends only on its arguments. */
export function chance(x: number, y: number, seed: number): number {
  let bits = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b) ^ Math.imul(seed + 1, 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** A height from 0 to 1 that rolls smoothly, with hills about `scale` cells apart. */
export function hills(x: number, y: number, scale: number, seed: number): number {
  const left = Math.floor(x / scale);
  const top = Math.floor(y / scale);
  const alongRow = (row: number): number =>
    blend(chance(left, row, seed), chance(left + 1, row, seed), x / scale - left);
  return blend(alongRow(top), alongRow(top + 1), y / scale - top);
}

function blend(one: number, other: number, share: number): number {
  return one + (other - one) * share * share * (3 - 2 * share);
}
