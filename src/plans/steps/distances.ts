import type { Edges, StepGraph } from './graph.js';
import type { Work } from './work.js';

/** More steps than any way has. Sums of a few stay small integers. */
export const FAR = 2 ** 28;

const PAGE_BITS = 7;
const PAGE = 1 << PAGE_BITS;
const FIRST_PAGES = 8;
const BYTES_FOR_THE_OBJECTS = 1024;

/**
 * The steps between one vertex, the root, and any other. They are found as they are asked for, by an A* from the root
 * that goes on where it stopped (Silver, "Cooperative Pathfinding", 2005), and kept in pages. So time and memory follow
 * the part of the map that an agent has a use for.
 */
export class Distances {
  bytes = 0;
  /** Where each page starts in `known`. Those that are untouched share the first, which stays empty. */
  private readonly pages: Int32Array;
  /** One more than the distance, or 0. */
  private known: Uint16Array | Uint32Array;
  private used = PAGE;
  /** The distance plus the estimate, for all of `settled`. */
  private level: number;
  /** Vertices of this level whose neighbours are still to be seen. */
  private settled: number[] = [];
  /** Those that are one and two levels on, unless they have been settled since. */
  private next: number[] = [];
  private afterNext: number[] = [];

  /** The search follows `edges`, and heads for `focus`. */
  constructor(
    private readonly graph: StepGraph,
    private readonly edges: Edges,
    readonly root: number,
    private readonly focus: number,
    private readonly work: Work,
  ) {
    const pageCount = (graph.size >> PAGE_BITS) + 1;
    this.take(BYTES_FOR_THE_OBJECTS + 4 * pageCount);
    this.pages = new Int32Array(pageCount);
    this.known = this.store(FIRST_PAGES * PAGE);
    this.level = this.estimate(root);
    this.settle(root, 1);
  }

  /** `FAR` where there is no way. */
  at(vertex: number): number {
    const known = this.knownAt(vertex);
    return known === 0 ? this.searchFor(vertex) : known - 1;
  }

  private knownAt(vertex: number): number {
    return this.known[this.pages[vertex >> PAGE_BITS] + (vertex & (PAGE - 1))];
  }

  private searchFor(wanted: number): number {
    const { first, heads } = this.edges;
    let expanded = 0;
    while (this.knownAt(wanted) === 0) {
      if (this.settled.length === 0) {
        this.work.spend(expanded / 4);
        expanded = 0;
        if (this.next.length + this.afterNext.length === 0) return FAR;
        this.rise();
        continue;
      }
      const vertex = this.settled.pop() as number;
      const steps = this.knownAt(vertex);
      expanded++;
      for (let edge = first[vertex], end = first[vertex + 1]; edge < end; edge++) {
        const head = heads[edge];
        if (this.knownAt(head) !== 0) continue;
        const levelsOn = steps + this.estimate(head) - this.level;
        if (levelsOn === 0) this.settle(head, steps + 1);
        else (levelsOn === 1 ? this.next : this.afterNext).push(head);
      }
    }
    this.work.spend(expanded / 4);
    return this.knownAt(wanted) - 1;
  }

  private rise(): void {
    const { next } = this;
    this.level++;
    for (const vertex of next)
      if (this.knownAt(vertex) === 0) this.settle(vertex, this.level - this.estimate(vertex) + 1);
    this.next = this.afterNext;
    this.afterNext = [];
  }

  private estimate(vertex: number): number {
    const { axes } = this.graph;
    const { focus } = this;
    return Math.max(Math.abs(axes[2 * vertex] - axes[2 * focus]), Math.abs(axes[2 * vertex + 1] - axes[2 * focus + 1]));
  }

  private settle(vertex: number, known: number): void {
    const page = vertex >> PAGE_BITS;
    if (this.pages[page] === 0) this.addPage(page);
    this.known[this.pages[page] + (vertex & (PAGE - 1))] = known;
    this.settled.push(vertex);
  }

  private addPage(page: number): void {
    const { known } = this;
    if (this.used === known.length) {
      this.known = this.store(Math.min(2 * known.length, (this.pages.length + 1) * PAGE));
      this.known.set(known);
      this.take(-known.byteLength);
    }
    this.pages[page] = this.used;
    this.used += PAGE;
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
