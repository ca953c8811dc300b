import type { Limits } from '../base/limits.js';
import type { IndexAddress, Store } from '../store/store.js';
import { baseKeyOf, type Outline } from './outline.js';

export const NO_INDEX = new SharedArrayBuffer(0);

/** Left in the cache beside a grid and its index, for what else its questions need: as much as the grid again. */
const GRIDS_OF_ROOM = 2;

/** The base index of each map as the store has it, seen through this process's budgets. */
export class StoredIndexes {
  constructor(
    private readonly store: Store,
    private readonly limits: Limits,
  ) {}

  /** The most that an index of this map may take. */
  budget({ summary: { grid } }: Outline): number {
    const { indexBytes, cacheBytes } = this.limits;
    return Math.max(Math.min(indexBytes, cacheBytes - GRIDS_OF_ROOM * grid.width * grid.height), 0);
  }

  /** 0 when none fits, and `undefined` while it is still to be built. */
  async bytes(outline: Outline): Promise<number | undefined> {
    const budget = this.budget(outline);
    if (budget === 0) return 0;
    const bytes = await this.store.indexBytes(this.address(outline));
    if (bytes === undefined) return this.store.indexBytes(this.addressOfNone(outline));
    return bytes <= budget ? bytes : 0;
  }

  async load(outline: Outline): Promise<SharedArrayBuffer | undefined> {
    const bytes = await this.bytes(outline);
    if (bytes === undefined) return undefined;
    return bytes === 0 ? NO_INDEX : this.store.loadIndex(this.address(outline));
  }

  save(outline: Outline, index: SharedArrayBuffer): Promise<void> {
    return this.store.saveIndex(index.byteLength > 0 ? this.address(outline) : this.addressOfNone(outline), index);
  }

  claim(outline: Outline): ReturnType<Store['claimIndex']> {
    return this.store.claimIndex(this.address(outline));
  }

  private address(outline: Outline): IndexAddress {
    const { id, gridRevision } = outline.head;
    return { id, gridRevision, key: baseKeyOf(outline) };
  }

  /** That none fits is only true of one budget: with a larger one it is tried again. */
  private addressOfNone(outline: Outline): IndexAddress {
    const address = this.address(outline);
    return { ...address, key: `${address.key} within ${this.budget(outline)}` };
  }
}
