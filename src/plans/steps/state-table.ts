import type { Work } from '../work.js';
import { NONE } from './graph.js';

const FIRST_BUCKETS = 64;
const INTS_A_CHUNK = 2 ** 16;

/** The states of a whole fleet that a search has met, numbered in that order. Each is a key, with notes after it. */
export class StateTable {
  size = 0;
  bytes = 0;
  private readonly width: number;
  private readonly chunkBits: number;
  private readonly chunks: Int32Array[] = [];
  /** Open addressing: pairs of a hash and one more than a state's number. */
  private buckets: Int32Array;

  constructor(
    private readonly keyLength: number,
    noteCount: number,
    private readonly work: Work,
  ) {
    this.width = keyLength + noteCount;
    this.chunkBits = Math.max(Math.floor(Math.log2(INTS_A_CHUNK / this.width)), 0);
    this.buckets = this.ints(2 * FIRST_BUCKETS);
  }

  /** A view of a state's key and notes. */
  at(state: number): Int32Array {
    const start = this.startOf(state);
    return this.chunks[state >> this.chunkBits].subarray(start, start + this.width);
  }

  /** One number of `at`, which is quicker than making the view. */
  noteOf(state: number, note: number): number {
    return this.chunks[state >> this.chunkBits][this.startOf(state) + note];
  }

  /** The number of the state with this key. If it is new, that is the last, and its notes are 0. */
  numberOf(key: Int32Array): number {
    const { buckets, keyLength } = this;
    let hash = 0;
    for (let at = 0; at < keyLength; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ key[at], 0x9e3779b1);
    hash ^= hash >>> 15;
    const mask = buckets.length - 2;
    let bucket = hash & mask;
    for (; buckets[bucket + 1] !== 0; bucket = (bucket + 2) & mask) {
      if (buckets[bucket] === hash && this.hasKey(buckets[bucket + 1] - 1, key)) return buckets[bucket + 1] - 1;
    }
    const state = this.size++;
    if (state >> this.chunkBits === this.chunks.length) this.chunks.push(this.ints(this.width << this.chunkBits));
    this.chunks[state >> this.chunkBits].set(key, this.startOf(state));
    buckets[bucket] = hash;
    buckets[bucket + 1] = state + 1;
    if (4 * this.size > buckets.length) this.rehash();
    return state;
  }

  /** For each of the first `count` numbers of a key, its values from the first state to this one. */
  historyOf(last: number, parentNote: number, count: number): Int32Array[] {
    const states: Int32Array[] = [];
    for (let state = last; state !== NONE; state = states[states.length - 1][parentNote]) states.push(this.at(state));
    states.reverse();
    this.work.spend((count * states.length) / 16);
    return Array.from({ length: count }, (_, column) => {
      const values = new Int32Array(states.length);
      for (let step = 0; step < states.length; step++) values[step] = states[step][column];
      return values;
    });
  }

  private startOf(state: number): number {
    return (state & ((1 << this.chunkBits) - 1)) * this.width;
  }

  private hasKey(state: number, key: Int32Array): boolean {
    const chunk = this.chunks[state >> this.chunkBits];
    const start = this.startOf(state);
    for (let at = 0; at < this.keyLength; at++) if (chunk[start + at] !== key[at]) return false;
    return true;
  }

  private rehash(): void {
    const old = this.buckets;
    const buckets = this.ints(2 * old.length);
    const mask = buckets.length - 2;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      let bucket = old[at] & mask;
      while (buckets[bucket + 1] !== 0) bucket = (bucket + 2) & mask;
      buckets[bucket] = old[at];
      buckets[bucket + 1] = old[at + 1];
    }
    this.buckets = buckets;
  }

  private ints(length: number): Int32Array {
    this.bytes += length * Int32Array.BYTES_PER_ELEMENT;
    return this.work.ints(length);
  }
}
