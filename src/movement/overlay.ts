import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { sharedCopy } from '../base/shared-memory.js';

const PAGE_BITS = 9;
const PAGE_SIZE = 1 << PAGE_BITS;

/** The rank of a closed cell. Ranks rise with cost, so the worst of overlapping zones is the highest. */
export const CLOSED = 0xffff;

/**
 * What zones and obstacles lay over the terrain. Only the pages that they touch exist, and all others share page 0,
 * so closing a door costs by the door and not by the map.
 */
export interface Overlay {
  /** Where each page of cells starts in `ranks` and `banned`. */
  readonly pages: Int32Array;
  /** 0 leaves the terrain's cost, `CLOSED` blocks, and any other is an index into `costs`. */
  readonly ranks: Uint16Array;
  /** A bit for each direction in which no move may start or end here. */
  readonly banned: Uint8Array;
  readonly costs: Float64Array;
  readonly hasBans: boolean;
}

export function slotOf(overlay: Overlay, cell: number): number {
  return overlay.pages[cell >> PAGE_BITS] + (cell & (PAGE_SIZE - 1));
}

/** Visits each cell that the overlay closes or bans a direction in, in time by the painted pages and not the map. */
export function forEachRestricted(overlay: Overlay, meter: Meter, visit: (cell: number) => void): void {
  const { pages, ranks, banned } = overlay;
  meter.spend((pages.length + ranks.length) / CELLS_PER_UNIT);
  for (let page = 0; page < pages.length; page++) {
    const first = pages[page];
    for (let slot = first; first !== 0 && slot < first + PAGE_SIZE; slot++) {
      if (ranks[slot] === CLOSED || banned[slot] !== 0) visit(page * PAGE_SIZE + slot - first);
    }
  }
}

export class OverlayPainter {
  private readonly pages: Int32Array;
  private ranks: Uint16Array;
  private banned: Uint8Array;
  private used: number;
  private hasBans: boolean;

  /** Starts blank, or from a copy of `under`. */
  constructor(
    cellCount: number,
    private readonly meter: Meter,
    under?: Overlay,
  ) {
    meter.spend((under?.ranks.length ?? 0) / CELLS_PER_UNIT / 4);
    this.pages = under?.pages.slice() ?? new Int32Array((cellCount >> PAGE_BITS) + 1);
    this.ranks = under?.ranks.slice() ?? new Uint16Array(PAGE_SIZE);
    this.banned = under?.banned.slice() ?? new Uint8Array(PAGE_SIZE);
    this.used = this.ranks.length;
    this.hasBans = under?.hasBans ?? false;
  }

  /** Raises cells `first` to `last` to at least `rank`, and bans more directions in them. */
  paint(first: number, last: number, rank: number, bans: number): void {
    this.hasBans ||= bans !== 0;
    for (let cell = first; cell <= last; cell++) {
      const slot = (this.pages[cell >> PAGE_BITS] || this.addPage(cell)) + (cell & (PAGE_SIZE - 1));
      this.ranks[slot] = Math.max(this.ranks[slot], rank);
      this.banned[slot] |= bans;
    }
  }

  /** The overlay for one request on this thread. */
  finish(costs: Float64Array): Overlay {
    const { pages, hasBans, used } = this;
    return { pages, ranks: this.ranks.subarray(0, used), banned: this.banned.subarray(0, used), costs, hasBans };
  }

  private addPage(cell: number): number {
    if (this.used === this.ranks.length) {
      this.meter.spend(this.used / CELLS_PER_UNIT / 4);
      const { ranks, banned } = this;
      this.meter.reserve(2 * (ranks.byteLength + banned.byteLength));
      this.ranks = new Uint16Array(2 * this.used);
      this.ranks.set(ranks);
      this.banned = new Uint8Array(2 * this.used);
      this.banned.set(banned);
    }
    this.pages[cell >> PAGE_BITS] = this.used;
    this.used += PAGE_SIZE;
    return this.used - PAGE_SIZE;
  }
}

/** A copy that is kept, and passed between threads. */
export function shareOverlay(overlay: Overlay): Overlay {
  return {
    ...overlay,
    pages: sharedCopy(Int32Array, overlay.pages),
    ranks: sharedCopy(Uint16Array, overlay.ranks),
    banned: sharedCopy(Uint8Array, overlay.banned),
  };
}
