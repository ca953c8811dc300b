import type { Limits } from '../base/limits.js';
import type { IndexAddress, Store, StoredIndex } from '../store/store.js';
import { baseKeyOf, type Outline } from './outline.js';

export const NO_INDEX = new SharedArrayBuffer(0);

/** Left in the cache beside a grid and its index, for what else its questions need: as much as the grid again. */
const GRIDS_OF_ROOM = 2;

/** The base index of each map as the store has it, seen through this process's budgets. */
export class BaseIndexes {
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
    return this.usableBytes(outline, await this.find(outline));
  }

  async load(outline: Outline): Promise<SharedArrayBuffer | undefined> {
    return this.read(outline, await this.find(outline));
  }

  /** As `load`, for an index that came with its map. */
  async read(outline: Outline, stored: StoredIndex | undefined): Promise<SharedArrayBuffer | undefined> {
    const bytes = this.usableBytes(outline, stored);
    if (bytes === undefined) return undefined;
    return bytes === 0 ? NO_INDEX : stored?.read();
  }

  save(outline: Outline, index: SharedArrayBuffer): Promise<void> {
    return this.store.saveIndex(index.byteLength > 0 ? this.address(outline) : this.addressOfNone(outline), index);
  }

  claim(outline: Outline): ReturnType<Store['claimIndex']> {
    return this.store.claimIndex(this.address(outline));
  }

  private find({ head }: Outline): Promise<StoredIndex | undefined> {
    return this.store.findIndex(head.id, head.gridRevision);
  }

  private usableBytes(outline: Outline, stored: StoredIndex | undefined): number | undefined {
    const budget = this.budget(outline);
    if (budget === 0 || stored?.key === this.addressOfNone(outline).key) return 0;
    if (stored?.key !== baseKeyOf(outline)) return undefined;
    return stored.bytes <= budget ? stored.bytes : 0;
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
