/**
 * A set of spots that also numbers its members in order, in two bits a spot: each pair of words holds 32 bits and the
 * count of members before them.
 */
export type SpotSet = Int32Array;

export function spotSetOf(risingSpots: ArrayLike<number>, size: number): SpotSet {
  const set = new Int32Array(2 * ((size >> 5) + 1));
  for (let rank = risingSpots.length - 1; rank >= 0; rank--) {
    const word = 2 * (risingSpots[rank] >> 5);
    set[word] |= 1 << risingSpots[rank];
    set[word + 1] = rank;
  }
  return set;
}

export function hasSpot(set: SpotSet, spot: number): boolean {
  return ((set[2 * (spot >> 5)] >> spot) & 1) === 1;
}

/** How many members come before this one. */
export function rankOfSpot(set: SpotSet, spot: number): number {
  const word = 2 * (spot >> 5);
  return set[word + 1] + countBits(set[word] & ~(-1 << spot));
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}
