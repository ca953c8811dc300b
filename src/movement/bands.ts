import { firstWhere } from '../base/bisect.js';
import type { Meter } from '../base/meter.js';
import { findRuns, join, joinRows } from './regions.js';
import type { Surface } from './surface.js';

const ROWS = 16;
const RUNS_PER_UNIT = 16;

/**
 * The regions of a few rows, as far as counting a map's takes them. A band also looks at the last row of the one above,
 * so the two are joined run by run. Regions that touch neither that row nor its own last one are only counted.
 */
export interface Band {
  /** The part that each run of the row above is in, the same for its last row, and then the cells of each part. */
  readonly numbers: Int32Array;
  readonly runsAbove: number;
  readonly lastRuns: number;
  readonly innerRegions: number;
  readonly largestInner: number;
}

export function bandCount({ lattice }: Surface): number {
  return Math.ceil(lattice.height / ROWS);
}

/** The first cell that a band depends on, and the one after the last. */
export function cellsOfBand({ lattice }: Surface, number: number): [number, number] {
  return [lattice.cellAt(0, number * ROWS - 1), lattice.cellAt(0, (number + 1) * ROWS)];
}

/** The first and the last band that depend on a cell. */
export function bandsOn({ lattice }: Surface, cell: number): [number, number] {
  const y = lattice.yOf(cell);
  return [Math.floor(y / ROWS), Math.floor((y + 1) / ROWS)];
}

export function bandAt(surface: Surface, number: number, meter: Meter): Band {
  const { lattice } = surface;
  const [top, bottom] = [number * ROWS, Math.min((number + 1) * ROWS, lattice.height)];
  const runs = findRuns(surface, Math.max(top - 1, 0), bottom, meter);
  const { starts, ends } = runs;
  const parents = new Int32Array(starts.length);
  joinRows(surface, runs, parents);

  const [firstOwn, firstOfLast] = [lattice.cellAt(0, top), lattice.cellAt(0, bottom - 1)];
  const [runsAbove, firstLast] = [firstOwn, firstOfLast].map((cell) => firstWhere(starts, (start) => start >= cell));
  const sizes = new Int32Array(starts.length);
  let innerRegions = 0;
  for (let run = 0; run < starts.length; run++) {
    // A parent precedes its child, so it already holds its root.
    const root = parents[parents[run]];
    parents[run] = root;
    innerRegions += Number(root === run);
    sizes[root] += run < runsAbove ? 0 : ends[run] - starts[run];
  }

  const numbers: number[] = [];
  const partSizes: number[] = [];
  const addPart = (run: number): void => {
    const root = parents[run];
    // A root's size gives way to the complement of its part's number.
    if (sizes[root] >= 0) sizes[root] = ~(partSizes.push(sizes[root]) - 1);
    numbers.push(~sizes[root]);
  };
  for (let run = 0; run < runsAbove; run++) addPart(run);
  for (let run = firstLast; run < starts.length; run++) addPart(run);
  let largestInner = 0;
  for (let run = 0; run < starts.length; run++) largestInner = Math.max(largestInner, sizes[run]);
  return {
    numbers: new Int32Array(numbers.concat(partSizes)),
    runsAbove,
    lastRuns: starts.length - firstLast,
    innerRegions: innerRegions - partSizes.length,
    largestInner,
  };
}

export function countRegions(bands: readonly Band[], meter: Meter): { regions: number; largestRegion: number } {
  const room = bands.reduce((sum, { numbers }) => sum + numbers.length, 0);
  meter.spend(room / RUNS_PER_UNIT);
  const parents = new Int32Array(room);
  const sizes = new Int32Array(room);
  let [regions, largestRegion, count, firstAbove] = [0, 0, 0, 0];
  for (const [number, { numbers, runsAbove, lastRuns, innerRegions, largestInner }] of bands.entries()) {
    const first = count;
    for (let at = runsAbove + lastRuns; at < numbers.length; at++, count++) {
      parents[count] = count;
      sizes[count] = numbers[at];
    }
    const upper = bands[number - 1];
    for (let run = 0; run < runsAbove; run++)
      join(parents, first + numbers[run], firstAbove + upper.numbers[upper.runsAbove + run]);
    regions += innerRegions;
    largestRegion = Math.max(largestRegion, largestInner);
    firstAbove = first;
  }
  // A parent precedes its child, so going backward each part is whole when it is reached.
  for (let part = count - 1; part >= 0; part--) {
    if (parents[part] !== part) sizes[parents[part]] += sizes[part];
    else [regions, largestRegion] = [regions + 1, Math.max(largestRegion, sizes[part])];
  }
  return { regions, largestRegion };
}
