const WORD = 2 ** 32;

/** Where the dice are too slow, `Math.imul(last, MIXER) + 1` gives more numbers, whose high bits will do. */
export const MIXER = 0x2c9277b5;

/** Gives a whole number below a bound. */
export type Dice = (bound: number) => number;

/** Hashes a counter with MurmurHash3's finaliser. */
export function diceOf(seed: number): Dice {
  const state = Int32Array.of(mixed(mixed(seed / WORD) ^ seed));
  return (bound) => {
    state[0] += 0x9e3779b9;
    return Math.floor(((mixed(state[0]) >>> 0) / WORD) * bound);
  };
}

export function shuffle<List extends number[] | Int32Array>(list: List, dice: Dice): List {
  for (let last = list.length - 1; last > 0; last--) {
    const other = dice(last + 1);
    [list[last], list[other]] = [list[other], list[last]];
  }
  return list;
}

function mixed(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
