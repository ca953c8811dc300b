import type { Work } from '../work.js';
import type { Edges, StepGraph } from './graph.js';

/** More steps than any way has. Sums of a few stay small integers. */
export const FAR = 2 ** 28;

const PAGE_BITS = 7;
const PAGE = 1 << PAGE_BITS;
const FIRST_PAGES = 32;
const FIRST_WAITING = 256;
const BYTES_FOR_THE_OBJECTS = 1024;

/** What the searches of one plan share. */
export interface DistanceContext {
  readonly graph: StepGraph;
  /** Scratch, with room for every vertex. */
  readonly queue: Int32Array;
  readonly work: Work;
}

/**
 * The steps between one vertex, the root, and any other. They are found as they are asked for, by an A* from the root
 * that goes on where it stopped (Silver, "Cooperative Pathfinding", 2005), and kept in pages. So time and memory follow
 * the part of the map that an agent has a use for.
 *
 * A vertex's level is its distance plus its estimate. A step raises that by 0, 1 or 2, so no heap is needed: the search
 * floods one level at a time.
 */
export class Distances {
  bytes = 0;
  /** Where each page starts in `known`. Those that are untouched share the first, which stays empty. */
  private readonly pages: Int32Array;
  /** One more than the distance, or 0. */
  private known: Uint16Array | Uint32Array;
  private used = PAGE;
  /** The next to be flooded. */
  private level: number;
  /** The axes of the vertex that it heads for. */
  private readonly focus: number;
  /** The vertices that border the flood: each doubled, plus 1 if it is of the level after the next. */
  private waiting: Int32Array;
  private waitingCount = 1;

  /** The search follows `edges`, and heads for one vertex. */
  constructor(
    private readonly context: DistanceContext,
    private readonly edges: Edges,
    readonly root: number,
    toward: number,
  ) {
    const { size, axes } = context.graph;
    const pageCount = (size >> PAGE_BITS) + 1;
    this.take(BYTES_FOR_THE_OBJECTS + 4 * (pageCount + FIRST_WAITING));
    this.pages = new Int32Array(pageCount);
    this.waiting = new Int32Array(FIRST_WAITING);
    this.waiting[0] = 2 * root;
    this.known = this.store(Math.min(FIRST_PAGES, pageCount + 1) * PAGE);
    this.focus = axes[toward];
    this.level = estimate(axes[root], this.focus);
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
      if (this.waitingCount === 0) return FAR;
      const effort = this.waitingCount / 16 + this.flood(this.seed()) / 4;
      this.level++;
      this.context.work.spend(effort);
    }
    return this.known[this.slotOf(wanted)] - 1;
  }

  /** Settles and queues the waiting vertices of this level, and gives their number. */
  private seed(): number {
    const { waiting, waitingCount, level, focus } = this;
    const { queue, graph } = this.context;
    let kept = 0;
    let queued = 0;
    for (let at = 0; at < waitingCount; at++) {
      const vertex = waiting[at] >> 1;
      if (this.known[this.slotOf(vertex)] !== 0) continue;
      if (waiting[at] & 1) {
        waiting[kept++] = 2 * vertex;
        continue;
      }
      if (this.pages[vertex >> PAGE_BITS] === 0) this.addPage(vertex >> PAGE_BITS);
      this.known[this.slotOf(vertex)] = level - estimate(graph.axes[vertex], focus) + 1;
      queue[queued++] = vertex;
    }
    this.waitingCount = kept;
    return queued;
  }

  /** Settles the rest of this level, and gives the number in all of it. Breadth first, few have to wait in vain. */
  private flood(seeds: number): number {
    const { pages, level, focus } = this;
    const { first, heads } = this.edges;
    const { queue, graph } = this.context;
    const { axes } = graph;
    let { known, waiting, waitingCount } = this;
    let queued = seeds;
    for (let at = 0; at < queued; at++) {
      const vertex = queue[at];
      const end = first[vertex + 1];
      const steps = known[pages[vertex >> PAGE_BITS] + (vertex & (PAGE - 1))];
      for (let edge = first[vertex]; edge < end; edge++) {
        const head = heads[edge];
        const page = pages[head >> PAGE_BITS];
        if (known[page + (head & (PAGE - 1))] !== 0) continue;
        const levelsOn = steps + estimate(axes[head], focus) - level;
        if (levelsOn > 0) {
          if (waitingCount === waiting.length) waiting = this.widen();
          waiting[waitingCount++] = (head << 1) | (levelsOn >> 1);
          continue;
        }
        if (page === 0) known = this.addPage(head >> PAGE_BITS);
        known[pages[head >> PAGE_BITS] + (head & (PAGE - 1))] = steps + 1;
        queue[queued++] = head;
      }
    }
    this.waitingCount = waitingCount;
    return queued;
  }

  private widen(): Int32Array {
    this.bytes += this.waiting.byteLength;
    this.waiting = this.context.work.grown(this.waiting);
    return this.waiting;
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
    const Elements = this.context.graph.size < 2 ** 16 ? Uint16Array : Uint32Array;
    this.take(length * Elements.BYTES_PER_ELEMENT);
    return new Elements(length);
  }

  private take(bytes: number): void {
    this.context.work.take(bytes);
    this.bytes += bytes;
  }
}

/** The greater of the changes along the two axes. */
function estimate(from: number, to: number): number {
  const one = Math.abs((from >> 16) - (to >> 16));
  const excess = Math.abs((from & 0xffff) - (to & 0xffff)) - one;
  // `Math.max` would be a branch that the processor often guesses wrong.
  return one + (excess & ~(excess >> 31));
}
