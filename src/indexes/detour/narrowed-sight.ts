import type { Axes, Spoke } from '../corners/axes.js';
import { AT_NODE } from '../corners/runs.js';
import { Sight } from '../corners/sight.js';

/** A usable cell beside or inside what has been closed or banned. The stored runs may be wrong from here on. */
export interface Edge {
  readonly spot: number;
  /** A bit for each spoke along which a move may still leave it. */
  readonly spokes: number;
  readonly isNode: boolean;
}

/** Sight on a narrowed surface: the stored runs, cut short at the edges of the change. */
export class NarrowedSight extends Sight {
  /** By spoke: the edges in the order that runs meet them, line after line, and a number for each that rises with it. */
  private readonly lines: readonly { readonly edges: readonly Edge[]; readonly orders: Float64Array }[];
  private readonly firstEdge: number;
  private readonly lastEdge: number;

  constructor(axes: Axes, runs: Uint8Array, edges: readonly Edge[]) {
    super(axes, runs);
    this.firstEdge = edges.reduce((least, { spot }) => Math.min(least, spot), axes.size);
    this.lastEdge = edges.reduce((most, { spot }) => Math.max(most, spot), 0);
    this.lines = axes.spokes.map(({ offset }) => {
      const sorted = edges.toSorted((one, other) => this.orderOf(one.spot, offset) - this.orderOf(other.spot, offset));
      return { edges: sorted, orders: new Float64Array(sorted.map(({ spot }) => this.orderOf(spot, offset))) };
    });
  }

  protected override runAt(place: number, spot: number, spoke: Spoke, enough: number): number {
    const stored = super.runAt(place, spot, spoke, enough);
    const lastMove = (stored + 1) >> 1;
    if (lastMove === 0 || !this.mayMeetEdge(spot, spoke.from(spot, lastMove))) return stored;
    const { edges, orders } = this.lines[spoke.number];
    const { offset } = spoke;
    const start = this.orderOf(spot, offset);
    const end = start + lastMove * Math.abs(offset);
    for (let next = firstFrom(orders, start); next < orders.length && orders[next] <= end; next++) {
      const moves = ((orders[next] - start) / Math.abs(offset)) | 0;
      if (moves > 0 && edges[next].isNode) return 2 * (moves - 1) + AT_NODE;
      if (((edges[next].spokes >> spoke.number) & 1) === 0) return 2 * moves;
    }
    return stored;
  }

  protected override isAsStored(): boolean {
    return false;
  }

  /** Most runs stay on lines of the map before the change or after it. */
  private mayMeetEdge(from: number, to: number): boolean {
    return Math.max(from, to) >= this.firstEdge && Math.min(from, to) <= this.lastEdge;
  }

  /** Spots on one line leave the same remainder. Each remainder gets a range of numbers, too wide for a run to leave. */
  private orderOf(spot: number, offset: number): number {
    return (spot % offset) * 2 * this.axes.size + (offset > 0 ? spot : -spot);
  }
}

function firstFrom(rising: Float64Array, least: number): number {
  let low = 0;
  for (let high = rising.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (rising[middle] < least) low = middle + 1;
    else high = middle;
  }
  return low;
}
