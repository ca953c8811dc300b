import type { Meter } from '../base/meter.js';
import { sharedArray } from '../base/shared-memory.js';
import type { KeepAway } from '../grid/features.js';
import type { Lattice } from '../grid/lattice.js';
import { squaredGap } from './erosion.js';

/** In cells, with the traveller's very radius. */
export interface Berth extends KeepAway {
  readonly radius: number;
}

/** What a cell's cost is multiplied by. */
export function factorAt(squaredClearance: number, { distance, cost, radius }: Berth): number {
  return 1 + (cost - 1) * Math.min(Math.max(1 - (Math.sqrt(squaredClearance) - radius) / distance, 0), 1);
}

/**
 * The factor of each cell, by an exact distance transform: down the columns first, and then along each row by the lower
 * envelope of parabolas (Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012).
 */
export function factorsOf(lattice: Lattice, rowsToWall: Uint16Array, berth: Berth, meter: Meter): Float64Array {
  const { size, stride } = lattice;
  meter.spend(size / 2);
  meter.reserve(size * Float64Array.BYTES_PER_ELEMENT);
  const factors = sharedArray(Float64Array, size);
  // A square is nearest at its side, so parabola n stands on the border between columns n - 1 and n.
  const heights = new Float64Array(stride);
  const lowest = new Int32Array(stride);
  const takesOver = new Float64Array(stride + 1);
  for (let row = 0; row < size; row += stride) {
    let last = -1;
    for (let border = 1; border < stride; border++) {
      heights[border] = squaredGap(Math.min(rowsToWall[row + border - 1], rowsToWall[row + border]));
      let crossing = -Infinity;
      for (; last >= 0; last--) {
        const other = lowest[last];
        crossing = (heights[border] - heights[other]) / (2 * (border - other)) + (border + other - 1) / 2;
        if (crossing > takesOver[last]) break;
      }
      lowest[++last] = border;
      takesOver[last] = last === 0 ? -Infinity : crossing;
    }
    takesOver[last + 1] = Infinity;
    for (let column = 0, at = 0; column < stride; column++) {
      while (takesOver[at + 1] < column) at++;
      const aside = (column - lowest[at] + 0.5) ** 2 + heights[lowest[at]];
      factors[row + column] = factorAt(Math.min(aside, squaredGap(rowsToWall[row + column])), berth);
    }
  }
  return factors;
}
