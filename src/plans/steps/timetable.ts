import { CELLS_PER_UNIT } from '../../base/meter.js';
import type { Reservation } from '../fleet.js';
import type { Work } from '../work.js';
import { NONE, type StepGraph } from './graph.js';
import type { Path } from './itinerary.js';
import type { Task } from './task.js';

/** Later than any step. */
export const FOREVER = 2 ** 30;

// A stay is four numbers: its first and last step, whose it is, and a mark that a search may put on the gap before it.
export const FIRST = 0;
export const LAST = 1;
const WHOSE = 2;
export const MARK = 3;
export const STAY = 4;

// The stays on a vertex lie between two sentinels. The one before them has no use for two of its numbers, so they hold
// how many numbers the list has room for, and how many it uses.
const ROOM = FIRST;
const USED = MARK;

/** The owner of a stay in which reserved paths overlap. A stay of one reserved path has that path's number, below this. */
const SEVERAL = -2;

/** Who is on each vertex when: a list of stays in order of time, all in one array. It starts with the reserved paths. */
export class Timetable {
  /** It is replaced as it grows, which any call may make it do. */
  stays: Int32Array;
  /** The steps that must pass between one agent's stay on a vertex and another's. */
  readonly margin: number;
  /** From this step on no reserved path moves. */
  readonly horizon: number = 0;
  private readonly graph: StepGraph;
  private readonly work: Work;
  private readonly lists: Int32Array;
  private end = 0;
  /** Whether a reserved path is ever on a cell that is no vertex, and so has stays that are not listed. */
  private hasStrays = false;

  constructor(
    { graph, robust, work }: Task,
    private readonly reserved: readonly Reservation[],
  ) {
    this.graph = graph;
    this.work = work;
    this.margin = +robust;
    this.lists = work.ints(graph.size);
    this.stays = work.ints(STAY * reserved.reduce((room, { path }) => room + 4 * path.length, 256));
    for (const [index, reservation] of reserved.entries()) {
      this.reserve(reservation, SEVERAL - 1 - index);
      this.horizon = Math.max(this.horizon, reservation.path[reservation.path.length - 1].t);
    }
  }

  /** The first stay on a vertex that starts after a step, or else the sentinel at `FOREVER`. */
  stayAfter(vertex: number, step: number): number {
    let low = this.lists[vertex] || this.move(vertex, 2 * STAY);
    const { stays } = this;
    // A bisection without a branch that the processor could guess wrong.
    for (let count = (stays[low - STAY + USED] >> 2) + 1; count > 1; count -= count >> 1) {
      const half = (count >> 1) * STAY;
      low += half & ~((step - stays[low + half - STAY + FIRST]) >> 31);
    }
    return low;
  }

  /** `NONE` for nobody, and less than that for a reserved path. */
  whoIsAt(vertex: number, step: number): number {
    if (this.lists[vertex] === 0) return NONE;
    const stay = this.stayAfter(vertex, step) - STAY;
    return this.stays[stay + LAST] >= step ? this.stays[stay + WHOSE] : NONE;
  }

  /** The last step in which an agent that is on a vertex at this one may still be there; less if it may not be now. */
  freeUntil(vertex: number, step: number): number {
    const stay = this.stayAfter(vertex, step);
    const { stays, margin } = this;
    if (stays[stay - STAY + LAST] + margin >= step) return NONE;
    return stays[stay + FIRST] === FOREVER ? FOREVER : stays[stay + FIRST] - 1 - margin;
  }

  /** Whether a move that ends at this step would swap with another, or cross one. */
  isOpposed(from: number, to: number, step: number): boolean {
    const { cells } = this.graph;
    return this.isMade(cells[to], cells[from], step) || this.isCrossed(from, to, step);
  }

  /** For a move that leaves `from` as the stay `coming` begins there, and reaches `to` as the stay `leaving` ends. */
  isSwap(coming: number, leaving: number, from: number, to: number): boolean {
    const { stays } = this;
    const comer = stays[coming + WHOSE];
    const leaver = stays[leaving + WHOSE];
    if (this.margin > 0) return false;
    return comer === SEVERAL || leaver === SEVERAL ? this.isOpposed(from, to, stays[coming + FIRST]) : comer === leaver;
  }

  isCrossed(from: number, to: number, step: number): boolean {
    const { graph } = this;
    const one = graph.besideDiagonal(graph.cells[from], graph.cells[to]);
    if (one === NONE) return false;
    const other = graph.besideDiagonal(graph.cells[to], graph.cells[from]);
    return this.isMade(one, other, step) || this.isMade(other, one, step);
  }

  /** The agents, not reserved ones, that are on a vertex at or after a step, the latest first. */
  agentsSince(vertex: number, step: number): number[] {
    const agents = new Set<number>();
    for (let stay = this.stayAfter(vertex, FOREVER) - STAY; this.stays[stay + LAST] >= step; stay -= STAY)
      agents.add(this.stays[stay + WHOSE]);
    return [...agents].filter((agent) => agent >= 0);
  }

  /** The agents, not reserved ones, that would collide with a path that is not in the timetable. */
  agentsInTheWay(path: Path): number[] {
    const { graph, margin } = this;
    const agents = new Set<number>();
    this.work.spend(path.length);
    for (const [step, vertex] of path.entries()) {
      const last = step === path.length - 1 ? FOREVER : step + margin;
      for (let stay = this.stayAfter(vertex, last) - STAY; this.stays[stay + LAST] >= step - margin; stay -= STAY)
        agents.add(this.stays[stay + WHOSE]);
      if (step === 0 || path[step - 1] === vertex) continue;
      const [from, to] = [graph.cells[path[step - 1]], graph.cells[vertex]];
      const [one, other] = [graph.besideDiagonal(from, to), graph.besideDiagonal(to, from)];
      for (const [start, end] of [
        [to, from],
        [one, other],
        [other, one],
      ])
        if (start !== NONE && this.isMade(start, end, step)) agents.add(this.whoIsIn(end, step));
    }
    return [...agents].filter((agent) => agent >= 0);
  }

  add(agent: number, path: Path): void {
    this.work.spend(path.length / 4);
    for (let first = 0, last = 0; last < path.length; last++) {
      const isEnd = last === path.length - 1;
      if (!isEnd && path[last + 1] === path[last]) continue;
      this.insert(path[last], first, isEnd ? FOREVER : last, agent);
      first = last + 1;
    }
  }

  remove(path: Path): void {
    for (let step = 0; step < path.length; step++) {
      if (step === 0 || path[step - 1] !== path[step]) this.delete(path[step], this.stayAfter(path[step], step) - STAY);
    }
  }

  /** Whether anyone makes a move between two cells that ends at this step. */
  private isMade(fromCell: number, toCell: number, step: number): boolean {
    const leaver = this.whoIsIn(fromCell, step - 1);
    if (leaver === NONE) return false;
    const comer = this.whoIsIn(toCell, step);
    if (leaver !== SEVERAL && comer !== SEVERAL) return leaver === comer;
    // The stays cannot tell, so the reserved paths are asked.
    return (
      comer !== NONE &&
      this.reserved.some(({ path }) => {
        this.work.spend(path.length / 32);
        const at = path.findIndex(({ t }) => t === step);
        return at > 0 && this.graph.cellOf(path[at - 1]) === fromCell && this.graph.cellOf(path[at]) === toCell;
      })
    );
  }

  private whoIsIn(cell: number, step: number): number {
    const vertex = this.graph.vertexAt(cell);
    return vertex !== NONE ? this.whoIsAt(vertex, step) : this.hasStrays ? SEVERAL : NONE;
  }

  private reserve({ path }: Reservation, whose: number): void {
    this.work.spend(path.length / 2);
    for (let first = 0, at = 0; at < path.length; at++) {
      const next = path[at + 1] as Reservation['path'][number] | undefined;
      if (next !== undefined && (next.t <= 0 || (next.x === path[at].x && next.y === path[at].y))) continue;
      const vertex = this.graph.vertexAt(this.graph.cellOf(path[at]));
      const last = next === undefined ? FOREVER : next.t - 1;
      if (vertex === NONE) this.hasStrays = true;
      else this.merge(vertex, first, last, whose);
      first = last + 1;
    }
  }

  /** Inserts a stay, as one with those that it overlaps. */
  private merge(vertex: number, first: number, last: number, whose: number): void {
    let [from, to, who] = [first, last, whose];
    for (;;) {
      const stay = this.stayAfter(vertex, to) - STAY;
      const { stays } = this;
      if (stays[stay + LAST] < from) break;
      from = Math.min(from, stays[stay + FIRST]);
      to = Math.max(to, stays[stay + LAST]);
      who = SEVERAL;
      this.delete(vertex, stay);
    }
    this.insert(vertex, from, to, who);
    // All the vertex's other stays may have had to move up.
    this.work.spend(this.stays[this.lists[vertex] - STAY + USED] / CELLS_PER_UNIT);
  }

  private insert(vertex: number, first: number, last: number, whose: number): void {
    let list = this.lists[vertex] || this.move(vertex, 2 * STAY);
    const used = this.stays[list - STAY + USED];
    if (used === this.stays[list - STAY + ROOM]) list = this.move(vertex, 2 * used + STAY);
    const { stays } = this;
    let stay = list + used;
    for (; stay >= list && stays[stay + FIRST] > first; stay -= STAY) copy(stays, stay, stay + STAY);
    stays[stay + STAY + FIRST] = first;
    stays[stay + STAY + LAST] = last;
    stays[stay + STAY + WHOSE] = whose;
    stays[list - STAY + USED] += STAY;
  }

  private delete(vertex: number, gone: number): void {
    const { stays } = this;
    const list = this.lists[vertex];
    for (let stay = gone; stays[stay + FIRST] !== FOREVER; stay += STAY) copy(stays, stay + STAY, stay);
    stays[list - STAY + USED] -= STAY;
  }

  /** Gives a vertex a new list with this much room, at the end of all. */
  private move(vertex: number, room: number): number {
    const list = this.end + STAY;
    this.end = list + room + STAY;
    if (this.end > this.stays.length) this.stays = this.work.grown(this.stays, this.end);
    const { stays } = this;
    const old = this.lists[vertex];
    if (old !== 0) stays.copyWithin(list - STAY, old - STAY, old + stays[old - STAY + USED] + STAY);
    else {
      stays[list - STAY + LAST] = -1 - this.margin;
      stays[list - STAY + WHOSE] = stays[list + WHOSE] = NONE;
      stays[list + FIRST] = FOREVER;
    }
    stays[list - STAY + ROOM] = room;
    this.lists[vertex] = list;
    return list;
  }
}

function copy(stays: Int32Array, from: number, to: number): void {
  stays[to + FIRST] = stays[from + FIRST];
  stays[to + LAST] = stays[from + LAST];
  stays[to + WHOSE] = stays[from + WHOSE];
}
