import type { Meter } from '../base/meter.js';
import { Refusal } from '../base/refusal.js';
import { forEachSpan, type Spans } from '../grid/spans.js';

const LEAST_PAGE_BITS = 6;
/** Each change copies the table of pages, so pages grow with the map. */
const MOST_TABLE_BITS = 14;
const SPARE_PAGES = 16;
const MOST_RANKS = 2 ** 16;

/** The ranks of a cell that has no value, and of one whose value is 0. */
export const ABSENT = 0;
export const ZERO = 1;

/** Pages and values are only ever added, so all the overlays that come from one can share them. */
interface Pool {
  readonly ranks: Uint16Array;
  readonly values: number[];
  readonly ranksByValue: Map<number, number>;
  used: number;
}

/** Spans that can be read in constant time. Only the pages that they touch exist, and all others share page 0. */
export class Overlay {
  /** By rank. */
  readonly values: readonly number[];
  private readonly ranks: Uint16Array;
  private readonly pageMask: number;

  private constructor(
    private readonly pool: Pool,
    /** Where each page of cells starts in the pool. */
    private readonly pages: Int32Array,
    private readonly pageBits: number,
  ) {
    this.values = pool.values;
    this.ranks = pool.ranks;
    this.pageMask = (1 << pageBits) - 1;
  }

  /** With `before`, it takes time by the cells that have `changed` since. */
  static of(spans: Spans, size: number, meter: Meter, before?: Overlay, changed = spans): Overlay | undefined {
    if (spans.length === 0) return undefined;
    const repainted = before?.repainted(spans, changed);
    if (repainted) return repainted;
    const pageBits = Math.max(Math.ceil(Math.log2(size)) - MOST_TABLE_BITS, LEAST_PAGE_BITS);
    const room = (Math.ceil(1.5 * pagesUnder(spans, pageBits).length) + SPARE_PAGES) << pageBits;
    meter.reserve(2 * room);
    const pool = {
      ranks: new Uint16Array(room),
      values: [0, 0],
      ranksByValue: new Map([[0, ZERO]]),
      used: 1 << pageBits,
    };
    const overlay = new Overlay(pool, new Int32Array((size >> pageBits) + 1), pageBits).repainted(spans, spans);
    if (overlay) return overlay;
    const cure = 'Use fewer costs for zones, or a shorter `keepAway.distance`';
    throw new Refusal('LIMIT_EXCEEDED', `The map's changes give over ${MOST_RANKS} different costs. ${cure}.`);
  }

  get bytes(): number {
    return this.pages.byteLength + this.ranks.byteLength;
  }

  rankAt(cell: number): number {
    return this.ranks[this.pages[cell >> this.pageBits] + (cell & this.pageMask)];
  }

  /** `undefined` when the pool is used up. */
  private repainted(spans: Spans, changed: Spans): Overlay | undefined {
    const { pool, pageBits } = this;
    if (changed.length === 0) return this;
    const stale = pagesUnder(changed, pageBits);
    if (pool.used + (stale.length << pageBits) > pool.ranks.length) return undefined;
    const pages = this.pages.slice();
    for (const page of stale) {
      const shift = pool.used - (page << pageBits);
      const paint = (first: number, end: number, value: number): unknown =>
        pool.ranks.fill(rankOf(pool, value), first + shift, end + shift);
      forEachSpan(spans, paint, page << pageBits, (page + 1) << pageBits);
      pages[page] = pool.used;
      pool.used += 1 << pageBits;
    }
    return pool.values.length > MOST_RANKS ? undefined : new Overlay(pool, pages, pageBits);
  }
}

function rankOf({ values, ranksByValue }: Pool, value: number): number {
  const rank = ranksByValue.get(value) ?? values.push(value) - 1;
  ranksByValue.set(value, rank);
  return rank;
}

function pagesUnder(spans: Spans, pageBits: number): number[] {
  const pages: number[] = [];
  let next = 0;
  forEachSpan(spans, (first, end) => {
    for (next = Math.max(next, first >> pageBits); next << pageBits < end; next++) pages.push(next);
  });
  return pages;
}
