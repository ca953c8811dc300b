import type { Edges, StepGraph } from './graph.js';
import type { Work } from './work.js';

/** More steps than any way has. Sums of a few stay small integers. */
export const FAR = 2 ** 28;

const PAGE_BITS = 7;
const PAGE = 1 << PAGE_BITS;
const FIRST_PAGES = 32;
const FIRST_OPEN = 512;
const BYTES_FOR_THE_OBJECTS = 1024;

/**
 * The steps between one vertex, the root, and any other. They are found as they are asked for, by an A* from the root
 * that goes on where it stopped (Silver, "Cooperative Pathfinding", 2005), and kept in pages. So time and memory follow
 * the part of the map that an agent has a use for.
 *
 * A vertex's level is its distance plus its estimate. A step raises that by 0, 1 or 2, so no heap is needed.
 */
export class Distances {
  bytes = 0;
  /** Where each page starts in `known`. Those that are untouched share the first, which stays empty. */
  private readonly pages: Int32Array;
  /** One more than the distance, or 0. */
  private known: Uint16Array | Uint32Array;
  private used = PAGE;
  private level: number;
  /** The axes of the vertex that it heads for. */
  private readonly focus: number;
  /**
   * Below `top`, a stack of the known vertices of this level whose neighbours are still to be seen. From `later` on,
   * those of higher levels: each doubled, plus 1 if it is two levels on.
   */
  private open: Int32Array;
  private top = 0;
  private later = FIRST_OPEN;

  /** The search follows `edges`, and heads for one vertex. */
  constructor(
    private readonly graph: StepGraph,
    private readonly edges: Edges,
    readonly root: number,
    toward: number,
    private readonly work: Work,
  ) {
    const pageCount = (graph.size >> PAGE_BITS) + 1;
    this.take(BYTES_FOR_THE_OBJECTS + 4 * (pageCount + FIRST_OPEN));
    this.pages = new Int32Array(pageCount);
    this.open = new Int32Array(FIRST_OPEN);
    this.known = this.store(Math.min(FIRST_PAGES, pageCount + 1) * PAGE);
    this.focus = graph.axes[toward];
    this.level = estimate(graph.axes[root], this.focus);
    this.settle(root, 0);
  }

  /** `FAR` where there is no way. */
  at(vertex: number): number {
    const known = this.known[this.slotOf(vertex)];
    return known === 0 ? this.searchFor(vertex) : known - 1;
  }

  private slotOf(vertex: number): number {
    return this.pages[vertex >> PAGE_BITS] + (vertex & (PAGE - 1));
  }

  private searchFor(wanted: number): number {
    while (this.known[this.slotOf(wanted)] === 0) {
      if (this.top > 0) this.work.spend(this.expandUntil(wanted) / 4);
      else if (this.later < this.open.length) this.rise();
      else return FAR;
    }
    return this.known[this.slotOf(wanted)] - 1;
  }

  /** Gives how many it expanded. */
  private expandUntil(wanted: number): number {
    const { pages, level, focus } = this;
    const { first, heads } = this.edges;
    const { axes } = this.graph;
    let { known, open, top, later } = this;
    let expanded = 0;
    for (let vertex = FAR; top > 0 && vertex !== wanted; expanded++) {
      vertex = open[--top];
      let edge = first[vertex];
      const end = first[vertex + 1];
      if (later - top < end - edge) {
        later = this.widen(later, end - edge);
        open = this.open;
      }
      const steps = known[pages[vertex >> PAGE_BITS] + (vertex & (PAGE - 1))];
      for (; edge < end; edge++) {
        const head = heads[edge];
        const page = pages[head >> PAGE_BITS];
        if (known[page + (head & (PAGE - 1))] !== 0) continue;
        const levelsOn = steps + estimate(axes[head], focus) - level;
        if (levelsOn > 0) {
          open[--later] = (head << 1) | (levelsOn >> 1);
          continue;
        }
        if (page === 0) known = this.addPage(head >> PAGE_BITS);
        known[pages[head >> PAGE_BITS] + (head & (PAGE - 1))] = steps + 1;
        open[top++] = head;
      }
    }
    this.top = top;
    this.later = later;
    return expanded;
  }

  /** Goes on to the next level. */
  private rise(): void {
    const waiting = this.open.length - this.later;
    if (this.later < waiting) this.later = this.widen(this.later, waiting);
    const { open, later, focus } = this;
    const level = ++this.level;
    this.later = open.length;
    for (let at = open.length - 1; at >= later; at--) {
      const vertex = open[at] >> 1;
      if (this.known[this.slotOf(vertex)] !== 0) continue;
      if (open[at] & 1) open[--this.later] = 2 * vertex;
      else this.settle(vertex, level - estimate(this.graph.axes[vertex], focus));
    }
  }

  private settle(vertex: number, steps: number): void {
    if (this.pages[vertex >> PAGE_BITS] === 0) this.addPage(vertex >> PAGE_BITS);
    this.known[this.slotOf(vertex)] = steps + 1;
    this.open[this.top++] = vertex;
  }

  /** Makes room between the two lists, and gives where the later one starts now. */
  private widen(later: number, room: number): number {
    const { open } = this;
    const more = open.length + room;
    this.take(4 * more);
    this.open = new Int32Array(open.length + more);
    this.open.set(open);
    this.open.set(open, more);
    return later + more;
  }

  private addPage(page: number): Uint16Array | Uint32Array {
    const { known } = this;
    if (this.used === known.length) {
      this.known = this.store(Math.min(2 * known.length, (this.pages.length + 1) * PAGE));
      this.known.set(known);
      this.take(-known.byteLength);
    }
    this.pages[page] = this.used;
    this.used += PAGE;
    return this.known;
  }

  private store(length: number): Uint16Array | Uint32Array {
    const Elements = this.graph.size < 2 ** 16 ? Uint16Array : Uint32Array;
    this.take(length * Elements.BYTES_PER_ELEMENT);
    return new Elements(length);
  }

  private take(bytes: number): void {
    this.work.take(bytes);
    this.bytes += bytes;
  }
}

/** The greater of the changes along the two axes. */
function estimate(from: number, to: number): number {
  return Math.max(Math.abs((from >> 16) - (to >> 16)), Math.abs((from & 0xffff) - (to & 0xffff)));
}
