import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { sharedArray, sharedCopy } from '../base/shared-memory.js';
import { forEachSpan } from '../grid/spans.js';
import type { Surface } from './surface.js';

/**
 * The sets of cells that moves and links join, whichever way they point: no route leaves its region. They are kept by
 * runs of usable cells along rows, which are far fewer than cells.
 */
export interface Regions {
  /** The first cell of each run, rising. */
  readonly runStarts: Int32Array;
  /** Regions are numbered from 0, in the order of their first cells. */
  readonly runRegions: Int32Array;
  readonly count: number;
  /** The number of cells in the largest. */
  readonly largest: number;
}

/** The region of a usable cell. */
export function regionOf(regions: Regions, cell: number): number {
  return regions.runRegions[runHolding(regions.runStarts, cell)];
}

export function findRegions(surface: Surface, meter: Meter): Regions {
  const runs = findRuns(surface, 0, surface.lattice.height, meter);
  const parents = sharedArray(Int32Array, runs.starts.length);
  joinRows(surface, runs, parents);
  meter.spend(surface.hops.all.length);
  for (const { from, to } of surface.usableHops())
    join(parents, runHolding(runs.starts, from), runHolding(runs.starts, to));
  return numberRegions(runs, parents);
}

/** Where each run starts, and the cell after its end. */
export interface Runs {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** Joins each run to those that it touches in the row above. */
export function joinRows(surface: Surface, { starts, ends }: Runs, parents: Int32Array): void {
  const { stride } = surface.lattice;
  for (let run = 0, above = 0; run < starts.length; run++) {
    parents[run] = run;
    const start = starts[run] - stride;
    const end = ends[run] - stride;
    while (ends[above] < start) above++;
    for (let other = above; starts[other] <= end; other++) {
      const touchesLeft = ends[other] === start;
      if (!touchesLeft && starts[other] !== end) join(parents, run, other);
      else if (joinsDiagonally(surface, touchesLeft ? starts[run] : ends[run] - 1, touchesLeft ? start - 1 : end)) {
        join(parents, run, other);
      }
    }
  }
}

export function join(parents: Int32Array, one: number, other: number): void {
  const first = rootOf(parents, one);
  const second = rootOf(parents, other);
  parents[Math.max(first, second)] = Math.min(first, second);
}

function rootOf(parents: Int32Array, member: number): number {
  let run = member;
  while (parents[run] !== run) run = parents[run] = parents[parents[run]];
  return run;
}

/** Replaces each run's parent by its region. */
function numberRegions({ starts, ends }: Runs, parents: Int32Array): Regions {
  // A parent precedes its child, so it already holds its region when the child is reached.
  const sizes: number[] = [];
  let largest = 0;
  for (let run = 0; run < starts.length; run++) {
    const region = parents[run] === run ? sizes.push(0) - 1 : parents[parents[run]];
    parents[run] = region;
    sizes[region] += ends[run] - starts[run];
    largest = Math.max(largest, sizes[region]);
  }
  return { runStarts: sharedCopy(Int32Array, starts), runRegions: parents, count: sizes.length, largest };
}

/** The runs of the rows from `top` up to `bottom`. The border keeps a run to its row. */
export function findRuns(surface: Surface, top: number, bottom: number, meter: Meter): Runs {
  const { codes, patch, lattice } = surface;
  const [first, size] = [lattice.cellAt(0, top), lattice.cellAt(-1, bottom)];
  meter.spend((size - first) / CELLS_PER_UNIT);
  // Sized for a chessboard; the pages that are never written cost nothing.
  const edges = new Int32Array(size - first + 2);
  const words = new DataView(codes.buffer, codes.byteOffset, size);
  let [count, done] = [0, first];
  const addPatched = (from: number, end: number, cost: number): void => {
    count = addEdges(surface, words, done, from, edges, count);
    edges[count] = from;
    count += Number(cost > 0) ^ (count & 1);
    done = end;
  };
  forEachSpan(patch.costs, addPatched, first, size);
  count = addEdges(surface, words, done, size, edges, count);
  meter.spend(count / 8);

  const starts = new Int32Array(count / 2);
  const ends = new Int32Array(count / 2);
  for (let run = 0; run < starts.length; run++) {
    starts[run] = edges[2 * run];
    ends[run] = edges[2 * run + 1];
  }
  return { starts, ends };
}

/** Lists where runs start and end on bare ground, after the `known` edges, and gives the count of all. */
function addEdges(
  { codes, isOpen }: Surface,
  words: DataView,
  first: number,
  end: number,
  edges: Int32Array,
  known: number,
): number {
  let count = known;
  for (let cell = first; cell < end; ) {
    for (const stop = Math.min(cell + 8, end); cell < stop; cell++) {
      edges[count] = cell;
      count += isOpen[codes[cell]] ^ (count & 1);
    }
    // Most of a map is long stretches of one code, which are passed four cells at a time.
    const stretch = Math.imul(codes[cell - 1], 0x01010101);
    while (cell + 4 < end && words.getInt32(cell, true) === stretch) cell += 4;
  }
  return count;
}

/** Whether two cells that share only a corner of the array are one move apart. */
function joinsDiagonally({ lattice, moves, corners }: Surface, cell: number, other: number): boolean {
  return lattice.isHex ? lattice.offsetsAt(cell).includes(other - cell) : moves === 8 && corners === 'squeeze';
}

function runHolding(starts: Int32Array, cell: number): number {
  let low = 0;
  for (let high = starts.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= cell) low = middle;
    else high = middle - 1;
  }
  return low;
}
